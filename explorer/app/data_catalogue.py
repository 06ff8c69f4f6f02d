"""The catalogue, a page of photos at a time."""

import math
from functools import partial

import numpy as np
import streamlit as st

from explorer.app.controls import categories_choice, search_box, whole_number
from explorer.app.current import current_case, on_item
from explorer.app.shelves import Card, Click, Shelf, shelves
from explorer.app.text import counted
from explorer.app.view import go_to, view
from explorer.study import Study

PER_PAGE = 40


def show_catalogue(study: Study) -> None:
    dataset = study.dataset

    def first_page() -> None:
        view().change(page=None)

    with st.container(horizontal=True, vertical_alignment="center"):
        words = search_box("find", first_page)
        rows = dataset.search(words) if words else np.arange(len(dataset.items))
        if categories := categories_choice(dataset.category_names, "in", first_page):
            rows = rows[dataset.in_categories(categories)[rows]]
        pages = max(1, math.ceil(len(rows) / PER_PAGE))
        page = whole_number("page", range(1, pages + 1), 1, "Page")
        key = f"page {page} of {pages}"
        st.pagination(
            pages, default=page, key=key, on_change=lambda: view().change(page=st.session_state[key])
        )
    cards = [Card(item, action="add", why=True) for item in rows[(page - 1) * PER_PAGE :][:PER_PAGE].tolist()]
    notes = ["Click an item to add it to the current bundle, or its ? for where it ranks there."] * bool(
        cards
    )
    shelf = Shelf("Catalogue", cards, counted(len(rows), "item"), notes=notes, empty="Nothing matches.")
    shelves(dataset, [shelf], "catalogue", partial(take_to_complete, study), "wall")


def take_to_complete(study: Study, click: Click) -> None:
    on_item(current_case(study), click)
    go_to("complete")
