"""Recall@K and NDCG@K over the whole catalogue."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Queries
from explorer.data.sparse import Matrix, Rows, holds, sizes
from explorer.evaluation.ranking import NO_ITEM, top_k
from explorer.models.base import Model

CUTOFFS = (10, 20)
METRICS = [f"{metric}@{k}" for k in CUTOFFS for metric in ("recall", "ndcg")]


def hits(ranked: Rows, targets: Matrix) -> NDArray[np.bool_]:
    """Which of the ranked items [queries, k] are targets of their query."""
    return holds(targets, np.arange(len(ranked))[:, None], ranked) & (ranked != NO_ITEM)


def query_metrics(ranked: Rows, targets: Matrix, k: int) -> dict[str, NDArray[np.float64]]:
    """Each query's recall and NDCG. The ideal ranking has min(targets, k) hits."""
    found = hits(ranked[:, :k], targets)
    wanted = sizes(targets)
    gains = 1 / np.log2(np.arange(2, k + 2))
    ideal = gains.cumsum()[np.minimum(wanted, k) - 1]
    return {f"recall@{k}": found.sum(1) / wanted, f"ndcg@{k}": found @ gains[: found.shape[1]] / ideal}


def evaluate(model: Model[Any], queries: Queries) -> dict[str, float]:
    """The mean of each of `METRICS` over the queries."""
    ranked = top_k(model, queries.seeds, max(CUTOFFS), queries.owners).items
    return {
        name: float(values.mean())
        for k in CUTOFFS
        for name, values in query_metrics(ranked, queries.targets, k).items()
    }
