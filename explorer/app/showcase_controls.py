"""The Showcase page's choices for a graph, galleries or a chart. Each gives the fields of a recipe.

They share their entries of the view with the page that shows the same thing on screen.
"""

from typing import Any

import streamlit as st

from explorer.app.compare import CUTOFFS
from explorer.app.compare_variants import choose_base, choose_ranked, choose_setting
from explorer.app.controls import number, switch, toggle
from explorer.app.current import centre_on, current_case, item_ids, item_in_view
from explorer.app.influence import well_connected
from explorer.app.influence_controls import RUN_KEY, weight_controls
from explorer.app.picker import bundle_stepper
from explorer.app.runs import choose_track, run_choice
from explorer.app.view import view
from explorer.errors import InputError
from explorer.evaluation.metrics import METRIC_TITLES
from explorer.figures.recipe import Kind
from explorer.insight.cases import Case
from explorer.insight.comparison import entries_of
from explorer.insight.hyperedges import hyperedge_modalities
from explorer.insight.influence import graph_runs
from explorer.insight.pins import Pin
from explorer.insight.variants import variants
from explorer.study import Study


def influence_controls(study: Study) -> dict[str, Any]:
    if not (runs := graph_runs(study.stored_runs())):
        raise InputError("None of the stored runs has an item graph. The Influence page offers to train one.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cases = _bundle(study, current_case(study, lambda: well_connected(study, runs[0])))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices = weight_controls(run_choice(runs, RUN_KEY), with_matrix=False)
        item, partner = (next(iter(item_ids(item_in_view(study, key))), None) for key in ("item", "partner"))
        if item:
            st.button("Back to the bundle", on_click=centre_on, args=(None,))
    return {
        "runs": [choices.run.name],
        "cases": [] if item else cases,
        "item": item,
        "partner": item and partner,
        "graph": choices.edges.name or None,
        "weights": None if choices.view is None or choices.edges.weights.shape[1] == 1 else choices.view + 1,
        "measure": choices.measure,
        "pairs": choices.limits.pairs,
        "threshold": choices.limits.threshold,
    }


def hyperedge_controls(study: Study) -> dict[str, Any]:
    if not (runs := list(filter(hyperedge_modalities, study.completion.runs()))):
        raise InputError("None of the stored runs has hyperedges.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cases = _bundle(study, current_case(study))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = run_choice(runs, "hyperedge_run")
        modality = switch("Modality", hyperedge_modalities(run), "modality")
        k = number(
            "Items in a row",
            "gallery",
            range(1, 13),
            8 if view().get("size") in (None, "two-column") else 6,
            width=130,
            help="Or as many as fit.",
        )
    titles = toggle("Titles", "titles", "Print each photo's title under it.")
    alone = toggle("Galleries alone", "alone", "Leave out the bundle and its memberships.")
    return {
        "runs": [run.name],
        "cases": [] if alone else cases,
        "modality": modality,
        "k": k,
        "titles": titles,
    }


def chart_controls(study: Study, kind: Kind) -> dict[str, Any]:
    track = choose_track(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        metric = switch("Metric", list(METRIC_TITLES), "metric", names=METRIC_TITLES)
        k = number("K", "at", CUTOFFS, 20, width=130)
        fields: dict[str, Any] = {"task": track.task, "metric": metric, "k": k}
        if kind == "leaderboard":
            return fields | {"runs": [run.name for run in choose_ranked(track)]}
        found = variants(entries_of(track.runs()))
        if able := [one for one in found.values() if one.sweeps or kind == "ablation"]:
            chosen = choose_base(able)
            fields["base"] = chosen.base.name
            if kind == "sensitivity":
                fields["setting"] = choose_setting(chosen)
    return fields


def _bundle(study: Study, case: Case) -> list[Pin]:
    bundle_stepper(study, case)
    return [Pin.of(case, study.dataset)] * bool(case.seeds)
