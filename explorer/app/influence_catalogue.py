"""The lower half of the Influence page: what the weights say of the whole catalogue."""

from functools import lru_cache

import streamlit as st

from explorer.app.current import centre_on
from explorer.app.influence_controls import Choices, influence_of
from explorer.app.influence_tables import open_item, pair_content
from explorer.app.shelves import Card, Shelf, draw, shelves
from explorer.app.text import counted, facts, notice, section
from explorer.evaluation.statistics import HighInfluenceItems, high_influence_items
from explorer.figures.statistics import high_influence_figure
from explorer.insight.influence import Anchor, Measure, other_seeds
from explorer.study import Study
from explorer.training.run import Run

ANCHORS, PAIRS = 10, 8
WEAK_AGREEMENT = 0.5


def show_catalogue(study: Study, choices: Choices) -> None:
    influence, measure = choices.influence, choices.measure
    anchors, pairs = _lists(choices.run, choices.graph, choices.view, measure)
    st.divider()
    section("Across the catalogue", "Click an item for its graph.")
    facts(_facts(study, choices))
    cards = [
        Card(
            anchor.item,
            corner=f"+{anchor.lead:,.{0 if anchor.lead >= 100 else 1 if anchor.lead >= 1 else 2}f}",
            detail=counted(int(influence.degrees[anchor.item]), "neighbour"),
            action="open",
        )
        for anchor in anchors
    ]
    note = f"The {measure} that an item sends, less what it receives, over all its neighbours."
    empty = f"No item sends more {measure} than it receives."
    shelves(
        study.dataset, [Shelf("Strongest anchors", cards, notes=[note], empty=empty)], "anchors", open_item
    )

    section("Most one-sided pairs", f"Where the two arrows differ most in {measure}. No item comes twice.")
    content = [pair_content(study.dataset, influence, *pair) for pair in pairs]
    partners = dict(pairs) | {receiver: sender for sender, receiver in pairs}
    draw("pairs", content, "one_sided", lambda click: centre_on(click.item, partners.get(click.item)))
    if not pairs:
        notice(f"In no pair do the arrows differ in {measure}.", "quiet")

    items = _high_influence(study)
    section(
        "High-influence items per bundle",
        f"BunCa's Figure 3, from the data alone: items more popular than the mean of their bundle, by their "
        f"number of {items.popularity}. {items.one_or_two_share:.0%} of bundles have one or two; "
        "with many, no anchor stands out.",
    )
    st.plotly_chart(high_influence_figure(items), width=720, config={"displayModeBar": False}, key="figure3")


@lru_cache(maxsize=16)
def _lists(
    run: Run, graph: int, view: int | None, measure: Measure
) -> tuple[list[Anchor], list[tuple[int, int]]]:
    influence = influence_of(run, graph, view, measure)
    return influence.anchors(ANCHORS), influence.one_sided(PAIRS)


@lru_cache(maxsize=16)
def _high_influence(study: Study) -> HighInfluenceItems:
    return high_influence_items(study.dataset)


@lru_cache(maxsize=16)
def _agreement(run: Run, other: Run, graph: int) -> float | None:
    # Prospects come in no fixed order, so only their means can be compared.
    return influence_of(run, graph, None, "lift").agreement(influence_of(other, graph, None, "lift"))


def _facts(study: Study, choices: Choices) -> list[tuple[str, str]]:
    influence, run = choices.influence, choices.run
    if not influence.lift_range:
        return [("Nothing to learn", "No item has two neighbours to choose between.")]
    low, high = influence.lift_range
    tiles = [
        (f"×{low:.2f} to ×{high:.2f}", "Eight in ten lifts lie in this range. Even weights would all be ×1.")
    ]
    if effect := influence.degree_effect:
        story = "of the asymmetry between two arrows is what even weights would give, from degree alone."
        if effect.same_direction is not None:
            story += (
                f" In {effect.same_direction:.0%} of pairs, the heavier arrow leaves the item with more "
                "neighbours."
            )
        tiles.append((f"{effect.explained:.0%}", story))
    others = other_seeds(run, study.stored_runs(run.task))
    if not others:
        tiles.append(("One seed", "Train another with the same settings to see how far its lifts agree."))
    elif (agreement := _agreement(run, others[0], choices.graph)) is not None:
        story = f"is the rank correlation of these lifts with those of seed {others[0].record.seed}."
        tiles.append(
            (f"{agreement:.2f}", story + " Do not rely on a single arrow." * (agreement < WEAK_AGREEMENT))
        )
    return tiles
