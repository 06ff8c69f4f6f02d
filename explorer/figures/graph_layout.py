"""Where an influence graph's photos, arrows and labels go. Points are complex numbers, x + iy."""

from dataclasses import dataclass
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from explorer.insight.influence_graph import InfluenceGraph

type Points = NDArray[np.complex128]


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    node: int
    label: complex
    bow: int
    """How far the middle of an arrow stands off the straight line, which keeps the two directions apart."""


SCREEN = Canvas(width=880, height=640, node=100, label=80 + 22j, bow=22)


@dataclass(frozen=True)
class Route:
    points: Points
    label: complex


def place_nodes(influence: InfluenceGraph, canvas: Canvas) -> dict[int, complex]:
    if influence.kind == "outside":
        return _columns(influence, canvas)
    if influence.kind == "item":
        return dict(zip(influence.graph, [0j, *_ring(len(influence.graph) - 1, canvas)], strict=True))
    nodes = list(nx.dfs_preorder_nodes(influence.graph))  # linked items start side by side
    if not influence.pairs:
        return dict(zip(nodes, _ring(len(nodes), canvas).tolist(), strict=True))
    pairs = np.array([[nodes.index(item) for item in pair] for pair in sorted(map(sorted, influence.pairs))])
    arrangements = [_ring(len(nodes), canvas)] + [np.append(_ring(len(nodes) - 1, canvas), 0)] * (
        len(nodes) > 4
    )
    places = min(
        (_untangle(spots, pairs, canvas) for spots in arrangements),
        key=lambda spots: _clutter(spots, pairs, canvas),
    )
    return dict(zip(nodes, places.tolist(), strict=True))


def route_arrows(
    influence: InfluenceGraph, places: dict[int, complex], canvas: Canvas
) -> dict[tuple[int, int], Route]:
    """A curve for each arrow, and the spot on it where its label hides the least."""
    curves = {
        (one, other): _curve(places[one], places[other], canvas) for one, other in influence.graph.edges
    }
    nodes = np.array(list(places.values()))
    tips = np.array([curve[-3] for curve in curves.values()])
    labels: dict[tuple[int, int], complex] = {}
    for arrow in sorted(curves, key=lambda arrow: abs(curves[arrow][-1] - curves[arrow][0])) * 2:
        spots = curves[arrow][:, None]
        others = np.concatenate([curve for key, curve in curves.items() if key != arrow])
        taken = np.array([spot for key, spot in labels.items() if key != arrow], complex)
        cost = (
            100 * overlap(spots, taken, canvas.label + 4 + 4j)
            + 100 * overlap(spots, nodes, (canvas.label + canvas.node * (1 + 1j)) / 2)
            + 30 * overlap(spots, tips, canvas.label / 2 + 12 + 12j)
            + 0.4 * overlap(spots, others, canvas.label / 2)
            + 4 * np.abs(np.linspace(0, 1, len(spots)) - 0.58)
        )
        labels[arrow] = complex(spots[np.argmin(cost), 0])
    return {arrow: Route(curve, labels[arrow]) for arrow, curve in curves.items()}


def _ring(count: int, canvas: Canvas) -> Points:
    """Points around the centre, stretched to the edges of the canvas."""
    start = {1: 0, 2: np.pi, 4: 3 * np.pi / 4}.get(count, np.pi / 2)
    angles = start - 2 * np.pi * np.arange(count) / max(1, count)
    xs, ys = (values / np.abs(values).max(initial=0.5) for values in (np.cos(angles), np.sin(angles)))
    return (
        xs * (canvas.width - 1.6 * canvas.node) / 2
        + 1j * ys * (canvas.height - canvas.node - 2 * canvas.bow) / 2
    )


def _untangle(spots: Points, pairs: NDArray[np.int64], canvas: Canvas) -> Points:
    """Swap nodes for as long as that lessens the clutter."""
    best, least = spots, _clutter(spots, pairs, canvas)
    for one, other in list(combinations(range(len(spots)), 2)) * 3:
        swapped = best.copy()
        swapped[[one, other]] = best[[other, one]]
        if (clutter := _clutter(swapped, pairs, canvas)) < least:
            best, least = swapped, clutter
    return best


def _clutter(spots: Points, pairs: NDArray[np.int64], canvas: Canvas) -> float:
    """Counts lines that run through a photo, are too short for a label, cross, or leave side by side."""
    starts, ends = spots[pairs[:, :1]], spots[pairs[:, 1:]]
    # Each node as seen from each line [lines, nodes]: the line runs from 0 to 1 on the real axis.
    seen = (spots - starts) / (ends - starts)
    between = (seen.real > 0.01) & (seen.real < 0.99)
    through = between & (np.abs(seen.imag * np.abs(ends - starts)) < 0.7 * canvas.node + canvas.bow)
    straddles = seen.imag[:, pairs[:, 0]] * seen.imag[:, pairs[:, 1]] < -1e-9
    both_ways = np.vstack([pairs, pairs[:, ::-1]])
    headings = spots[both_ways[:, 1]] - spots[both_ways[:, 0]]
    narrow = (both_ways[:, :1] == both_ways[:, 0]) & (
        np.abs(np.angle(headings[:, None] / headings)) < np.pi / 8
    )
    cramped = np.maximum(np.abs(headings.real), np.abs(headings.imag)) < canvas.node + 1.2 * canvas.label.real
    return float(
        20 * through.sum() + 2 * cramped.sum() + (straddles & straddles.T).sum() + 0.5 * narrow.sum()
    )


def _columns(influence: InfluenceGraph, canvas: Canvas) -> dict[int, complex]:
    """The bundle's items in a row, each with its neighbours above and below."""
    count = len(influence.focus)
    places = {
        item: complex((at - (count - 1) / 2) * canvas.width / max(count, 3))
        for at, item in enumerate(influence.focus)
    }
    for item in influence.focus:
        new = [other for other in influence.graph[item] if other not in places]
        for other, side in zip(new, (1j, -1j), strict=False):
            places[other] = places[item] + side * (canvas.height - canvas.node - 8) / 2
    return places


def _curve(start: complex, end: complex, canvas: Canvas) -> Points:
    """A quadratic curve that bows to its right, cut short of both photos."""
    control = (start + end) / 2 - 2j * canvas.bow * (end - start) / abs(end - start)
    t = np.linspace(0, 1, 240)
    points = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    clear = overlap(points[:, None], np.array([start, end]), (canvas.node / 2 + 5) * (1 + 1j)) == 0
    visible: Points = points[clear]
    return visible[np.linspace(0, len(visible) - 1, 41).round().astype(int)]


def overlap(spots: Points, others: Points, reach: complex) -> NDArray[np.int64]:
    """For each spot [n, 1], how many of the others lie within reach of it on both axes."""
    gaps = spots - others
    counts: NDArray[np.int64] = ((np.abs(gaps.real) < reach.real) & (np.abs(gaps.imag) < reach.imag)).sum(1)
    return counts
