"""From a ranking to a shop's suggestions: by category, one of each, or a whole bundle step by step."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.data.dataset import Dataset
from explorer.evaluation.ranking import Pick, Ranking


@dataclass(frozen=True)
class Rules:
    categories: tuple[str, ...] = ()
    """Suggest only from these; from any, if empty."""
    one_per_category: bool = False
    step_by_step: bool = False
    """Each suggestion joins the seeds before the next is chosen."""


def shortlist(
    ranking: Ranking, k: int, rules: Rules, dataset: Dataset, taken: tuple[int, ...] = ()
) -> list[Pick]:
    """The best k that the rules allow, with their ranks in the whole catalogue. `taken` use up categories."""
    places = np.arange(len(ranking.items))
    if rules.categories:
        places = places[dataset.in_categories(rules.categories)[ranking.items]]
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
