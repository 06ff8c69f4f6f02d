"""Why a run scores an item as it does for a partial bundle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
import torch

from explorer.data.dataset import Dataset
from explorer.data.sparse import Matrix, Rows, column_counts, one_basket, sizes, stack
from explorer.data.split import Split
from explorer.errors import InputError
from explorer.evaluation.ranking import Pick, rankings
from explorer.models.baskets import Baskets
from explorer.models.blending import NOT_SHORTLISTED
from explorer.models.capabilities import ShowsItemParts, ShowsSeedAttention, ShowsSeedParts
from explorer.training.run import Run


@dataclass(frozen=True)
class Part:
    name: str
    """Of the part or, in a score that is split by seed, the seed's id."""
    value: float
    usual: float
    """Its mean over the top k. Only a score's distance from the others' means anything."""
    seed: int | None = None


@dataclass(frozen=True)
class SeedEffect:
    seed: int
    without: Pick | None
    """The item's standing with this seed left out; None if it is the only one."""
    attention: float | None
    bundles: int
    """Training bundles that hold both the seed and the item."""
    buyers: int
    """Permitted histories that hold both."""


@dataclass(frozen=True)
class Explanation:
    pick: Pick
    candidates: int
    last: Pick
    """The k-th best, whose score an item must reach."""
    parts: list[Part]
    """They add up to the score."""
    seeds: list[SeedEffect]
    """The one that helps most comes first."""
    support: list[tuple[int, int]]
    """Training bundles that hold the item and some seeds, with how many; the most first."""
    bundles: int
    """Training bundles that hold the item."""
    buyers: int

    def tables(self, dataset: Dataset) -> dict[str, pd.DataFrame]:
        """In the user's ids: `parts`, `seeds` and `support`."""
        parts = [(part.name, part.value, part.usual) for part in self.parts]
        seeds = [
            {
                "item_id": dataset.item_ids[one.seed],
                "score_without": one.without.score if one.without else np.nan,
                "rank_without": one.without.rank if one.without and not one.without.by_lot else np.nan,
                "attention": np.nan if one.attention is None else one.attention,
                "shared_bundles": one.bundles,
                "shared_buyers": one.buyers,
            }
            for one in self.seeds
        ]
        support = [(dataset.bundle_ids[bundle], count) for bundle, count in self.support]
        return {
            "parts": pd.DataFrame(parts, columns=["part", "score", "top_k_mean"]),
            "seeds": pd.DataFrame(seeds),
            "support": pd.DataFrame(support, columns=["bundle_id", "seeds"]),
        }


def explain(run: Run, seeds: Sequence[int], item: int, k: int) -> Explanation:
    run.require("completion")
    dataset, split = run.dataset, cast(Split, run.split)
    seeds = sorted(set(seeds))  # as the models read them
    if not seeds or item in seeds:
        raise InputError("Name at least one item of the partial bundle, and another item to explain.")
    model, ranking = run.model, run.rank(seeds)
    best, pick = ranking.best(k), ranking.find([item])[0]
    assert pick
    basket = Baskets.of(one_basket(seeds, len(dataset.items)))
    with torch.no_grad():
        attends = isinstance(model, ShowsSeedAttention) and model.seed_attention(basket)[0].tolist()
        parts = _parts(run, dataset, basket, pick, best)
    others = stack([seeds[:at] + seeds[at + 1 :] for at in range(len(seeds))], len(dataset.items))
    without = [one.find([item])[0] for one in rankings(model, others)] if len(seeds) > 1 else [None]
    holders, in_bundles = _with_item(split.train, item, seeds)
    buyers, in_histories = _with_item(split.history, item, seeds)
    shared_bundles, shared_buyers = column_counts(in_bundles).tolist(), column_counts(in_histories).tolist()
    effects = map(
        SeedEffect, seeds, without, attends or [None] * len(seeds), shared_bundles, shared_buyers, strict=True
    )
    held = sizes(in_bundles)
    order = np.lexsort((sizes(split.train)[holders], -held))[: np.count_nonzero(held)]
    return Explanation(
        pick,
        ranking.count,
        best[-1],
        parts,
        sorted(effects, key=lambda one: (-one.without.rank, one.without.score) if one.without else (0, 0)),
        list(zip(split.train_rows[holders[order]].tolist(), held[order].tolist(), strict=True)),
        len(holders),
        len(buyers),
    )


def _parts(run: Run, dataset: Dataset, basket: Baskets, pick: Pick, best: list[Pick]) -> list[Part]:
    model, top = run.model, [one.item for one in best]

    def part(name: str, scores: torch.Tensor, seed: int | None = None) -> Part:
        return Part(name, float(scores[pick.item]), float(scores[top].mean()), seed)

    if isinstance(model, ShowsItemParts):
        parts = [part(name, scores[0]) for name, scores in model.item_parts(basket).items()]
        return [one for one in parts if one.name != NOT_SHORTLISTED or one.value or one.usual]
    if isinstance(model, ShowsSeedParts):
        seeds = basket.items[0].tolist()
        by_seed = map(part, dataset.item_ids[seeds], model.seed_parts(basket), seeds, strict=True)
        return sorted(by_seed, key=lambda one: -one.value)
    return [Part("Whole score", pick.score, float(np.mean([one.score for one in best])))]


def _with_item(baskets: Matrix, item: int, seeds: Sequence[int]) -> tuple[Rows, Matrix]:
    """The rows that hold the item, and which of the seeds each of them holds."""
    rows = np.searchsorted(baskets.indptr, np.flatnonzero(baskets.indices == item), side="right") - 1
    return rows, baskets[rows][:, np.array(seeds)]
