"""Where an influence graph's photos, arrows and labels go. Points are complex numbers, x + iy."""

from dataclasses import dataclass
from typing import TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from explorer.insight.influence import InfluenceGraph

Points: TypeAlias = NDArray[np.complex128]

WIDTH, HEIGHT = 880, 640
NODE = 100
LABEL = 76 + 22j
BOW = 26
"""How far the middle of an arrow stands off the straight line, which keeps the two directions apart."""


@dataclass(frozen=True)
class Route:
    points: Points
    label: complex


def place_nodes(influence: InfluenceGraph) -> dict[int, complex]:
    graph, focus = influence.graph, influence.focus
    if influence.kind == "outside":
        return _columns(influence)
    if influence.kind == "item":
        return {focus[0]: 0j} | _ring([node for node in graph if node not in focus])
    # Linked items stand side by side, where their arrows cross least.
    return _ring(list(nx.dfs_preorder_nodes(graph)))


def route_arrows(influence: InfluenceGraph, places: dict[int, complex]) -> dict[tuple[int, int], Route]:
    """A curve for each arrow, and the spot on it where its label hides the least."""
    curves = {(one, other): _curve(places[one], places[other]) for one, other in influence.graph.edges}
    nodes = np.array(list(places.values()))
    labels: dict[tuple[int, int], complex] = {}
    for arrow in sorted(curves, key=lambda arrow: abs(curves[arrow][-1] - curves[arrow][0])) * 2:
        spots = curves[arrow][:, None]
        others = np.concatenate([curve for key, curve in curves.items() if key != arrow])
        tips = np.array([curve[-3] for curve in curves.values()])
        taken = np.array([spot for key, spot in labels.items() if key != arrow], complex)
        cost = (
            100 * _overlap(spots, taken, LABEL + 4 + 4j)
            + 100 * _overlap(spots, nodes, (LABEL + NODE * (1 + 1j)) / 2)
            + 30 * _overlap(spots, tips, LABEL / 2 + 12 + 12j)
            + 0.4 * _overlap(spots, others, LABEL / 2)
            + 4 * np.abs(np.linspace(0, 1, len(spots)) - 0.58)
        )
        labels[arrow] = complex(spots[np.argmin(cost), 0])
    return {arrow: Route(curve, labels[arrow]) for arrow, curve in curves.items()}


def _ring(nodes: list[int]) -> dict[int, complex]:
    start = np.pi if len(nodes) == 2 else np.pi / 2 + np.pi / 4 * (len(nodes) == 4)
    angles = start - 2 * np.pi * np.arange(len(nodes)) / max(1, len(nodes))
    xs, ys = np.cos(angles), np.sin(angles)
    if len(nodes) == 1:
        return {nodes[0]: WIDTH / 3 + 0j}
    stretch = [1 / max(np.abs(values).max(initial=0), 0.5) for values in (xs, ys)]
    spots = xs * stretch[0] * (WIDTH - NODE - 40) / 2 + 1j * ys * stretch[1] * (HEIGHT - NODE - 24) / 2
    return dict(zip(nodes, spots.tolist(), strict=True))


def _columns(influence: InfluenceGraph) -> dict[int, complex]:
    """The bundle's items in a row, each with its neighbours above and below."""
    count = len(influence.focus)
    places = {
        item: complex((at - (count - 1) / 2) * WIDTH / max(count, 3))
        for at, item in enumerate(influence.focus)
    }
    for item in influence.focus:
        new = [other for other in influence.graph[item] if other not in places]
        for other, side in zip(new, (1j, -1j), strict=False):
            places[other] = places[item] + side * (HEIGHT - NODE - 8) / 2
    return places


def _curve(start: complex, end: complex) -> Points:
    """A quadratic curve that bows to its right, cut short of both photos."""
    control = (start + end) / 2 - 2j * BOW * (end - start) / abs(end - start)
    t = np.linspace(0, 1, 240)
    points = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    clear = _overlap(points[:, None], np.array([start, end]), (NODE / 2 + 5) * (1 + 1j)) == 0
    visible: Points = points[clear]
    return visible[np.linspace(0, len(visible) - 1, 41).round().astype(int)]


def _overlap(spots: Points, others: Points, reach: complex) -> NDArray[np.int64]:
    """For each spot [n, 1], how many of the others lie within reach of it on both axes."""
    gaps = spots - others
    counts: NDArray[np.int64] = ((np.abs(gaps.real) < reach.real) & (np.abs(gaps.imag) < reach.imag)).sum(1)
    return counts
