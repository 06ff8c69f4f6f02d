"""Recall@K and NDCG@K over the whole catalogue."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Queries
from explorer.data.sparse import Matrix, Rows, entries
from explorer.evaluation.ranking import NO_ITEM, top_k
from explorer.models.base import Model

type Metric = Literal["recall", "ndcg"]
type Values = NDArray[np.float64]

METRIC_TITLES: dict[Metric, str] = {"recall": "Recall", "ndcg": "NDCG"}
CUTOFFS = (10, 20)
METRICS = [f"{metric}@{k}" for k in CUTOFFS for metric in METRIC_TITLES]


def target_ranks(ranked: Rows, targets: Matrix) -> Values:
    """The rank of each of `entries(targets)` in its query's list [queries, k]; infinite if not there."""
    queries, items = entries(targets)
    wanted = queries * targets.shape[1] + items
    order = wanted.argsort()
    rows, places = np.nonzero(ranked != NO_ITEM)
    listed = rows * targets.shape[1] + ranked[rows, places]
    nearest = order[np.searchsorted(wanted[order], listed).clip(max=len(wanted) - 1)]
    found = wanted[nearest] == listed
    ranks = np.full(len(wanted), np.inf)
    ranks[nearest[found]] = places[found] + 1
    return ranks


def query_metrics(ranks: Values, queries: Rows, k: int) -> dict[Metric, Values]:
    """From each target's rank and query: a value for each query that has a target, in their order.

    The ideal ranking has min(targets, k) hits.
    """
    wanted = np.bincount(queries)
    asked, found = wanted > 0, ranks <= k
    ideal = (1 / np.log2(np.arange(2, wanted.max() + 2))).cumsum()[np.minimum(wanted[asked], k) - 1]
    return {
        "recall": np.bincount(queries, found)[asked] / wanted[asked],
        "ndcg": np.bincount(queries, found / np.log2(ranks + 1))[asked] / ideal,
    }


def mean_metrics(ranked: Rows, targets: Matrix, depth: float = np.inf) -> dict[str, float]:
    """The mean of each of `METRICS` that lists of this depth can tell."""
    ranks, queries = target_ranks(ranked, targets), entries(targets)[0]
    return {
        f"{metric}@{k}": float(values.mean())
        for k in CUTOFFS
        if k <= depth
        for metric, values in query_metrics(ranks, queries, k).items()
    }


def evaluate(model: Model[Any], queries: Queries) -> dict[str, float]:
    return mean_metrics(top_k(model, queries.seeds, max(CUTOFFS), queries.owners).items, queries.targets)
