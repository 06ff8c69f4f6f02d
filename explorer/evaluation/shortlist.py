"""From a ranking to a shop's suggestions: from a list or a category, one of each, or step by step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.sparse import Rows
from explorer.evaluation.ranking import Pick, Ranking


@dataclass(frozen=True)
class Rules:
    categories: tuple[str, ...] = ()
    """Suggest only from these; from any, if empty."""
    one_per_category: bool = False
    step_by_step: bool = False
    """Each suggestion joins the seeds before the next is chosen."""
    only: frozenset[int] | None = None
    """Suggest none but these items, such as those in stock."""

    @cached_property
    def only_rows(self) -> Rows:
        return np.fromiter(self.only or (), np.int64)


def shortlist(
    ranking: Ranking, k: int, rules: Rules, dataset: Dataset, taken: tuple[int, ...] = ()
) -> list[Pick]:
    """The best k that the rules allow, with their ranks in the whole catalogue. `taken` use up categories."""
    places = np.arange(len(ranking.items))
    if rules.categories:
        places = places[dataset.in_categories(rules.categories)[ranking.items]]
    if rules.only is not None:
        places = places[np.isin(ranking.items[places], rules.only_rows)]
    if rules.one_per_category:
        codes = dataset.categories.codes
        places = places[~np.isin(codes[ranking.items[places]], codes[list(taken)])]
        places = places[np.sort(np.unique(codes[ranking.items[places]], return_index=True)[1])]
    return ranking.picks(places[:k])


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
