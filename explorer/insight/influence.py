"""Directed attention weights between items, as small NetworkX graphs.

An arrow j -> i carries its `weight`, the share of i's attention that goes to j, and its `lift`, that weight
times i's number of neighbours. A lift of 1 is what no learning would give.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from explorer.data.sparse import Matrix, Rows, entries, sizes
from explorer.models.capabilities import EdgeWeights, ShowsInfluence
from explorer.training.run import Run

STRONG_WEIGHT = 0.5
MOST_ITEMS = 10
OUTSIDE_ITEMS, OUTSIDE_NEIGHBOURS = 5, 2
SHORTLIST = 5000


@dataclass(frozen=True)
class InfluenceGraph:
    graph: "nx.DiGraph[int]"
    """Nodes are item rows, with `degree`; arrows have `weight` and `lift`."""
    kind: Literal["bundle", "outside", "item"]
    focus: tuple[int, ...]
    """The nodes that were asked about; the others are their neighbours."""
    pairs: list[tuple[int, int]]
    """Strongest first, each with its heavier direction first."""
    all_pairs: int
    """How many there were to choose from."""


def edge_weights(run: Run) -> EdgeWeights | None:
    # The class is asked, so that a run with no graph is not loaded.
    if not issubclass(run.model_type, ShowsInfluence):
        return None
    return cast(ShowsInfluence, run.model).edge_weights()


class Influence:
    """One view of a model's edge weights, or their mean. A pair's strength is the larger of its two lifts."""

    def __init__(self, edges: EdgeWeights, view: int | None = None) -> None:
        weights = (edges.weights.mean(1) if view is None else edges.weights[:, view]).numpy()
        offsets = edges.offsets.numpy()
        self.degrees = np.diff(offsets)
        self.lifts = weights * np.repeat(self.degrees, self.degrees)
        shape = len(self.degrees), len(self.degrees)
        self._weights = csr_array((weights, edges.senders.numpy(), offsets), shape=shape)
        # The graph is symmetric, so sorting its arrows by sender lists each one's reverse.
        reverse = np.argsort(self._weights.indices, kind="stable")
        strengths = np.maximum(self.lifts, self.lifts[reverse])
        self._strengths = csr_array((strengths, self._weights.indices, offsets), shape=shape)

    @cached_property
    def lift_range(self) -> tuple[float, float] | None:
        """The 10th and 90th percentile, over arrows whose receiver has a choice of senders."""
        lifts = self.lifts[np.repeat(self.degrees, self.degrees) > 1]
        return (float(np.percentile(lifts, 10)), float(np.percentile(lifts, 90))) if len(lifts) else None

    def of_bundle(self, items: Sequence[int], most_pairs: int) -> InfluenceGraph:
        """The arrows among the items or, with none, those to each item's strongest outside neighbours."""
        rows = np.array(items, np.int64)
        inner = self._strengths[rows][:, rows]
        first, second = entries(inner)
        once = first < second
        if not once.any():
            return self._outside(rows)
        links: nx.Graph[int] = nx.Graph()
        links.add_weighted_edges_from(
            zip(
                rows[first[once]].tolist(),
                rows[second[once]].tolist(),
                inner.data[once].tolist(),
                strict=True,
            )
        )
        # A spanning forest goes first, so that a linked item is not drawn as if it stood alone.
        small = len(rows) <= MOST_ITEMS
        forest = nx.maximum_spanning_tree(links) if small else nx.Graph()
        receivers, senders = (self._weights[rows][:, rows] >= STRONG_WEIGHT).nonzero()
        heavy: nx.Graph[int] = nx.Graph(
            list(zip(rows[receivers].tolist(), rows[senders].tolist(), strict=True))
        )
        ranked = sorted(
            links.edges,
            key=lambda pair: (forest.has_edge(*pair), heavy.has_edge(*pair), links.edges[pair]["weight"]),
            reverse=True,
        )
        pairs: list[tuple[int, int]] = []
        shown = dict.fromkeys(items if small else ())
        for pair in ranked:
            if len(pairs) < most_pairs and len({*shown, *pair}) <= MOST_ITEMS:
                pairs.append(pair)
                shown |= dict.fromkeys(pair)
        return self._graph("bundle", tuple(shown), pairs, len(ranked))

    def of_item(self, item: int, most_pairs: int) -> InfluenceGraph:
        return self._graph(
            "item", (item,), self._strongest(item, min(most_pairs, MOST_ITEMS)), int(self.degrees[item])
        )

    def best_connected(self, bundles: Matrix) -> int:
        """The row of a bundle of about five items, mostly linked, with heavy arrows that were learned."""
        size = sizes(bundles)
        shortlist = np.argsort(np.where(size < 2, np.inf, np.abs(size - 4.6)), kind="stable")[:SHORTLIST]
        some = bundles[shortlist]

        def inner_sum(values: np.ndarray) -> np.ndarray:
            arrows = csr_array(
                (values, self._weights.indices, self._weights.indptr), shape=self._weights.shape
            )
            return ((some @ arrows) * some).sum(1)

        full = np.maximum(size[shortlist], 5)
        density = inner_sum(np.ones_like(self.lifts)) / (full * (full - 1))
        learned = inner_sum(self._weights.data * np.log(self.lifts.clip(min=1)))
        return int(shortlist[np.argmax(density * (0.2 + np.sqrt(learned)))])

    def _outside(self, rows: Rows) -> InfluenceGraph:
        focus = rows[np.argsort(self.degrees[rows] == 0, kind="stable")][:OUTSIDE_ITEMS].tolist()
        pairs = [pair for item in focus for pair in self._strongest(item, OUTSIDE_NEIGHBOURS)]
        return self._graph("outside", tuple(focus), pairs, int(self.degrees[rows].sum()))

    def _strongest(self, item: int, count: int) -> list[tuple[int, int]]:
        row = self._strengths[[item]]
        return [(item, other) for other in row.indices[np.argsort(-row.data, kind="stable")[:count]].tolist()]

    def _graph(
        self,
        kind: Literal["bundle", "outside", "item"],
        focus: tuple[int, ...],
        pairs: list[tuple[int, int]],
        all_pairs: int,
    ) -> InfluenceGraph:
        graph: nx.DiGraph[int] = nx.DiGraph()
        for item in (*focus, *(item for pair in pairs for item in pair)):
            graph.add_node(item, degree=int(self.degrees[item]))
        for pair in pairs:
            for sender, receiver in (pair, pair[::-1]):
                weight = float(self._weights[receiver, sender])
                graph.add_edge(sender, receiver, weight=weight, lift=weight * int(self.degrees[receiver]))
        heavier_first = [
            (one, other) if graph[one][other]["weight"] >= graph[other][one]["weight"] else (other, one)
            for one, other in sorted(pairs, key=lambda pair: -float(self._strengths[pair]))
        ]
        return InfluenceGraph(graph, kind, focus, heavier_first, all_pairs)
