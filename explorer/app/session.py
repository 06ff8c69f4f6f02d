"""The study that the server shares, and the bundle that each browser tab is looking at."""

import sys
from argparse import ArgumentParser
from dataclasses import asdict, dataclass
from pathlib import Path

import streamlit as st

from explorer.cli.parser import add_study_options
from explorer.errors import InputError
from explorer.insight.cases import Case, bundle_case, telling_bundle
from explorer.places import SAMPLE
from explorer.study import Study


@dataclass(frozen=True)
class StudyOptions:
    data: str | Path
    protocol: str
    split_seed: int
    workspace: str | None
    device: str | None

    @property
    def is_sample(self) -> bool:
        return Path(self.data).resolve() == SAMPLE


def study_options() -> StudyOptions:
    """What follows `--` in `streamlit run app.py -- ...`."""
    parser = ArgumentParser(prog="streamlit run app.py --", add_help=False)
    add_study_options(parser, SAMPLE)
    try:
        return StudyOptions(**vars(parser.parse_args(sys.argv[1:])))
    except SystemExit as error:  # argparse has told the terminal why
        raise InputError(
            f"Cannot use the options {' '.join(sys.argv[1:])}. {parser.format_usage()}"
        ) from error


def open_study() -> Study:
    return _study(study_options())


@st.cache_resource(show_spinner="Reading the dataset")
def _study(options: StudyOptions) -> Study:
    return Study(**asdict(options))


def chosen_case() -> Case | None:
    """The bundle that the user chose, which follows them from page to page."""
    case: Case | None = st.session_state.get("case")
    return case


def choose_case(case: Case) -> None:
    st.session_state["case"] = case
    centre_on(None)


def centre_on(item: int | None, partner: int | None = None) -> None:
    """Draw the influence graph around an item, with `partner` among its neighbours; or around none."""
    st.session_state["centre"] = None if item is None else (item, partner)


def current_case(study: Study) -> Case:
    """The chosen bundle, else a telling one."""
    if "opening_case" not in st.session_state:
        st.session_state["opening_case"] = _opening_case(study_options(), len(study.completion.runs()))
    opening: Case = st.session_state["opening_case"]
    return chosen_case() or opening


@st.cache_resource(show_spinner=False)
def _opening_case(options: StudyOptions, runs: int) -> Case:
    study = _study(options)
    return bundle_case(
        study.dataset,
        study.completion.split,
        telling_bundle(study.completion.split, study.completion.runs()[:3]),
    )


def go_to(page: str) -> None:
    st.session_state["go_to"] = page
