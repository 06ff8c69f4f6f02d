"""The words around an influence graph: what is drawn, and how to read it."""

from html import escape

import streamlit as st

from explorer.app.influence_controls import Choices
from explorer.app.text import counted, notice
from explorer.data.dataset import Dataset
from explorer.insight.cases import Case
from explorer.insight.influence import STRONG_WEIGHT
from explorer.insight.influence_graph import InfluenceGraph
from explorer.insight.labels import item_label

LINES = (
    f'<b><i class="solid"></i>Solid</b><p>A weight of {STRONG_WEIGHT} or more.</p>'
    f'<b><i class="dashed"></i>Dash-dotted</b><p>A weight below {STRONG_WEIGHT}.</p>'
)
SHADES = {
    "lift": "Green is more than an even share and purple is less; the deeper, the further from ×1.",
    "weight": "The deepest green is the heaviest weight shown.",
}


def scope(shown: InfluenceGraph, case: Case, choices: Choices, partner: int | None = None) -> str:
    """What is drawn, and what was left out."""
    drawn, total, passing = len(shown.pairs), shown.all_pairs, shown.passing_pairs
    graph = f"the graph of {choices.edges.source}"
    if shown.kind == "outside":
        sentences = [
            f"No two of its items are linked in {graph}." if len(case.items) > 1 else "It has one item."
        ]
        if total:
            sentences.append("Each, framed, is shown with its strongest outside neighbours, if it has any.")
        else:
            sentences.append("None of them has any neighbour there.")
    elif shown.kind == "item":
        sentences = [f"It has {counted(total, 'neighbour')} in {graph}."]
    else:
        sentences = [f"It has {counted(total, 'linked pair')}."]
    if shown.kind != "outside":
        if passing < total:
            sentences.append(f"{passing:,} of them reach{'es' * (passing == 1)} the threshold.")
        if drawn < passing:
            first = "the one you chose and " if partner in shown.graph else ""
            sentences.append(f"Showing {drawn}, favouring {first}the strongest by {shown.measure}.")
    if (
        shown.kind == "bundle"
        and drawn == total
        and any(shown.graph.degree[item] == 0 for item in shown.focus)
    ):
        sentences.append("An item with no arrow is linked to none of the others.")
    if len(shown.focus) < len(case.items):
        sentences.append(f"{len(shown.focus)} of its {len(case.items)} items are drawn.")
    return " ".join(sentences)


def show_warnings(choices: Choices, case: Case) -> None:
    title = choices.run.title
    if choices.influence.lift_range and choices.influence.is_uniform:
        notice(
            f"These weights of {title} are uniform: each is about 1 over the receiver's number of "
            "neighbours. The graph shows how many neighbours each item has, and nothing that was learned.",
            "warning",
        )
    if choices.run.task == "recommendation" and case.part in ("test", "validation"):
        notice(
            f"{title} has seen this whole bundle. On the Complete page it is a {case.part} bundle, but these "
            "arrows are no evidence that its hidden items could have been predicted."
        )


def show_anchor(dataset: Dataset, shown: InfluenceGraph) -> None:
    measure = shown.measure
    if shown.anchor:
        name = f"Anchor: {item_label(dataset, shown.anchor.item).title}"
        story = (
            f"Within the bundle it sends {shown.anchor.lead:.{2 if shown.anchor.lead >= 0.1 else 3}f} more "
            f"{measure} than it receives, which no other item beats."
        ) + " By weight, that favours items with many neighbours." * (measure == "weight")
    else:
        name, story = "No anchor", f"No item sends more {measure} to the others than it receives."
    st.html(f'<div class="legend anchor"><b>{escape(name)}</b><p>{escape(story)}</p></div>')


def show_legend(choices: Choices) -> None:
    edges, run = choices.edges, choices.run
    if choices.as_matrix:
        drawing = (
            "<b>Columns send, rows receive</b><p>A dot marks two items that are not linked, or fall below "
            f"the threshold. {SHADES[choices.measure]}</p>"
        )
    else:
        drawing = f"{LINES}<b>Width</b><p>Thicker arrows have more {choices.measure}.</p>"
    st.html(
        f'<div class="legend">{drawing}'
        "<b>0.30 is a weight</b><p>The weights into an item add up to 1 over all its neighbours, "
        "drawn or not. So 1.00 may only mean that it has a single neighbour.</p>"
        "<b>×2.0 is a lift</b><p>The weight times the receiver's number of neighbours. ×1 is an even "
        "share: nothing learned. Below that, the sender gets less than its share.</p>"
        "<b>Click an item</b><p>The graph is redrawn around it.</p></div>"
    )
    notice(
        f"{run.title}: {run.model_type.summary}. Two items are linked when {edges.min_count} or more "
        f"{edges.source} hold both, which gives {len(edges.senders) // 2:,} pairs.",
        "quiet",
    )
