"""Scores become rankings here, and only here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explorer.data.sparse import Floats, Matrix, Rows, entries
from explorer.errors import DivergedError, whole_number
from explorer.models.base import Model

SCORES_PER_BLOCK, LEAST_QUERIES = 2_000_000, 16
NO_ITEM = -1
UNRANKED = np.iinfo(np.int64).min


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
    """The order of the candidates for one query. Only as much of it is sorted as is asked for."""

    keys: Rows
    """For each candidate: higher is better, and no two are equal. `UNRANKED` for a seed."""
    scores: Floats
    whole: bool = True
    """False for the list in a file of predictions, which says nothing of the other candidates."""

    @classmethod
    def of_list(cls, items: Rows, scores: Floats, candidates: int) -> Self:
        keys, all_scores = np.full(candidates, UNRANKED), np.zeros(candidates, np.float32)
        keys[items], all_scores[items] = -np.arange(len(items)), scores
        return cls(keys, all_scores, whole=False)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.keys > UNRANKED))

    @cached_property
    def _lot_score(self) -> float:
        """The lowest score, if several tie for it: the model has no evidence, and their order is by lot."""
        lowest = self.scores.min(where=self.keys > UNRANKED, initial=np.inf)
        return float(lowest) if self.whole and np.count_nonzero(self.scores == lowest) > 1 else np.nan

    def best(self, k: int, allowed: NDArray[np.bool_] | None = None) -> list[Pick]:
        """Their ranks are among all candidates, allowed or not."""
        keys = self.keys if allowed is None else np.where(allowed, self.keys, UNRANKED)
        top = torch.from_numpy(keys).topk(min(k, len(keys)))
        return self._picks(top.indices[top.values > UNRANKED].numpy())

    def find(self, items: Sequence[int]) -> list[Pick | None]:
        """Each item's pick; None for one that is not in the ranking."""
        rows = np.array(items, np.int64)
        found = {pick.item: pick for pick in self._picks(rows[self.keys[rows] > UNRANKED])}
        return [found.get(item) for item in items]

    def _picks(self, items: Rows) -> list[Pick]:
        if not len(items):
            return []
        keys, scores = self.keys[items], self.scores[items]
        rivals = np.sort(self.keys[self.keys >= keys.min()])
        columns = items, len(rivals) - rivals.searchsorted(keys), scores, scores == self._lot_score
        return list(map(Pick, *(one.tolist() for one in columns), strict=True))


def top_k(model: Model[Any], seeds: Matrix, k: int, users: Rows | None = None) -> TopK:
    """The best k items for each row of seeds, never a seed itself.

    A recommender ranks bundles for the `users`, and a row of seeds is the bundles that one of them has.
    """
    k = whole_number("k", k, least=1)
    found_items, found_scores = [], []
    for scores in _masked_scores(model, seeds, users):
        values, items = scores.topk(min(k + 1, scores.shape[1]))
        if (tied := (values[:, 1:] == values[:, :-1]).any(1)).any():
            items[tied] = _order_keys(scores[tied]).topk(items.shape[1]).indices
        items = items[:, :k]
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
        keys = _order_keys(scores).masked_fill_(scores == -torch.inf, UNRANKED)
        yield from map(Ranking, keys.cpu().numpy(), scores.cpu().numpy(), strict=True)


def _masked_scores(model: Model[Any], seeds: Matrix, users: Rows | None) -> Iterator[Tensor]:
    step = max(LEAST_QUERIES, SCORES_PER_BLOCK // seeds.shape[1])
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
    return ordered.long().bitwise_left_shift_(32).bitwise_or_(_lots(scores.shape[1]).to(scores.device))


@lru_cache(maxsize=8)
def _lots(items: int) -> Tensor:
    return torch.as_tensor(np.random.default_rng(0).permutation(items))
