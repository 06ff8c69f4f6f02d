"""Scores become rankings here, and only here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explorer.data.sparse import Floats, Matrix, Rows, entries
from explorer.errors import DivergedError, whole_number
from explorer.models.base import Model

SCORES_PER_BLOCK = 2_000_000
NO_ITEM = -1


@dataclass(frozen=True)
class TopK:
    """[queries, k], best first. `NO_ITEM` pads a query that has fewer than k candidates."""

    items: Rows
    scores: Floats


@dataclass(frozen=True)
class Pick:
    """An item or a bundle, where a model put it."""

    item: int
    rank: int
    score: float
    by_lot: bool
    """The model has no evidence for it: its score ties with the lowest."""


@dataclass(frozen=True)
class Ranking:
    """The candidates in order for one query, without its seeds."""

    items: Rows
    scores: Floats
    whole: bool = True
    """False for the list in a file of predictions, which says nothing of the other candidates."""

    @cached_property
    def by_lot(self) -> NDArray[np.bool_]:
        """Where a score ties for the lowest: the model has no evidence, and the order is by lot."""
        lowest = self.scores == self.scores[-1:]
        return lowest & (self.whole and lowest.sum() > 1)

    def picks(self, places: Iterable[int]) -> list[Pick]:
        return [
            Pick(int(self.items[at]), int(at) + 1, float(self.scores[at]), bool(self.by_lot[at]))
            for at in places
        ]

    def best(self, k: int) -> list[Pick]:
        return self.picks(range(min(k, len(self.items))))

    def find(self, items: Sequence[int]) -> list[Pick | None]:
        """Each item's pick; None for one that is not in the ranking."""
        found = {pick.item: pick for pick in self.picks(np.flatnonzero(np.isin(self.items, items)))}
        return [found.get(item) for item in items]


def top_k(model: Model[Any], seeds: Matrix, k: int, users: Rows | None = None) -> TopK:
    """The best k items for each row of seeds, never a seed itself.

    A recommender ranks bundles for the `users`, and a row of seeds is the bundles that one of them has.
    """
    k = whole_number("k", k, least=1)
    found_items, found_scores = [], []
    for scores in _masked_scores(model, seeds, users):
        items = _order_keys(scores).topk(min(k, scores.shape[1])).indices
        best = scores.gather(1, items)
        found_items.append(items.masked_fill(best == -torch.inf, NO_ITEM))
        found_scores.append(best)
    return TopK(torch.cat(found_items).cpu().numpy(), torch.cat(found_scores).cpu().numpy())


def rank_all(model: Model[Any], seeds: Matrix, users: Rows | None = None) -> Ranking:
    """The full ranking for a single row of seeds."""
    return next(rankings(model, seeds, users))


def rankings(model: Model[Any], seeds: Matrix, users: Rows | None = None) -> Iterator[Ranking]:
    """The full ranking for each row of seeds, a block at a time."""
    for scores in _masked_scores(model, seeds, users):
        # NumPy's sort of integers is several times faster than torch's.
        for order, row in zip(
            np.argsort(~_order_keys(scores).cpu().numpy()), scores.cpu().numpy(), strict=True
        ):
            real = order[row[order] > -np.inf]
            yield Ranking(real, row[real])


def standings(model: Model[Any], seeds: Matrix, item: int) -> list[Pick]:
    """Where one item, which is no seed, stands for each row of seeds."""
    picks: list[Pick] = []
    for scores in _masked_scores(model, seeds, None):
        keys, own = _order_keys(scores), scores[:, [item]]
        ranks = (keys >= keys[:, [item]]).sum(1)
        by_lot = ((scores == own).sum(1) > 1) & ~((scores < own) & (scores > -torch.inf)).any(1)
        picks += map(partial(Pick, item), ranks.tolist(), own[:, 0].tolist(), by_lot.tolist())
    return picks


def _masked_scores(model: Model[Any], seeds: Matrix, users: Rows | None) -> Iterator[Tensor]:
    step = max(1, SCORES_PER_BLOCK // seeds.shape[1])
    for start in range(0, seeds.shape[0], step):
        block = seeds[start : start + step]
        with torch.no_grad():
            scores = model.answer(block, None if users is None else users[start : start + step])
        scores = scores + 0.0  # a copy to write in, and no -0.0
        if not scores.sum().isfinite():
            raise DivergedError(
                f"{model.name} gave scores that are not finite. Train it with a lower learning_rate."
            )
        rows, items = entries(block)
        scores[torch.as_tensor(rows), torch.as_tensor(items)] = -torch.inf
        yield scores


def _order_keys(scores: Tensor) -> Tensor:
    """Integers that sort as the scores do, with ties settled by a lot that knows neither ids nor answers."""
    bits = scores.view(torch.int32)
    ordered = bits ^ ((bits >> 31) & 0x7FFFFFFF)  # a negative float's bits run backwards
    return (ordered.long() << 32) | _lots(scores.shape[1]).to(scores.device)


@lru_cache(maxsize=8)
def _lots(items: int) -> Tensor:
    return torch.as_tensor(np.random.default_rng(0).permutation(items))
