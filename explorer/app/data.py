"""The Data page: which dataset and protocol are open, what the data holds, and training."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from explorer.app.controls import choice, number, switch
from explorer.app.data_catalogue import show_catalogue
from explorer.app.data_import import show_import
from explorer.app.data_overview import show_overview
from explorer.app.data_training import show_training
from explorer.app.session import (
    CURRENT,
    SPLIT_SEEDS,
    datasets,
    is_trusted,
    open_study,
    study_of,
    study_options,
)
from explorer.app.text import PROTOCOL_HELP, heading
from explorer.app.view import go_to, view
from explorer.data.split import PROTOCOLS
from explorer.errors import InputError
from explorer.known_datasets import remember

SECTIONS = {"overview": show_overview, "catalogue": show_catalogue, "train": show_training}


def page() -> None:
    study, options, known = open_study(), study_options(), datasets()
    heading(study.completion, "Data", "What you choose here holds for every page in this browser tab.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = next(name for name, path in known.items() if path == options.data)
        choice("Dataset", {one: one for one in known}, "data", name, _forget_the_rest, width=220)
        if is_trusted():
            with st.popover("Open another"):
                st.text_input(
                    "A dataset's folder or dataset.toml", key=_path_key(), on_change=_open_path, width=380
                )
        switch("Protocol", PROTOCOLS, "protocol", options.protocol, help=PROTOCOL_HELP)
        supplied = study.dataset.supplied_split is not None and not study.dataset.user_bundles.nnz
        number("Split seed", "split_seed", SPLIT_SEEDS, options.split_seed, width=130, disabled=supplied)
        _version_choice()
        shown = switch("Show", [*SECTIONS, *["import"] * is_trusted()], "section")
    view().publish(data=name, protocol=options.protocol, split_seed=options.split_seed)
    if shown == "import":
        show_import(_open_imported)
    else:
        SECTIONS[shown](study)


def _version_choice() -> None:
    options = study_options()
    stale = study_of(replace(options, version=None)).stale_runs()
    if names := {run.version: f"Stale, {run.record.created:%Y-%m-%d} ({run.version})" for run in stale}:
        names = (
            {CURRENT: "As it is now"}
            | ({options.version: options.version} if options.version else {})
            | names
        )
        choice("Version", names, "version", options.version, partial(_forget_the_rest, "version"), width=250)


def _open_imported(toml: Path) -> None:
    study_of.clear(replace(study_options(), data=toml, version=None))  # it may describe other files now
    _open(toml)
    go_to("complete", section=None)


def _forget_the_rest(*kept: str) -> None:
    view().keep_only("data", "protocol", "split_seed", "section", *kept)


def _open_path() -> None:
    if not (typed := st.session_state[_path_key()].strip().strip("\"'")):
        return
    try:
        _open(Path(typed).expanduser().resolve())
    except (InputError, OSError, RuntimeError) as error:
        view().complaints.append(str(error))
        return
    st.session_state["paths_opened"] = st.session_state.get("paths_opened", 0) + 1


def _path_key() -> str:
    """A new box each time. One in a closed popover would miss being emptied, and send its path again."""
    return f"path {st.session_state.get('paths_opened', 0)}"


def _open(data: Path) -> None:
    options = replace(study_options(), data=data, version=None)
    study_of(options)
    remember(options.workspace, data)
    view().change(data=next(name for name, path in datasets().items() if path == data))
    _forget_the_rest()
