"""An influence graph as shapes, which the screen and the page both draw."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from explorer.figures.graph_layout import SCREEN, Canvas, Points, overlap, place_nodes, route_arrows
from explorer.insight.influence import STRONG_WEIGHT
from explorer.insight.influence_graph import InfluenceGraph


@dataclass(frozen=True)
class Node:
    item: int
    place: complex
    anchor: bool
    framed: bool
    hidden: bool


@dataclass(frozen=True)
class DrawnArrow:
    sender: int
    receiver: int
    weight: float
    lift: float
    width: float
    shaft: Points
    head: Points
    """Its tip first."""
    label: complex

    @property
    def strong(self) -> bool:
        return self.weight >= STRONG_WEIGHT


@dataclass(frozen=True)
class Drawing:
    canvas: Canvas
    nodes: list[Node]
    arrows: list[DrawnArrow]

    @property
    def top(self) -> float:
        return max(node.place.imag for node in self.nodes) + self.canvas.node / 2 + self.canvas.bow

    @property
    def bottom(self) -> float:
        return min(node.place.imag for node in self.nodes) - self.canvas.node / 2 - self.canvas.bow

    @property
    def is_tidy(self) -> bool:
        """Whether no label covers another, a photo or an arrowhead, and no arrow runs under a photo."""
        if not self.arrows:
            return True
        label, tile = self.canvas.label + 4, self.canvas.node * (1 + 1j)
        places = np.array([node.place for node in self.nodes])
        labels = np.array([arrow.label for arrow in self.arrows])
        tips = np.array([arrow.head[:3].mean() for arrow in self.arrows])
        shafts = np.concatenate([arrow.shaft for arrow in self.arrows])
        return not (
            (overlap(labels[:, None], labels, label) > 1).any()
            or overlap(labels[:, None], places, (label + tile) / 2).any()
            or overlap(labels[:, None], tips, label / 2).any()
            or overlap(shafts[:, None], places, tile / 2).any()
        )


def weight_text(weight: float) -> str:
    """Two decimals, but never one that seems to be zero or to be across the line between solid and dashed."""
    if weight < 0.001:
        return "<0.001"
    if weight < 0.0095:
        return f"{weight:.3f}"
    return f"{min(weight, STRONG_WEIGHT - 0.01) if weight < STRONG_WEIGHT else weight:.2f}"


def lift_text(lift: float) -> str:
    return f"×{lift:.0f}" if lift >= 10 else f"×{lift:.1f}" if lift >= 2 else f"×{lift:.2f}"


def draw_graph(influence: InfluenceGraph, hidden: Collection[int], canvas: Canvas = SCREEN) -> Drawing:
    graph, places = influence.graph, place_nodes(influence, canvas)
    heaviest = max((graph.edges[arrow]["weight"] for arrow in graph.edges), default=0) or 1
    arrows = []
    for (sender, receiver), route in route_arrows(influence, places, canvas).items():
        weight, lift = graph[sender][receiver]["weight"], graph[sender][receiver]["lift"]
        width = float(
            np.clip(2.2 * np.sqrt(lift if influence.measure == "lift" else weight / heaviest * 4), 0.9, 6)
        )
        length, tip = 10 + 1.5 * width, route.points[-1]
        shaft = route.points[(np.abs(route.points - tip) > 0.8 * length) | (route.points == route.points[0])]
        back = length * (shaft[-1] - tip) / abs(shaft[-1] - tip)
        head = np.array([tip, tip + back * (1 + 0.45j), tip + back * (1 - 0.45j), tip])
        arrows.append(DrawnArrow(sender, receiver, weight, lift, width, shaft, head, route.label))
    nodes = []
    for item, place in places.items():
        anchors = influence.anchor is not None and influence.anchor.item == item
        framed = anchors or (influence.kind != "bundle" and item in influence.focus)
        nodes.append(Node(item, place, anchors, framed, item in hidden))
    return Drawing(canvas, nodes, arrows)
