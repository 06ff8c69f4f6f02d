"""The controls that choose a bundle or a user, which the pages share."""

import random
from collections.abc import Callable
from functools import partial
from typing import Literal

import pandas as pd
import streamlit as st

from explorer.app.controls import show_value, switch, whole_number
from explorer.app.current import choose_bundle, on_item
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import counted
from explorer.app.view import view
from explorer.data.sparse import Rows
from explorer.errors import InputError
from explorer.insight.cases import Case
from explorer.study import Study

SHOWN_MATCHES = 20
LARGEST_K = 100
SEARCH_HINTS = {
    "add": "Click one to add it, or its ? for where it ranks and why.",
    "open": "Click one to see its graph.",
}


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
    key, order = f"{view().page}_{noun}_id", stops.tolist()

    def typed() -> None:
        try:
            if wanted := st.session_state[key].strip():
                show(find(wanted))
        except InputError as error:
            view().complaints.append(str(error))

    def step(by: int) -> None:
        show(order[(order.index(here) + by) % len(order)] if here in order else order[min(by, 0)])

    def draw_one() -> None:
        show(random.choice([row for row in order if row != here] or order))

    show_value(key, "" if here is None else str(ids[here]))
    st.text_input(f"{noun.capitalize()} id", key=key, on_change=typed, placeholder="Any id", width=130)
    button = partial(st.button, disabled=not order)
    button("Previous", icon=":material/chevron_left:", on_click=step, args=(-1,))
    button("Next", icon=":material/chevron_right:", icon_position="right", on_click=step, args=(1,))
    button("Random", icon=":material/shuffle:", on_click=draw_one)


def top_k_choice(key: str, default: int) -> int:
    """Any other K that a link or the Compare page asks for joins the usual ones."""
    asked = whole_number(key, range(1, LARGEST_K + 1), default, "Top K")
    return switch("Top K", sorted({5, 10, 20, asked}), key, default)


def bundle_stepper(study: Study, case: Case, stops: Rows | None = None) -> None:
    """Through `stops`, by default the test bundles."""
    dataset, split = study.dataset, study.completion.split
    if stops is None:
        stops = split.test.owners if len(split.test) else split.train_rows
    stepper(
        "bundle",
        dataset.bundle_ids,
        dataset.bundle_row,
        stops,
        case.bundle,
        choose_bundle,
    )


def search_results(study: Study, case: Case, words: str, action: Literal["add", "open"]) -> None:
    """It keeps its place when empty, so that the rest is not redrawn."""
    with st.container():
        if words:
            found = study.dataset.search(words)
            notes = [SEARCH_HINTS[action]] * bool(len(found))
            if len(found) > SHOWN_MATCHES:
                notes.append(f"These are the first {SHOWN_MATCHES}; more words narrow them.")
            cards = [
                Card(item, action=action, why=action == "add" and item not in case.seeds)
                for item in found[:SHOWN_MATCHES].tolist()
            ]
            shelf = Shelf(
                "Search", cards, counted(len(found), "item"), notes=notes, empty=f"Nothing matches “{words}”."
            )
            shelves(study.dataset, [shelf], "matches", partial(on_item, case))
