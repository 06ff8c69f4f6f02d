"""The test queries on which one run beats another, loses to it, or disagrees with it."""

from typing import Literal

import numpy as np

from explorer.data.dataset import Queries
from explorer.data.sparse import Rows, entries, holds, incidence
from explorer.evaluation.metrics import query_metrics
from explorer.evaluation.ranking import NO_ITEM
from explorer.training.run import Run

type Duel = Literal["wins", "losses", "disagreements"]
DUELS: tuple[Duel, ...] = ("wins", "losses", "disagreements")


def hit_counts(run: Run, test: Queries, k: int) -> Rows:
    run.require_depth(k)
    return np.bincount(entries(test.targets)[0][run.answer_ranks(k) <= k], minlength=len(test))


def duel(kind: Duel, run: Run, rival: Run, test: Queries, k: int) -> Rows:
    """Places in `test`, the clearest case first.

    A win has more hits in the top k. In a disagreement, the lists share less than half of their places.
    """
    hits = hit_counts(run, test, k) - hit_counts(rival, test, k)
    queries = entries(test.targets)[0]
    ours, theirs = (one.answer_ranks(k) for one in (run, rival))
    gain = query_metrics(ours, queries, k)["ndcg"] - query_metrics(theirs, queries, k)["ndcg"]
    if kind == "disagreements":
        shared = _shared(run.top(k).items, rival.top(k).items, test.targets.shape[1])
        order = np.lexsort((-np.abs(gain), shared))
        return order[shared[order] < 0.5]
    sign = 1 if kind == "wins" else -1
    order = np.argsort(-sign * gain, kind="stable")
    return order[sign * hits[order] > 0]


def _shared(ours: Rows, theirs: Rows, candidates: int) -> np.ndarray:
    """The share of each of our lists that theirs holds too."""
    rows, places = np.nonzero(theirs != NO_ITEM)
    listed, real = incidence(rows, theirs[rows, places], (len(theirs), candidates)), ours != NO_ITEM
    rows = np.nonzero(real)[0]
    return np.bincount(rows, holds(listed, rows, ours[real]), len(ours)) / real.sum(1).clip(min=1)
