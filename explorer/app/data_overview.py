"""A dataset's statistics, and its leak audit in plain words."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
import streamlit as st

from explorer.app.data_catalogue import take_to_complete
from explorer.app.grids import Cell, grid
from explorer.app.shelves import Card, Shelf, shelves
from explorer.app.text import facts, notice, section
from explorer.data.sparse import column_counts
from explorer.insight.audits import AuditSummary, audit_summaries
from explorer.study import Study

POPULAR = 10
QUESTIONS = {
    "completion": {
        "history": "Do user histories give away the held-out bundles?",
        "twins": "Do test bundles have near copies in training?",
    },
    "recommendation": {
        "history": "Do a user's items give away their held-out bundles?",
        "twins": "Do users have near copies of their test bundles in training?",
    },
}


def show_overview(study: Study) -> None:
    dataset = study.dataset
    with st.spinner("Auditing the data"):
        report = _report(study)
    facts(_statistics(report))
    counts = column_counts(dataset.bundle_items)
    popular = np.argsort(-counts, kind="stable")[:POPULAR].tolist()
    cards = [Card(item, corner=f"{counts[item]:,}", action="add") for item in popular]
    shelf = Shelf("In the most bundles", cards, notes=["Click one to add it to the current bundle."])
    shelves(dataset, [shelf], "popular", partial(take_to_complete, study), "wall")
    summaries = audit_summaries(report)
    for column, summary in zip(st.columns(len(summaries), gap="medium"), summaries, strict=True):
        with column:
            _show_audit(study, summary)
    for note in report["notes"]:
        notice(note, "warning")


@lru_cache(maxsize=16)
def _report(study: Study) -> dict[str, Any]:
    return study.inspect(open_photos=False)


def _statistics(report: dict[str, Any]) -> list[tuple[str, str]]:
    ready = [f"{kind} features {one['width']} wide" for kind, one in report["ready_made_features"].items()]
    tiles = {
        "{items:,} items": "{items_with_photo:,} with a photo, {items_with_text:,} with text, "
        "{items_in_no_bundle:,} in no bundle.",
        "{bundles:,} bundles": "{mean_bundle_size:.1f} items on average, {largest_bundle:,} at most; "
        "{one_item_bundles:,} with one item.",
        "{users:,} users": "{user_item_pairs:,} user-item and {user_bundle_pairs:,} user-bundle pairs.",
        "Layout: {layout}": f"Ready-made {' and '.join(ready)}." if ready else "No ready-made features.",
    }
    return [(figure.format(**report), story.format(**report)) for figure, story in tiles.items()]


def _show_audit(study: Study, audit: AuditSummary) -> None:
    section(f"Leak audit for {audit.task}", f"{audit.parts}, under {study.track(audit.task).protocol}.")
    if not audit.has_tests:
        return
    for leak, question in QUESTIONS[audit.task].items():
        if leak in audit.leaks:
            notice(f"✗ {question} Yes. {audit.leaks[leak]}", "warning")
        elif leak == "history" and (withheld := study.track(audit.task).audit.withheld_pairs):
            notice(f"✓ {question} They would, so strict withholds {withheld:,} user-item pairs.", "good")
        else:
            notice(f"✓ {question} Not in this split, or only seldom.", "good")
    rows = [[Cell(name, look="words"), Cell(value, look="strong")] for name, value in audit.figures.items()]
    grid(study.dataset, [[], *rows], f"{audit.task}_audit")
    if audit.no_leaderboard:
        notice(audit.no_leaderboard, "warning")
