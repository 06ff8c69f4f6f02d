"""Weights in rows and columns: the content of the `pairs` and `weights` views."""

import math
from collections.abc import Collection
from typing import Any

from explorer.app.current import centre_on
from explorer.app.influence_controls import Choices
from explorer.app.shelves import Card, Click, describe
from explorer.data.dataset import Dataset
from explorer.figures.graph_drawing import lift_text, weight_text
from explorer.insight.influence import STRONG_WEIGHT, Arrow, Influence
from explorer.insight.influence_graph import InfluenceGraph, weight_matrix


def open_item(click: Click) -> None:
    centre_on(click.item)


def pair_content(dataset: Dataset, influence: Influence, one: int, other: int) -> dict[str, Any]:
    arrows = filter(None, (influence.arrow(one, other), influence.arrow(other, one)))
    return {
        "cards": [describe(dataset, Card(item, action="open")) for item in (one, other)],
        "arrows": [
            {
                "weight": weight_text(arrow.weight),
                "lift": lift_text(arrow.lift),
                "strong": arrow.weight >= STRONG_WEIGHT,
            }
            for arrow in arrows
        ],
    }


def matrix_content(
    dataset: Dataset, choices: Choices, shown: InfluenceGraph, hidden: Collection[int]
) -> dict[str, Any]:
    items = list(shown.graph)
    rows = weight_matrix(choices.influence, items, choices.limits.threshold)
    arrows = [arrow for row in rows for arrow in row if arrow]
    heaviest = max((arrow.weight for arrow in arrows), default=0) or 1
    # No narrower than ×2, so that nearly even weights look it.
    reach = max([2, *(arrow.lift for arrow in arrows)])

    def cell(arrow: Arrow) -> dict[str, Any]:
        weight, lift = weight_text(arrow.weight), lift_text(arrow.lift)
        if shown.measure == "weight":
            return {"text": weight, "aside": lift, "shade": arrow.weight / heaviest}
        return {"text": lift, "aside": weight, "shade": math.log(max(arrow.lift, 1 / reach), reach)}

    anchor = shown.anchor and shown.anchor.item
    cards = [
        Card(item, "hidden" if item in hidden else "plain", "Anchor" * (item == anchor), action="open")
        for item in items
    ]
    return {
        "items": [describe(dataset, card) for card in cards],
        "rows": [[arrow and cell(arrow) for arrow in row] for row in rows],
    }
