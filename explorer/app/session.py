"""The studies that the server shares among its browser tabs, and which of them a tab has open."""

import sys
from argparse import ArgumentParser
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from explorer.app.controls import whole_number
from explorer.app.view import view
from explorer.cli.options import add_study_options, add_trust_option
from explorer.cli.own import add_own_models
from explorer.data.split import PROTOCOLS
from explorer.errors import InputError
from explorer.known_datasets import known_datasets
from explorer.places import SAMPLE, workspace_folder
from explorer.study import Study

SPLIT_SEEDS = range(2**31)
LOOPBACK = ("127.0.0.1", "localhost", "::1")
CURRENT = "current"
UNTRUSTED = "This server is open to other computers, and was not started with --trust-visitors."


@dataclass(frozen=True)
class StudyOptions:
    data: Path
    protocol: str
    split_seed: int
    workspace: Path
    device: str | None
    version: str | None


@cache
def _arguments() -> dict[str, Any]:
    """What follows `--` in `streamlit run app.py -- ...`."""
    parser = ArgumentParser(prog="streamlit run app.py --", add_help=False)
    add_study_options(parser, SAMPLE)
    add_trust_option(parser)
    try:
        return vars(parser.parse_args(sys.argv[1:]))
    except SystemExit as error:  # argparse has told the terminal why
        raise InputError(
            f"Cannot use the options {' '.join(sys.argv[1:])}. {parser.format_usage()}"
        ) from error


def launch_options() -> StudyOptions:
    given = _arguments()
    data, workspace = Path(given["data"]).expanduser().resolve(), workspace_folder(given["workspace"])
    return StudyOptions(
        data, given["protocol"], given["split_seed"], workspace, given["device"], given["version"]
    )


def is_trusted() -> bool:
    """Whether a visitor may name paths, upload and train. Beyond loopback, anyone could be one."""
    return st.get_option("server.address") in LOOPBACK or _arguments()["trust_visitors"]


def datasets() -> dict[str, Path]:
    """All that a link can open. It names one of these, never a path."""
    launch = launch_options()
    return known_datasets(launch.workspace, launch.data)


def choose_study() -> Study:
    """The study that the view names, for `open_study` to return until the next draw."""
    launch, known, current = launch_options(), datasets(), view()
    name = current.pick("data", list(known), next(iter(known)), "the dataset")
    if current.get("data") not in (None, name):
        current.keep_only()  # its ids would mean other things here
        current.complaints.append("It can be opened on the Data page. The rest of the link was ignored.")
    version = current.read_one("version", str, "") or (launch.version if known[name] == launch.data else None)
    options = replace(
        launch,
        version=None if version == CURRENT else version,
        data=known[name],
        protocol=current.pick("protocol", PROTOCOLS, launch.protocol, "the protocol"),
        split_seed=whole_number("split_seed", SPLIT_SEEDS, launch.split_seed, "Split seed"),
    )
    try:
        study = study_of(options)
    except InputError as error:
        if options == launch:
            raise
        current.keep_only()
        current.complaints.append(str(error))
        return choose_study()
    split = study.completion.split.fingerprint[:6]
    if current.get("split") not in (None, split):
        current.complaints.append(
            "The link was made for other data or another split, so seeds, hidden items and ranks may differ."
        )
    current.change(split=None)
    current.publish(data=name, protocol=options.protocol, split_seed=options.split_seed, split=split)
    st.session_state["options"] = options
    return study


def study_options() -> StudyOptions:
    options: StudyOptions = st.session_state["options"]
    return options


def open_study() -> Study:
    return study_of(study_options())


@st.cache_resource(show_spinner="Reading the dataset")
def study_of(options: StudyOptions) -> Study:
    study = Study(**vars(options))
    if options == launch_options():  # on any other split, these may have seen the answers
        add_own_models(study, _arguments()["own"])
    return study
