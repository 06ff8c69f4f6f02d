"""The panel that opens under a model's row: why it scores an item as it does."""

from collections.abc import Mapping
from typing import Any

from explorer.app.grids import Cell, Grid, describe_grid
from explorer.app.shelves import Card, Click, Collage, describe, describe_buttons
from explorer.app.text import counted, rank_text
from explorer.data.dataset import Dataset
from explorer.errors import InputError
from explorer.evaluation.ranking import Ranking
from explorer.figures.theme import signed
from explorer.insight.cases import Case
from explorer.insight.hyperedges import hyperedge_modalities
from explorer.insight.influence import edge_weights
from explorer.insight.labels import item_title
from explorer.insight.why import Explanation, explain
from explorer.models.capabilities import ShowsItemParts
from explorer.study import Study
from explorer.training.run import Run

SHOWN_BUNDLES = 4


def why_panel(
    study: Study, run: Run, case: Case, item: int, k: int, rankings: Mapping[Run, Ranking]
) -> dict[str, Any]:
    dataset, ranking = study.dataset, rankings[run]
    actions = {"Add to the bundle": Click("add", item)}
    if edge_weights(run):
        actions["Its influence graph"] = Click("open graph", item, run.name)
    if hyperedge_modalities(run):
        actions["Its hyperedges"] = Click("open hyperedges", item, run.name)
    others = {
        f"{other.title}: {rank_text(theirs, theirs.find([item])[0], k)}": Click("why", item, other.name)
        for other, theirs in rankings.items()
        if other is not run
    }
    pick = ranking.find([item])[0]
    shown = pick is not None and pick.rank <= k
    try:
        why = explain(run, case.seeds, item, k)
        story, blocks = _story(run, why), _blocks(study, run, why, k)
    except InputError as error:
        story, blocks = f"Its rank: {rank_text(ranking, pick, k)}. There is no saying why. {error}", []
    return {
        "of": run.name,
        "card": describe(dataset, Card(item, "hidden" if item in case.hidden else "plain")),
        "title": f"Why {'' if shown else 'not '}“{item_title(dataset, item, 90)}”?",
        "story": story + " It is one of the hidden items." * (item in case.hidden),
        "actions": describe_buttons(actions),
        "others": describe_buttons(others),
        "blocks": blocks,
    }


def _story(run: Run, why: Explanation) -> str:
    pick, last = why.pick, why.last
    if pick.by_lot:
        return (
            f"{run.title} has no evidence for it: its score ties for the lowest, so its place is drawn by "
            "lot."
        )
    story = f"{run.title} ranks it {pick.rank:,} of {why.candidates:,}, with a score of {signed(pick.score)}"
    return story + (f"; rank {last.rank} takes {signed(last.score)}." if pick.rank > last.rank else ".")


def _blocks(study: Study, run: Run, why: Explanation, k: int) -> list[dict[str, Any]]:
    dataset = study.dataset
    parts = "The parts add up to the score." if len(why.parts) > 1 else "This score is all of a piece."
    legend = f" {run.model.parts_legend}" if isinstance(run.model, ShowsItemParts) else ""
    with_buyers, attends = study.completion.split.history.nnz > 0, why.seeds[0].attention is not None
    seeds = "Each seed is left out in turn; a seed helps if the rank is worse without it."
    support = (
        f"It is in {counted(why.bundles, 'training bundle')}"
        + f", {len(why.support) or 'none'} of them with a seed" * bool(why.bundles)
        + f", and in the histories of {counted(why.buyers, 'user')}" * with_buyers
        + ". This is what the data shows; the model need not use it."
    )
    bundles = [
        describe(
            dataset, Collage(bundle, tag=counted(held, "seed"), action="open case", hint="Open this bundle")
        )
        for bundle, held in why.support[:SHOWN_BUNDLES]
    ]
    return [
        {
            "kind": "sum",
            "title": "The score, part by part",
            "note": f"{parts} Beside each is its mean over the top\N{NO-BREAK SPACE}{k}.{legend}",
            "grid": describe_grid(dataset, _parts(dataset, why, k)),
        },
        {
            "kind": "seeds",
            "title": "What each seed does",
            "note": seeds + " Attention is its share of the bundle's encoding, whatever the item." * attends,
            "grid": describe_grid(dataset, _seeds(dataset, why, attends, with_buyers)),
        },
        {"kind": "data", "title": "Support in the training data", "note": support, "bundles": bundles},
    ]


def _parts(dataset: Dataset, why: Explanation, k: int) -> Grid:
    values = [0, *(part.value for part in why.parts)]
    low, span = min(values), (max(values) - min(values)) or 1
    rows = [[Cell(), Cell(), Cell("This item"), Cell(f"Top {k}")]]
    for part in why.parts:
        name = Cell(part.name) if part.seed is None else _seed_name(dataset, part.seed)
        bar = Cell(bar=(-low / span, (part.value - low) / span))
        rows.append([name, bar, Cell(signed(part.value)), Cell(signed(part.usual), look="faint")])
    usual = sum(part.usual for part in why.parts)
    return [*rows, [Cell("Score"), Cell(), Cell(signed(why.pick.score), look="strong"), Cell(signed(usual))]]


def _seeds(dataset: Dataset, why: Explanation, attends: bool, with_buyers: bool) -> Grid:
    head = ["", "Rank without it", "Score without it", *["Attention"] * attends, "Bundles in common"]
    rows = [list(map(Cell, head + ["Buyers in common"] * with_buyers))]
    for one in why.seeds:
        rank, score = Cell("–", tip="It is the only seed"), Cell("–")
        if one.without:
            rank = Cell("no evidence" if one.without.by_lot else f"{one.without.rank:,}", look="strong")
            score = Cell(signed(one.without.score))
        attention = [Cell(f"{one.attention:.0%}", shade=one.attention)] if attends else []
        counts = [Cell(f"{one.bundles:,}"), *[Cell(f"{one.buyers:,}")] * with_buyers]
        rows.append([_seed_name(dataset, one.seed), rank, score, *attention, *counts])
    return rows


def _seed_name(dataset: Dataset, seed: int) -> Cell:
    title = item_title(dataset, seed)
    return Cell(title, card=Card(seed), tip=title)
