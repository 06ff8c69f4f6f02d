"""From a ranking to a shop's suggestions: from a list or a category, one of each, or step by step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.sparse import Rows
from explorer.evaluation.ranking import UNRANKED, Pick, Ranking


@dataclass(frozen=True)
class Rules:
    categories: tuple[str, ...] = ()
    """Suggest only from these; from any, if empty."""
    one_per_category: bool = False
    step_by_step: bool = False
    """Each suggestion joins the seeds before the next is chosen."""
    only: frozenset[int] | None = None
    """Suggest none but these items, such as those in stock."""
    never: tuple[int, ...] = ()

    @cached_property
    def only_rows(self) -> Rows:
        return np.fromiter(self.only or (), np.int64)


def shortlist(
    ranking: Ranking, k: int, rules: Rules, dataset: Dataset, taken: tuple[int, ...] = ()
) -> list[Pick]:
    """The best k that the rules allow, with their ranks in the whole catalogue. `taken` use up categories."""
    if not (rules.categories or rules.one_per_category or rules.never or rules.only is not None):
        return ranking.best(k)
    allowed = np.full(len(ranking.keys), rules.only is None)
    allowed[rules.only_rows] = True
    allowed[list(rules.never)] = False
    if rules.categories:
        allowed &= dataset.in_categories(rules.categories)
    if rules.one_per_category:
        codes, best = dataset.categories.codes, np.full(len(dataset.categories.categories), UNRANKED)
        np.maximum.at(best, codes[allowed], ranking.keys[allowed])
        best[codes[list(taken)]] = UNRANKED
        allowed &= ranking.keys == best[codes]
    return ranking.best(k, allowed)


def step_by_step(
    rank: Callable[[tuple[int, ...]], Ranking], seeds: tuple[int, ...], k: int, rules: Rules, dataset: Dataset
) -> list[Pick]:
    """Up to k items, whose ranks are their steps. It stops where the model has no evidence for more."""
    steps: list[Pick] = []
    while len(steps) < k:
        best = shortlist(rank(seeds), 1, rules, dataset, taken=seeds)
        if not best or best[0].by_lot:
            break
        steps.append(replace(best[0], rank=len(steps) + 1))
        seeds = (*seeds, best[0].item)
    return steps
