"""The map of item embeddings, and the photos of what is selected on it."""

from functools import lru_cache, partial
from typing import cast

import numpy as np
import streamlit as st

from explorer.app.controls import switch
from explorer.app.current import on_item
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import counted, section
from explorer.app.view import view
from explorer.data.dataset import Dataset, Modality
from explorer.data.sparse import Floats, Rows
from explorer.figures.item_map import Area, map_figure
from explorer.figures.theme import SERIES, plain
from explorer.insight.cases import Case
from explorer.insight.hyperedges import hyperedges, traits
from explorer.insight.item_map import item_map
from explorer.insight.labels import item_title
from explorer.models.capabilities import ShowsHyperedges
from explorer.study import Study
from explorer.training.run import Run

MOST_POINTS = 3000
SHOWN_ITEMS = 20


def show_map(study: Study, run: Run, modality: Modality, case: Case) -> None:
    dataset = study.dataset
    drawn = _drawn(len(dataset.items))
    section(
        "Map of item embeddings",
        "Neighbours on the map are alike to the model; longer distances mean little (t-SNE). Drag a box, or "
        "click a point, to see photos."
        + f" A random {len(drawn):,} of the {len(dataset.items):,} items are drawn."
        * (len(drawn) < len(dataset.items)),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = switch("Colour by", ["hyperedge", *["category"] * bool(dataset.category_names)], "colour")
        names = list(cast(ShowsHyperedges, run.model).item_embeddings())
        embedding = switch("Embedding", names, "embedding", then=lambda: view().change(area=None))
    with st.spinner("Laying out the map. This takes a few seconds, once."):
        places = _places(study, run, embedding)

    def select() -> None:
        selection = st.session_state["map"]["selection"]
        rows = [int(point["customdata"]) for point in selection["points"] if "customdata" in point]
        corners = [*places[rows].min(0) - 0.01, *places[rows].max(0) + 0.01] if rows else []
        view().change(area=",".join(f"{one:.2f}" for one in corners) or None)

    area = view().read_one("area", _area, "the part of the map")
    st.plotly_chart(
        _figure(study, run, embedding, modality if by == "hyperedge" else None, case.items, area),
        config={"displayModeBar": False},
        key="map",
        on_select=select,
        selection_mode=("points", "box"),
    )
    shelves(dataset, [_selection(dataset, places, area, case)], "map_items", partial(on_item, case), "wall")


def _area(text: str) -> Area:
    left, bottom, right, top = map(float, text.split(","))
    return left, bottom, right, top


def _selection(dataset: Dataset, places: Floats, area: Area | None, case: Case) -> Shelf:
    """The items in the area or, for a point or none, those nearest to it or to the bundle's first item."""
    inside = (
        np.flatnonzero(((places >= area[:2]) & (places <= area[2:])).all(1)) if area else np.array([], int)
    )
    if len(inside) > 1:
        shown = np.random.default_rng(0).permutation(inside)[:SHOWN_ITEMS]
        notes = [
            " · ".join(f"{one.name} {one.share:.0%}" for one in traits(dataset).of(inside)),
            f"A random {SHOWN_ITEMS} of them." * (len(inside) > SHOWN_ITEMS),
        ]
        title, badge = "Selected", counted(len(inside), "item")
    else:
        centre = int([*inside, *case.items, 0][0])
        shown = np.argsort(np.hypot(*(places - places[centre]).T), kind="stable")[: SHOWN_ITEMS // 2]
        title, badge, notes = f"Nearest on the map to “{item_title(dataset, centre, 60)}”", "", []
    return Shelf(title, [Card(item, action="add") for item in shown.tolist()], badge, notes=notes)


@lru_cache(maxsize=8)
def _places(study: Study, run: Run, embedding: str) -> Floats:
    return item_map(cast(ShowsHyperedges, run.model).item_embeddings()[embedding], study.workspace)


def _drawn(items: int) -> Rows:
    return np.sort(np.random.default_rng(0).permutation(items)[:MOST_POINTS])


@lru_cache(maxsize=8)
def _figure(
    study: Study,
    run: Run,
    embedding: str,
    modality: Modality | None,
    starred: tuple[int, ...],
    area: Area | None,
) -> object:
    dataset = study.dataset
    if modality:
        found = hyperedges(run, dataset, modality)
        groups = {one.title: one.items for one in found}
    else:
        commonest = dataset.items["category"].value_counts().drop("", errors="ignore").index[: len(SERIES)]
        groups = {name: np.flatnonzero(dataset.categories == name) for name in commonest}
    drawn = _drawn(len(dataset.items))
    rest = np.setdiff1d(drawn, np.concatenate(list(groups.values())))
    groups = {name: np.intersect1d(rows, drawn) for name, rows in groups.items()}
    return map_figure(_places(study, run, embedding), groups, rest, partial(_hover, dataset), starred, area)


@lru_cache(maxsize=4 * MOST_POINTS)
def _hover(dataset: Dataset, item: int) -> str:
    return plain(item_title(dataset, item), lines=2)
