"""The controls that choose a bundle or a user, which the pages share."""

import random
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from explorer.app.session import choose_case
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import counted, notice
from explorer.data.sparse import Rows
from explorer.errors import InputError
from explorer.insight.cases import Case, bundle_case
from explorer.study import Study

Option = TypeVar("Option")

SHOWN_MATCHES = 20


def case_name(study: Study, case: Case, with_part: bool = True) -> str:
    if case.bundle is None:
        return "Your bundle"
    kind = f"{case.part.capitalize()} bundle" if with_part else "Bundle"
    return f"{kind} {study.dataset.bundle_ids[case.bundle]}" + ", edited" * case.edited


def stepper(
    noun: str,
    ids: pd.Index,
    find: Callable[[str], int],
    stops: Rows,
    here: int | None,
    show: Callable[[int], None],
) -> None:
    """Type any id, step through the rows in `stops`, or draw one of them."""
    key = f"{noun}_id"

    def typed() -> None:
        try:
            if wanted := st.session_state[key].strip():
                show(find(wanted))
        except InputError as error:
            st.session_state["complaint"] = str(error)

    at = -1 if here is None else here
    previous = int(stops[np.searchsorted(stops, at) - 1])
    following = int(stops[np.searchsorted(stops, at, side="right") % len(stops)])
    others = stops[stops != at].tolist() or [at]
    st.session_state[key] = "" if here is None else str(ids[here])
    st.text_input(f"{noun.capitalize()} id", key=key, on_change=typed, placeholder="Any id", width=130)
    st.button("Previous", icon=":material/chevron_left:", on_click=show, args=(previous,))
    st.button(
        "Next", icon=":material/chevron_right:", icon_position="right", on_click=show, args=(following,)
    )
    st.button("Random", icon=":material/shuffle:", on_click=lambda: show(random.choice(others)))


def show_complaint() -> None:
    if complaint := st.session_state.pop("complaint", None):
        notice(complaint, "error")


def switch(
    label: str, options: Sequence[Option], key: str, default: Option | None = None, help: str | None = None
) -> Option:
    """One of a few options, the first by default. The choice lasts from page to page."""
    return st.segmented_control(
        label,
        options,
        default=options[0] if default is None else default,
        required=True,
        format_func=lambda option: str(option)[0].upper() + str(option)[1:],
        help=help,
        size="large",
        key=key,
        persist_state="session",
    )


def top_k_choice(key: str, default: int) -> int:
    return switch("Top K", [5, 10, 20], key, default)


def bundle_controls(study: Study, case: Case) -> None:
    """Step through the test bundles, draw one, or type any bundle's id; and search the catalogue."""
    dataset, split = study.dataset, study.completion.split
    stepper(
        "bundle",
        dataset.bundle_ids,
        lambda wanted: int(dataset.bundle_rows([wanted])[0]),
        split.test.owners if len(split.test) else split.train_rows,
        case.bundle,
        lambda bundle: choose_case(bundle_case(dataset, split, bundle)),
    )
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
        show_complaint()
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
