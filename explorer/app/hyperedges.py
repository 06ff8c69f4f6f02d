"""The Hyperedges page: the groups that a model learned, and where the current bundle stands in them."""

import numpy as np
import streamlit as st

from explorer.app.picker import bundle_controls, case_name, edit_case, search_results, switch
from explorer.app.runs import offer_capable, run_choice
from explorer.app.session import current_case, open_study
from explorer.app.shelves import Card, Shelf, describe, draw, shelves
from explorer.app.text import counted, heading, notice, section
from explorer.insight.cases import Case
from explorer.insight.hyperedges import Hyperedge, Memberships, hyperedge_modalities, hyperedges, memberships
from explorer.models.capabilities import ShowsHyperedges
from explorer.study import Study

GALLERY = 10
SHOWN_ITEMS = 40


def page() -> None:
    study = open_study()
    heading(
        study.completion,
        "Hyperedges",
        "The model sorts items into soft groups, by image and by text. Nothing tells it what a group should "
        "mean, so judge each by its gallery: some mean little.",
    )
    runs = [run for run in study.completion.runs() if hyperedge_modalities(run)]
    if not runs:
        offer_capable(study, ShowsHyperedges, "hyperedges")
        return
    case = current_case(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bundle_controls(study, case)
        run = run_choice(runs, "hyperedge_run")
        modality = switch("Modality", hyperedge_modalities(run), "modality")
    search_results(study, "add", edit_case(case))

    with st.container():
        shares = memberships(run, modality, case.seeds, case.items[:SHOWN_ITEMS]) if case.seeds else None
        if shares:
            _show_memberships(study, case, shares)
        else:
            notice("Your bundle is empty. Search for an item, or choose a bundle.")
    section(
        "Each hyperedge's strongest items",
        f"The figure on a photo is its membership. Features: {run.record.feature_sources[modality]}.",
    )
    found = hyperedges(run, study.dataset, modality, GALLERY)
    of_bundle = shares.bundle.tolist() if shares else [0.0] * len(found)
    shelves(study.dataset, list(map(_gallery, found, of_bundle)), "galleries", edit_case(case))


def _show_memberships(study: Study, case: Case, shares: Memberships) -> None:
    items = case.items[:SHOWN_ITEMS]
    section(
        case_name(study, case),
        "Memberships without training noise; each column adds up to 100%."
        + " Dashed items are hidden, and do not count towards the bundle's column." * bool(case.hidden)
        + f" Showing {len(items)} of {len(case.items)} items." * (len(items) < len(case.items))
        + " A dash marks an item that lacks this input." * bool(np.isnan(shares.items).any()),
    )
    cards = [Card(item, "hidden") if item in case.hidden else Card(item, action="remove") for item in items]
    rows = [
        {"name": name, "shares": [None if np.isnan(share) else share for share in row]}
        for name, row in zip(shares.names, np.vstack([shares.bundle, shares.items]).T.tolist(), strict=True)
    ]
    content = {"columns": [describe(study.dataset, card) for card in cards], "rows": rows}
    draw("memberships", [content], "memberships", edit_case(case))


def _gallery(hyperedge: Hyperedge, bundle_share: float) -> Shelf:
    return Shelf(
        hyperedge.name,
        [Card(item, corner=f"{share:.0%}", action="add") for item, share in hyperedge.strongest],
        f"bundle {bundle_share:.0%}" if bundle_share >= 0.05 else "",
        lit=bundle_share >= 0.5,
        notes=[
            counted(hyperedge.size, "item"),
            ", ".join(f"{name} {share:.0%}" for name, share in hyperedge.categories),
        ],
        empty="Empty: no item belongs to this hyperedge more than to another.",
    )
