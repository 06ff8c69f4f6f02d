"""The Data page: which dataset and protocol are open, what the data holds, and training."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from explorer.app.controls import choice, number, switch
from explorer.app.data_catalogue import show_catalogue
from explorer.app.data_overview import show_overview
from explorer.app.data_training import show_training
from explorer.app.session import SPLIT_SEEDS, datasets, open_study, study_of, study_options
from explorer.app.text import PROTOCOL_HELP, heading
from explorer.app.view import view
from explorer.data.split import PROTOCOLS
from explorer.errors import InputError
from explorer.known_datasets import remember

SECTIONS = {"overview": show_overview, "catalogue": show_catalogue, "train": show_training}
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def page() -> None:
    study, options, known = open_study(), study_options(), datasets()
    heading(study.completion, "Data", "What you choose here holds for every page in this browser tab.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = next(name for name, path in known.items() if path == options.data)
        choice("Dataset", {one: one for one in known}, "data", name, _forget_the_rest, width=220)
        if st.get_option("server.address") in LOOPBACK:  # a visitor from afar must not browse this computer
            with st.popover("Open another"):
                st.text_input(
                    "A dataset's folder or dataset.toml", key="path", on_change=_open_path, width=380
                )
        switch("Protocol", PROTOCOLS, "protocol", options.protocol, help=PROTOCOL_HELP)
        supplied = study.dataset.supplied_split is not None and not study.dataset.user_bundles.nnz
        number("Split seed", "split_seed", SPLIT_SEEDS, options.split_seed, width=130, disabled=supplied)
        shown = switch("Show", list(SECTIONS), "section")
    view().publish(data=name, protocol=options.protocol, split_seed=options.split_seed)
    SECTIONS[shown](study)


def _forget_the_rest() -> None:
    view().keep_only("data", "protocol", "split_seed", "section")


def _open_path() -> None:
    if not (typed := st.session_state["path"].strip().strip("\"'")):
        return
    try:
        options = replace(study_options(), data=Path(typed).expanduser().resolve())
        study_of(options)
        remember(options.workspace, options.data)
    except (InputError, OSError, RuntimeError) as error:
        view().complaints.append(str(error))
        return
    view().change(data=next(name for name, path in datasets().items() if path == options.data))
    _forget_the_rest()
    st.session_state["path"] = ""
