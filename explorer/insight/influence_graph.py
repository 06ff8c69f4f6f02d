"""The part of an item graph that is small enough to draw, as a NetworkX graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import networkx as nx
import numpy as np

from explorer.data.sparse import Matrix, Rows, entries, sizes
from explorer.insight.influence import STRONG_WEIGHT, Anchor, Arrow, Influence, Measure

MOST_ITEMS = 10
OUTSIDE_ITEMS, OUTSIDE_NEIGHBOURS = 5, 2
SHORTLIST = 5000


@dataclass(frozen=True)
class Limits:
    pairs: int
    items: int = MOST_ITEMS
    threshold: float = 0
    """What a pair's stronger arrow must reach."""


@dataclass(frozen=True)
class InfluenceGraph:
    graph: nx.DiGraph[int]
    """Nodes are item rows, with `degree`; arrows have `weight` and `lift`."""
    kind: Literal["bundle", "outside", "item"]
    measure: Measure
    focus: tuple[int, ...]
    """The nodes that were asked about; the others are their neighbours."""
    pairs: list[tuple[int, int]]
    """Strongest first, each with its stronger direction first."""
    all_pairs: int
    """How many there were to choose from."""
    passing_pairs: int
    """How many of those reach the threshold."""
    anchor: Anchor | None = None


def bundle_graph(influence: Influence, items: Sequence[int], limits: Limits) -> InfluenceGraph:
    """The arrows among the items or, with none, those to each item's strongest outside neighbours."""
    rows = np.array(items, np.int64)
    inner = influence.strengths[rows][:, rows]
    if not inner.nnz:
        return _outside(influence, rows, limits)
    first, second = (rows[places] for places in entries(inner))
    passing = (first < second) & (inner.data >= limits.threshold)
    links = np.stack([first, second], 1)[passing][np.argsort(-inner.data[passing], kind="stable")]
    anchor = next(iter(influence.anchors(1, items)), None)
    whole = len(rows) <= limits.items
    shown = dict.fromkeys(items if whole else [anchor.item] if anchor else [])
    pairs: list[tuple[int, int]] = []
    for one, other in _in_drawing_order(influence, links, whole, anchor).tolist():
        if len(pairs) == limits.pairs:
            break
        if len(shown) + (one not in shown) + (other not in shown) <= limits.items:
            pairs.append((one, other))
            shown |= dict.fromkeys((one, other))
    return _graph(influence, "bundle", tuple(shown), pairs, inner.nnz // 2, len(links), anchor)


def item_graph(influence: Influence, item: int, limits: Limits, partner: int | None = None) -> InfluenceGraph:
    """An item with its strongest neighbours; `partner` is among them if it reaches the threshold."""
    others = sorted(_neighbours(influence, item, limits.threshold), key=lambda other: other != partner)
    pairs = [(item, other) for other in others[: min(limits.pairs, limits.items)]]
    return _graph(influence, "item", (item,), pairs, int(influence.degrees[item]), len(others))


def weight_matrix(influence: Influence, items: Sequence[int], threshold: float) -> list[list[Arrow | None]]:
    """BunCa's A among the items: a row for each receiver. None where no pair reaches the threshold."""
    rows = np.array(items, np.int64)
    passing = influence.strengths[rows][:, rows].toarray() >= threshold
    return [
        [
            influence.arrow(sender, receiver) if passes else None
            for sender, passes in zip(items, row, strict=True)
        ]
        for receiver, row in zip(items, passing, strict=True)
    ]


def best_connected(influence: Influence, bundles: Matrix) -> int:
    """The row of a bundle of about five items, mostly linked, with heavy arrows that were learned."""
    size = sizes(bundles)
    shortlist = np.argsort(np.where(size < 2, np.inf, np.abs(size - 4.6)), kind="stable")[:SHORTLIST]
    some = bundles[shortlist]

    def inner_sum(values: np.ndarray) -> np.ndarray:
        return ((some @ influence.as_matrix(values)) * some).sum(1)

    full = np.maximum(size[shortlist], 5)
    density = inner_sum(np.ones_like(influence.lifts)) / (full * (full - 1))
    learned = inner_sum(influence.weights * np.log(influence.lifts.clip(min=1)))
    return int(shortlist[np.argmax(density * (0.2 + np.sqrt(learned)))])


def _in_drawing_order(influence: Influence, links: Rows, whole: bool, anchor: Anchor | None) -> Rows:
    """Reorder links [pairs, 2] that come strongest first, so that a cut-off graph still tells the truth."""
    if not len(links):
        return links
    needed = np.zeros(len(links), bool)
    if whole:  # a spanning forest, so that a linked item is not drawn as if it stood alone
        ranked = nx.Graph((one, other, {"weight": at}) for at, (one, other) in enumerate(links.tolist()))
        needed[list(nx.get_edge_attributes(nx.minimum_spanning_tree(ranked), "weight").values())] = True
    elif anchor:
        needed[np.flatnonzero((links == anchor.item).any(1))[:1]] = True
    weights = influence.as_matrix(influence.weights)
    heavier = np.maximum(weights[links[:, 0], links[:, 1]], weights[links[:, 1], links[:, 0]])
    # In a large bundle, solid arrows are mostly those into items with a neighbour or two.
    return links[np.lexsort((whole & (heavier < STRONG_WEIGHT), ~needed))]


def _outside(influence: Influence, rows: Rows, limits: Limits) -> InfluenceGraph:
    focus = rows[np.argsort(influence.degrees[rows] == 0, kind="stable")][:OUTSIDE_ITEMS].tolist()
    found = {item: _neighbours(influence, item, limits.threshold) for item in focus}
    pairs = [(item, other) for item, others in found.items() for other in others[:OUTSIDE_NEIGHBOURS]]
    total, passing = int(influence.degrees[rows].sum()), sum(map(len, found.values()))
    return _graph(influence, "outside", tuple(focus), pairs, total, passing)


def _neighbours(influence: Influence, item: int, threshold: float) -> list[int]:
    row = influence.strengths[[item]]
    order = np.argsort(-row.data, kind="stable")
    return row.indices[order][row.data[order] >= threshold].tolist()


def _graph(
    influence: Influence,
    kind: Literal["bundle", "outside", "item"],
    focus: tuple[int, ...],
    pairs: list[tuple[int, int]],
    all_pairs: int,
    passing_pairs: int,
    anchor: Anchor | None = None,
) -> InfluenceGraph:
    graph: nx.DiGraph[int] = nx.DiGraph()
    # In row order, so that the same pairs are laid out alike whichever prospect ranks them.
    for item in (*focus, *sorted(item for pair in pairs for item in pair)):
        graph.add_node(item, degree=int(influence.degrees[item]))
    for sender, receiver in sorted(pairs + [pair[::-1] for pair in pairs]):
        graph.add_edge(sender, receiver, **vars(influence.arrow(sender, receiver)))

    def value(pair: tuple[int, int]) -> float:
        return graph.edges[pair][influence.measure]

    stronger_first = sorted((max(pair, pair[::-1], key=value) for pair in pairs), key=value, reverse=True)
    return InfluenceGraph(
        graph, kind, influence.measure, focus, stronger_first, all_pairs, passing_pairs, anchor
    )
