"""The controls that choose a bundle, which every page shares."""

import random
from collections.abc import Callable
from typing import Literal

import numpy as np
import streamlit as st

from explorer.app.session import choose_case
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import counted, notice
from explorer.errors import InputError
from explorer.insight.cases import Case, bundle_case
from explorer.study import Study
from explorer.training.run import Run

SHOWN_MATCHES = 20


def case_name(study: Study, case: Case) -> str:
    if case.bundle is None:
        return "Your bundle"
    return (
        f"{case.part.capitalize()} bundle {study.dataset.bundle_ids[case.bundle]}" + ", edited" * case.edited
    )


def bundle_controls(study: Study, case: Case) -> None:
    """Step through the test bundles, draw one, or type any bundle's id; and search the catalogue."""
    tests = study.split.test.bundles

    def show(bundle: int) -> None:
        choose_case(bundle_case(study.dataset, study.split, int(bundle)))

    def typed() -> None:
        try:
            if bundle_id := st.session_state["bundle_id"].strip():
                show(study.dataset.bundle_row(bundle_id))
        except InputError as error:
            st.session_state["complaint"] = str(error)

    here = -1 if case.bundle is None else case.bundle
    previous = tests[np.searchsorted(tests, here) - 1]
    following = tests[np.searchsorted(tests, here, side="right") % len(tests)]
    others = tests[tests != here].tolist() or [here]
    st.session_state["bundle_id"] = "" if case.bundle is None else str(study.dataset.bundle_ids[case.bundle])
    st.text_input("Bundle id", key="bundle_id", on_change=typed, placeholder="Any id", width=130)
    st.button("Previous", icon=":material/chevron_left:", on_click=show, args=(previous,))
    st.button(
        "Next", icon=":material/chevron_right:", icon_position="right", on_click=show, args=(following,)
    )
    st.button("Random", icon=":material/shuffle:", on_click=lambda: show(random.choice(others)))
    st.text_input(
        "Search the catalogue",
        key="search",
        type="search",
        live="250ms",
        placeholder="Title, category or id",
        width=220,
    )


def search_results(
    study: Study, action: Literal["add", "open"], on_click: Callable[[str, int], None]
) -> None:
    """What the controls have to say. It keeps its place when empty, so that the rest is not redrawn."""
    with st.container():
        if complaint := st.session_state.pop("complaint", None):
            notice(complaint, "error")
        if words := st.session_state.get("search", "").strip():
            found = study.dataset.search(words)
            notes = ["Click one to add it." if action == "add" else "Click one to see its graph."] * bool(
                len(found)
            )
            if len(found) > SHOWN_MATCHES:
                notes.append(f"These are the first {SHOWN_MATCHES}; more words narrow them.")
            cards = [Card(item, action=action) for item in found[:SHOWN_MATCHES].tolist()]
            shelf = Shelf(
                "Search", cards, counted(len(found), "item"), notes=notes, empty=f"Nothing matches “{words}”."
            )
            shelves(study.dataset, [shelf], "matches", on_click)


def edit_case(case: Case) -> Callable[[str, int], None]:
    """A click handler that adds the item to the bundle, or removes it."""
    return lambda action, item: choose_case(
        case.with_seed(item) if action == "add" else case.without_seed(item)
    )


def run_choice(runs: list[Run], key: str) -> Run:
    by_title = {run.title: run for run in runs}
    return by_title[st.selectbox("Model", list(by_title), key=key, width=160, persist_state="session")]
