"""The words around an influence graph: what is drawn, and how to read it."""

import streamlit as st

from explorer.app.text import counted, notice
from explorer.insight.cases import Case
from explorer.insight.influence import STRONG_WEIGHT, Influence, InfluenceGraph
from explorer.models.capabilities import EdgeWeights
from explorer.training.run import Run

FLAT_LIFT = 0.05


def scope(shown: InfluenceGraph, case: Case, edges: EdgeWeights) -> str:
    """What is drawn, and what was left out."""
    drawn, total = len(shown.pairs), shown.all_pairs
    if shown.kind == "item":
        if drawn < total:
            return f"The {drawn} strongest by lift of its {total:,} neighbours."
        return f"It has {counted(total, 'neighbour')} in the graph of {edges.source}."
    if shown.kind == "outside":
        sentences = [f"No two of its items are linked in the graph of {edges.source}."]
        if total:
            sentences.append("Each, framed, is shown with its strongest outside neighbours, if it has any.")
        else:
            sentences.append("None of them has any neighbour there.")
    elif drawn < total:
        sentences = [f"{drawn} of its {total:,} linked pairs, favouring the strongest."]
    else:
        sentences = [f"It has {counted(total, 'linked pair')}."]
        if any(shown.graph.degree[item] == 0 for item in shown.focus):
            sentences.append("An item with no arrow is linked to none of the others.")
    if len(shown.focus) < len(case.items):
        sentences.append(f"Showing {len(shown.focus)} of its {len(case.items)} items.")
    if case.hidden:
        sentences.append("Hidden items are included.")
    return " ".join(sentences)


def show_legend(run: Run, edges: EdgeWeights, influence: Influence) -> None:
    st.html(
        '<div class="legend">'
        f'<b><i class="solid"></i>Solid</b><p>A weight of {STRONG_WEIGHT} or more.</p>'
        f'<b><i class="dashed"></i>Dash-dotted</b><p>A weight below {STRONG_WEIGHT}.</p>'
        "<b>0.30 is a weight</b><p>The weights into an item add up to 1 over all its neighbours, "
        "drawn or not. So 1.00 may only mean that it has a single neighbour.</p>"
        "<b>×2.0 is a lift</b><p>The weight times the receiver's number of neighbours. ×1 is an even "
        "share: nothing learned. Below that, "
        "the sender gets less than its share. Thicker arrows have more lift.</p></div>"
    )
    notice(
        f"{run.title}: {run.model_type.summary}. Two items are linked when {edges.min_count} or more "
        f"{edges.source} hold both, which gives {len(edges.senders) // 2:,} pairs.",
        "quiet",
    )
    if lifts := influence.lift_range:
        low, high = lifts
        flat = high - low < FLAT_LIFT
        verdict = " These weights are all but even: they show degree, not learning." * flat
        notice(
            f"Eight in ten lifts lie between {low:.2f} and {high:.2f}.{verdict}",
            "warning" if flat else "quiet",
        )
