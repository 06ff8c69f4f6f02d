"""Intervals and paired tests over test queries."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from explorer.data.sparse import Rows
from explorer.evaluation.metrics import Values

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """A mean, its 95% interval, and the two-sided p-value for its being zero."""

    mean: float
    low: float
    high: float
    p: float


def estimate(values: Values, clusters: Rows) -> Estimate:
    """Student's t with cluster-robust errors. With every query its own cluster, it is the plain t-test."""
    mean = float(values.mean())
    sums = np.bincount(clusters, values - mean)[np.bincount(clusters) > 0]
    if (freedom := len(sums) - 1) == 0 or np.allclose(sums, 0):
        # With no spread there is no interval, and only the sign test is left.
        return Estimate(mean, np.nan, np.nan, 0.5**freedom if mean else 1.0)
    error = float(np.sqrt(sums @ sums * len(sums) / freedom)) / len(values)
    margin = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    p = float(2 * stdtr(freedom, -abs(mean) / error))
    return Estimate(mean, mean - margin, mean + margin, p)


def holm(p_values: Values) -> Values:
    """Holm's correction, which keeps the chance of any false finding at `ALPHA` at most."""
    order = p_values.argsort()
    corrected = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)[order.argsort()]
