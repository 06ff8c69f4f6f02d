"""The Hyperedges page: the groups that a model learned, and where the current bundle stands in them."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from explorer.app.controls import search_box, switch
from explorer.app.current import current_case, item_in_view, on_item
from explorer.app.grids import Cell, grid
from explorer.app.hyperedge_map import show_map
from explorer.app.hyperedge_overlap import show_overlap
from explorer.app.picker import bundle_stepper, case_name, search_results
from explorer.app.pinning import figure_button, pin_bundle_button
from explorer.app.runs import offer_capable, run_choice
from explorer.app.session import open_study
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import counted, heading, notice, section
from explorer.data.dataset import Modality
from explorer.figures.hyperedges import LEAST_SHARE, MOST_ITEMS, WIDTH, diagram_figure
from explorer.insight.cases import Case
from explorer.insight.hyperedges import Hyperedge, hyperedge_modalities, hyperedges, memberships
from explorer.insight.labels import item_label
from explorer.models.capabilities import ShowsHyperedges
from explorer.study import Study
from explorer.training.run import Run

GALLERY = 10
SHOWN_ITEMS = 40
VIEWS = {"bundle": "Bundle and galleries", "overlap": "Image against text", "map": "Map"}
STATES = {
    "collapsed": "Collapsed: it holds most of the catalogue, and so tells little apart.",
    "nearly empty": "Nearly empty: it holds under a tenth of an even share.",
    "diffuse": "Diffuse: even its own items belong to it only weakly.",
}


def page() -> None:
    study = open_study()
    heading(
        study.completion,
        "Hyperedges",
        "The model sorts items into soft groups, by image and by text. Nothing tells it what a group should "
        "mean: each is named afterwards, by what is over-represented in it, and some mean little.",
    )
    runs = [run for run in study.completion.runs() if hyperedge_modalities(run)]
    if not runs:
        offer_capable(study, ShowsHyperedges, "hyperedges")
        return
    case = current_case(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bundle_stepper(study, case)
        words = search_box("search")
        run = run_choice(runs, "hyperedge_run", width=125)
        modalities = hyperedge_modalities(run)
        pin_bundle_button(study, case)
        figure_button("hyperedges")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = switch(
            "Show",
            [one for one in VIEWS if one != "overlap" or len(modalities) > 1],
            "show",
            names=VIEWS,
            label_visibility="collapsed",
        )
        modality = switch(
            "Modality", modalities, "modality", disabled=shown == "overlap", label_visibility="collapsed"
        )
    search_results(study, case, words, "add")
    with st.container():
        if shown == "overlap":
            show_overlap(study, run, case)
        elif shown == "map":
            show_map(study, run, modality, case)
        else:
            _show_bundle(study, run, modality, case)


def _show_bundle(study: Study, run: Run, modality: Modality, case: Case) -> None:
    found = hyperedges(run, study.dataset, modality)
    with st.container():
        if case.seeds:
            of_bundle = _show_memberships(study, run, modality, case, found)
        else:
            notice("Your bundle is empty. Search for an item, or choose a bundle.")
            of_bundle = [0.0] * len(found)
    section(
        "Each hyperedge's strongest items",
        "The figure on a photo is its membership. Sharpness is the mean membership of a hyperedge's items; "
        f"even shares would give {1 / len(found):.0%}. Features: {run.record.feature_sources[modality]}.",
    )
    shelves(
        study.dataset,
        list(map(_gallery, found, of_bundle, strict=True)),
        "galleries",
        partial(on_item, case),
        "wall",
    )


def _show_memberships(
    study: Study, run: Run, modality: Modality, case: Case, found: list[Hyperedge]
) -> list[float]:
    """Returns the bundle's own."""
    dataset, selected = study.dataset, item_in_view(study, "item")
    guests = [selected] if selected is not None and selected not in case.items else []
    items = [*guests, *case.items][:SHOWN_ITEMS]
    tags = ["Selected" if item in guests else "Hidden" * (item in case.hidden) for item in items]
    shares = memberships(run, modality, case.seeds, items)
    section(
        case_name(study, case),
        f"A line's width is an item's membership, from {LEAST_SHARE:.0%} up. Only the seeds count towards "
        "the bundle's own."
        + f" The first {MOST_ITEMS} of its {len(case.items)} items are drawn."
        * (len(items) > MOST_ITEMS),
    )
    labels = [item_label(dataset, item) for item in items[:MOST_ITEMS]]
    figure = diagram_figure(case_name(study, case), labels, tags[:MOST_ITEMS], shares, found)
    cards = [
        Card(item, "hidden" if tag == "Hidden" else "plain", action="add" if tag else "remove")
        for item, tag in zip(items, tags, strict=True)
    ]
    rows = [
        [
            Cell(),
            Cell("The bundle"),
            *(Cell(card=replace(card, chosen=card.item == selected)) for card in cards),
        ]
    ]
    for one, row in zip(found, np.vstack([shares.bundle, shares.items]).T.tolist(), strict=True):
        rows.append([Cell(one.label, tip=one.name), *map(_share, row)])
    with st.container(horizontal=True):
        with st.container(width=WIDTH, key="diagram"):
            st.plotly_chart(figure, config={"displayModeBar": False}, key="diagram_figure")
        with st.container(width=170 + 84 * len(items)):
            grid(dataset, rows, "memberships", partial(on_item, case))
    return shares.bundle.tolist()


def _share(share: float) -> Cell:
    if np.isnan(share):
        return Cell("–", shade=0, tip="The item lacks this input")
    return Cell(f"{share:.0%}", shade=share, look="faint" if share < 0.005 else "")


def _gallery(hyperedge: Hyperedge, bundle_share: float) -> Shelf:
    size = len(hyperedge.items)
    traits = [f"{one.name}: {one.share:.0%} here, {one.overall:.0%} overall" for one in hyperedge.traits]
    strongest = zip(hyperedge.items[:GALLERY].tolist(), hyperedge.shares.tolist(), strict=False)
    return Shelf(
        hyperedge.title,
        [Card(item, corner=f"{share:.0%}", action="add") for item, share in strongest],
        f"bundle {bundle_share:.0%}" if bundle_share >= 0.05 else "",
        lit=bundle_share >= 0.5,
        notes=[
            f"{counted(size, 'item')}, sharpness {hyperedge.sharpness:.0%}." * bool(size),
            STATES.get(hyperedge.state, ""),
            "; ".join(traits),
        ],
        empty="No item belongs to this hyperedge more than to another.",
    )
