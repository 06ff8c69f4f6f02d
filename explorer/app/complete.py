"""The Complete page: RaMen's Figure 4, live."""

import streamlit as st

from explorer.app.picker import bundle_controls, case_name, edit_case, search_results, top_k_choice
from explorer.app.runs import choose_runs, require_runs
from explorer.app.session import choose_case, chosen_case, current_case, open_study
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import heading, notice, ranks_text
from explorer.insight.cases import Case, bundle_case, complete_case
from explorer.study import Study
from explorer.training.run import Run

SEEN = {
    "training": "The models were trained on this bundle, so nothing is hidden.",
    "validation": "Validation bundles helped to choose each model's epoch and settings.",
}


def page() -> None:
    study = open_study()
    if not require_runs(study, study.completion):
        return
    case = current_case(study)
    heading(
        study.completion,
        "Complete a bundle",
        "Each model sees the partial bundle and ranks the whole catalogue. A green frame with a tick is a "
        "hidden item that it found. Click a photo to add it to the bundle.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bundle_controls(study, case)
        st.button("Start empty", on_click=choose_case, args=(Case(),))
        k = top_k_choice("k", default=10)
        runs = choose_runs(study, study.completion)
        if case.edited and case.bundle is not None:
            st.button(
                "Undo edits",
                on_click=choose_case,
                args=(bundle_case(study.dataset, study.completion.split, case.bundle),),
            )
    search_results(study, "add", edit_case(case))
    shelves(study.dataset, _bundle_shelves(study, case), "bundle", edit_case(case), side_by_side=True)
    if case.seeds:
        shelves(study.dataset, [_model_shelf(run, case, k) for run in runs], "suggestions", edit_case(case))
        notice(
            f"Recall@20 is the mean over all {len(study.completion.split.test):,} test bundles under "
            f"{study.completion.protocol}. A faded photo was drawn by lot: the model has no evidence for it.",
            "quiet",
        )


def _bundle_shelves(study: Study, case: Case) -> list[Shelf]:
    note = SEEN.get(case.part, "") if chosen_case() else "Picked for its hits; Random gives a typical one."
    seeds = Shelf(
        "Partial bundle",
        [Card(item, action="remove") for item in case.seeds],
        case_name(study, case),
        notes=[note],
        empty="Search the catalogue above, and click an item to begin.",
    )
    hidden = Shelf(
        "Hidden items", [Card(item, "hidden") for item in case.hidden], notes=["What the models should find."]
    )
    return [seeds, hidden] if case.hidden else [seeds]


def _model_shelf(run: Run, case: Case, k: int) -> Shelf:
    completion = complete_case(run, case, k)
    cards = [
        Card(
            one.item,
            "hit" if one.hit else "faint" if one.by_lot else "plain",
            str(rank),
            "No evidence: drawn by lot" if one.by_lot else f"Score {one.score:.3f}",
            "add",
        )
        for rank, one in enumerate(completion.suggestions, 1)
    ]
    found = sum(one.hit for one in completion.suggestions)
    notes = [run.model_type.summary, f"Recall@20 {run.record.test['recall@20']:.3f}"]
    if not case.hidden:
        return Shelf(run.title, cards, notes=notes)
    return Shelf(
        run.title,
        cards,
        f"{found} of {len(case.hidden)}",
        found > 0,
        [ranks_text("Hidden", completion.hidden_ranks, "hidden item"), *notes],
    )
