"""The Complete page: RaMen's Figure 4, live."""

from dataclasses import replace
from functools import partial

import streamlit as st

from explorer.app.browse import browse_controls, show_position
from explorer.app.complete_rows import Completions, model_shelf, rank_grid, suggestions_csv
from explorer.app.controls import categories_choice, search_box, toggle
from explorer.app.current import (
    add_items,
    centre_on,
    choose_bundle,
    choose_case,
    current_case,
    edit_case,
    item_in_view,
    on_item,
)
from explorer.app.grids import grid
from explorer.app.influence_controls import RUN_KEY
from explorer.app.picker import bundle_stepper, case_name, search_results, top_k_choice
from explorer.app.pinning import pin_bundle_button
from explorer.app.runs import choose_runs, require_runs
from explorer.app.session import open_study
from explorer.app.shelves import Card, Click, Shelf, shelves
from explorer.app.text import counted, heading, notice, section
from explorer.app.view import go_to, view
from explorer.app.why import why_panel
from explorer.errors import InputError
from explorer.evaluation.shortlist import Rules
from explorer.insight.cases import Case, Completion, complete_case, missing_items
from explorer.insight.influence import edge_weights
from explorer.insight.labels import item_title
from explorer.study import Study
from explorer.training.run import Run

SEEN = {
    "training": "The models were trained on this bundle, so nothing is hidden.",
    "validation": "Validation bundles helped to choose each model's epoch and settings.",
}


def page() -> None:
    study = open_study()
    dataset, track = study.dataset, study.completion
    if not require_runs(study, track):
        return
    heading(
        track,
        "Complete a bundle",
        "Each model sees the partial bundle and ranks the catalogue. A green frame with a tick is a hidden "
        "item that it found. Click a photo to add or remove it, or its ? to learn why.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        steps, browse = (
            st.container(horizontal=True, vertical_alignment="bottom", width="content") for _ in range(2)
        )
        k = top_k_choice("k", default=10)
    with browse:
        browsing = browse_controls(track, k, choose_bundle)
    case = current_case(study)
    with steps:
        bundle_stepper(study, case, browsing.stops)
    with (tools := st.container(horizontal=True, vertical_alignment="center")):
        words = search_box("search")
        st.button("Start empty", on_click=choose_case, args=(Case(),))
        rules = _rule_controls(study)
        runs = browsing.first(choose_runs(study, track))
    count = min(k, missing_items(track.split, case)) if rules.step_by_step else k
    completions = _complete(study, runs if case.seeds else [], case, count, rules)
    with tools:
        pin_bundle_button(study, case)
        st.download_button(
            "CSV",
            partial(suggestions_csv, study, case, completions),
            "suggestions.csv",
            "text/csv",
            help="Download these suggestions",
            icon=":material/download:",
            on_click="ignore",
            disabled=not completions,
        )
    show_position(browsing, case.bundle, case.edited)
    search_results(study, case, words, "add")
    on_click = partial(_on_click, case, completions)
    shelves(dataset, _bundle_shelves(study, case), "bundle", on_click, "panels")
    if completions:
        shelves(dataset, _model_shelves(study, case, completions, k, rules), "suggestions", on_click)
        notice(_footnote(case, count, rules), "quiet")
    elif case.seeds:
        notice("No model is shown. Choose some under Models.")
    if completions and case.hidden:
        section(
            "Where the hidden items rank", f"Among all items. Green is in the top {k}. Click a rank for why."
        )
        grid(dataset, rank_grid(case, completions, k), "hidden_ranks", on_click)


def _complete(study: Study, runs: list[Run], case: Case, k: int, rules: Rules) -> Completions:
    """A run that has no answer gives the reason in its place, and goes last."""
    answers: dict[Run, Completion | str] = {}
    for run in runs:
        try:
            answers[run] = complete_case(run, study.dataset, case, k, rules)
        except InputError as error:
            answers[run] = str(error)
    return dict(sorted(answers.items(), key=lambda answer: isinstance(answer[1], str)))


def _rule_controls(study: Study) -> Rules:
    names = study.dataset.category_names
    return Rules(
        categories_choice(names, "category"),
        bool(names) and toggle("One per category", "one_per_category", "The best item of each category."),
        toggle(
            "Step by step",
            "step_by_step",
            "Each model adds its best item, then ranks again, until the bundle is whole.",
        ),
    )


def _on_click(case: Case, completions: Completions, click: Click) -> None:
    if click.action == "close":
        view().change(why=None)
    elif click.action == "undo":
        edit_case(replace(case, added=(), dropped=(), changed=None))
    elif click.action == "take":
        steps = next(one for run, one in completions.items() if run.name == click.of)
        add_items(case, [pick.item for pick in steps.suggestions] if isinstance(steps, Completion) else [])
    elif click.action == "open case":
        choose_bundle(click.item)
    elif click.action == "open bundle graph":
        centre_on(None)
        go_to("influence", **{RUN_KEY: [run.name for run in completions if edge_weights(run)][:1]})
    elif click.action == "open graph":
        centre_on(click.item)
        go_to("influence", **{RUN_KEY: click.of})
    elif click.action == "open hyperedges":
        centre_on(click.item)
        go_to("hyperedges", hyperedge_run=click.of, show=None)
    else:
        on_item(case, click)


def _bundle_shelves(study: Study, case: Case) -> list[Shelf]:
    notes = [
        "These are the seeds. Picked for its hits; Random gives a typical one."
        if view().get("picked")
        else SEEN.get(case.part, "These are the seeds.")
    ]
    if case.changed is not None and case.toggled(case.changed).seeds:
        verb = "added" if case.changed in case.seeds else "removed"
        notes = [
            f"You {verb} “{item_title(study.dataset, case.changed, 40)}”. ▲ and ▼ count the places moved."
        ]
    buttons = {"Undo edits": Click("undo")} if case.edited and case.bundle is not None else {}
    seeds = Shelf(
        "Partial bundle",
        [Card(item, action="remove") for item in case.seeds],
        case_name(study, case),
        notes=notes,
        empty="Search the catalogue above, and click an item to begin.",
        buttons=buttons | ({"Its graph": Click("open bundle graph")} if case.seeds else {}),
    )
    cards = [Card(item, "hidden", action="add", why=True) for item in case.hidden]
    return [seeds, *[Shelf("Hidden items", cards, notes=["What the models should find."])] * bool(cards)]


def _model_shelves(study: Study, case: Case, completions: Completions, k: int, rules: Rules) -> list[Shelf]:
    rankings = {run: one.ranking for run, one in completions.items() if isinstance(one, Completion)}
    item, asked = item_in_view(study, "why"), None
    if item is not None and item not in case.seeds and rankings:
        by_name = {run.name: run for run in rankings}
        scoring = next((run for run in rankings if rankings[run].whole), next(iter(rankings)))
        asked = view().read_one("why_run", by_name.__getitem__, "an explanation by the run") or scoring
    rows = []
    for run, completion in completions.items():
        shelf = model_shelf(study, run, case, completion, k, rules, item if run is asked else None)
        if run is asked and item is not None:
            shelf = replace(shelf, why=why_panel(study, run, case, item, k, rankings))
        rows.append(shelf)
    return rows


def _footnote(case: Case, count: int, rules: Rules) -> str:
    if rules.step_by_step:
        aim = (
            "as many as are hidden, and K at most" if case.hidden else "to reach the median size of a bundle"
        )
        return (
            "The number on a photo is its step; add the earlier ones to ask why. Each model adds up to "
            f"{counted(count, 'item')}, {aim}."
        )
    return "The number on a photo is its rank among all items. A faded photo was drawn by lot."
