"""Directed attention weights between items, and what they say of the whole catalogue.

An arrow j -> i carries its `weight`, the share of i's attention that goes to j, and its `lift`, that weight
times i's number of neighbours. A lift of 1 is what no learning would give.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from explorer.data.dataset import Dataset
from explorer.data.sparse import Matrix
from explorer.errors import InputError
from explorer.models.capabilities import EdgeWeights, ShowsInfluence
from explorer.training.run import Run

type Measure = Literal["lift", "weight"]

STRONG_WEIGHT = 0.5
UNIFORM_SPREAD = 0.05
LEAST_LEAD: dict[Measure, float] = {"lift": 0.01, "weight": 0.001}


@dataclass(frozen=True)
class Arrow:
    weight: float
    lift: float


@dataclass(frozen=True)
class Anchor:
    item: int
    lead: float
    """What it sends less what it receives, summed over its partners."""


@dataclass(frozen=True)
class DegreeEffect:
    """How far even weights, 1 over the receiver's degree, would give the same asymmetry."""

    explained: float
    """1 - (squared log ratios of a pair's two lifts) / (those of its two weights), and no less than 0."""
    same_direction: float | None
    """Of the pairs whose degrees differ, those whose heavier arrow leaves the item with more neighbours."""


def edge_weights(run: Run) -> list[EdgeWeights]:
    # The class is asked, so that a run with no graph is not loaded.
    return (
        cast(ShowsInfluence, run.model).edge_weights() if issubclass(run.model_type, ShowsInfluence) else []
    )


def graph_runs(runs: Sequence[Run]) -> list[Run]:
    """Those that have a graph. Sub-views come first, then prospects: this is BunCa's figure."""
    return sorted(
        filter(edge_weights, runs),
        key=lambda run: (not (edges := edge_weights(run)[0]).name, edges.view_name != "prospect"),
    )


def other_seeds(run: Run, runs: Sequence[Run]) -> list[Run]:
    """The runs that differ from this one in their seed alone."""
    return [other for other in runs if other.family == run.family and other.record.seed != run.record.seed]


class Influence:
    """One view of a graph's weights, or their mean. `measure` decides what counts as strong."""

    def __init__(self, edges: EdgeWeights, view: int | None = None, measure: Measure = "lift") -> None:
        self.measure = measure
        self._offsets = edges.offsets.numpy()
        self.degrees = np.diff(self._offsets)
        self.senders = edges.senders.numpy()
        self.receivers = np.repeat(np.arange(len(self.degrees)), self.degrees)
        self.weights = (edges.weights.mean(1) if view is None else edges.weights[:, view]).numpy()
        self.lifts = self.weights * self.degrees[self.receivers]
        # The graph is symmetric, so sorting its arrows by sender lists each one's reverse.
        self._reverse = np.argsort(self.senders, kind="stable")
        values = self.lifts if measure == "lift" else self.weights
        self._leads = values - values[self._reverse]
        self.strengths = self.as_matrix(np.maximum(values, values[self._reverse]))
        """For each linked pair, the larger measure of its two arrows."""

    def as_matrix(self, values: np.ndarray) -> Matrix:
        """A value for each arrow as [receivers, senders], like BunCa's A."""
        return csr_array((values, self.senders, self._offsets), shape=(len(self.degrees),) * 2)

    def arrow(self, sender: int, receiver: int) -> Arrow | None:
        start, stop = self._offsets[receiver : receiver + 2]
        found = start + np.flatnonzero(self.senders[start:stop] == sender)
        return Arrow(float(self.weights[found[0]]), float(self.lifts[found[0]])) if len(found) else None

    @cached_property
    def lift_range(self) -> tuple[float, float] | None:
        """The 10th and 90th percentile, over arrows whose receiver has a choice of senders."""
        lifts = self.lifts[self._chosen]
        return (float(np.percentile(lifts, 10)), float(np.percentile(lifts, 90))) if len(lifts) else None

    @property
    def is_uniform(self) -> bool:
        """Whether the weights are all but 1 over the degree."""
        return not self.lift_range or self.lift_range[1] - self.lift_range[0] < UNIFORM_SPREAD

    def agreement(self, other: Influence) -> float | None:
        """The rank correlation of lifts with another run's on the same graph."""
        same = np.array_equal(self.senders, other.senders) and np.array_equal(self.degrees, other.degrees)
        if not same or self.is_uniform or other.is_uniform:
            return None
        first, second = (pd.Series(one.lifts[self._chosen]).rank() for one in (self, other))
        return float(first.corr(second))

    @cached_property
    def degree_effect(self) -> DegreeEffect | None:
        """None where no pair is asymmetric."""
        logs = np.log(self.weights.astype(np.float64).clip(min=1e-30))
        asymmetry = logs - logs[self._reverse]
        by_degree = np.log(self.degrees[self.senders] / self.degrees[self.receivers])
        if not (total := float(np.square(asymmetry).sum())):
            return None
        uneven = by_degree > 0
        return DegreeEffect(
            max(0, 1 - float(np.square(asymmetry - by_degree).sum()) / total),
            float((asymmetry[uneven] > 0).mean()) if uneven.any() else None,
        )

    def anchors(self, count: int, among: Sequence[int] | None = None) -> list[Anchor]:
        """The items that send most beyond what they receive, in the catalogue or among some items."""
        items = np.arange(len(self.degrees)) if among is None else np.array(among, np.int64)
        leads = self.as_matrix(self._leads)
        totals: np.ndarray = (leads if among is None else leads[items][:, items]).sum(0)
        best = np.argsort(-totals, kind="stable")[:count]
        return [Anchor(int(items[at]), float(totals[at])) for at in best if totals[at] >= self._least_lead]

    def one_sided(self, count: int) -> list[tuple[int, int]]:
        """(sender, receiver) where the two arrows differ most. No item comes twice."""
        leads = np.where(self._leads >= self._least_lead, self._leads, 0)
        pairs: list[tuple[int, int]] = []
        while len(pairs) < count and leads.any():
            best = leads.argmax()
            pairs.append((int(self.senders[best]), int(self.receivers[best])))
            leads[np.isin(self.senders, pairs[-1]) | np.isin(self.receivers, pairs[-1])] = 0
        return pairs

    @property
    def _chosen(self) -> np.ndarray:
        return self.degrees[self.receivers] > 1

    @property
    def _least_lead(self) -> float:
        """Below this, a difference is rounding. Uniform lifts differ by nothing else."""
        return np.inf if self.measure == "lift" and self.is_uniform else LEAST_LEAD[self.measure]


def weight_table(run: Run, dataset: Dataset) -> pd.DataFrame:
    """Every arrow of the run's graphs in the user's ids, as the mean of the prospects or layers."""
    if not (graphs := edge_weights(run)):
        raise InputError(f"{run.title} has no item graph.")
    tables = [
        pd.DataFrame(
            {
                "graph": edges.name or edges.source,
                "sender": dataset.item_ids[influence.senders],
                "receiver": dataset.item_ids[influence.receivers],
                "weight": influence.weights,
                "lift": influence.lifts,
            }
        )
        for edges, influence in zip(graphs, map(Influence, graphs), strict=True)
    ]
    return pd.concat(tables, ignore_index=True)
