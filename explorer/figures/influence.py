"""BunCa's Figure 6 on screen: photos as nodes, and an arrow each way with its weight and lift."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.figures.graph_layout import BOW, NODE, WIDTH, Route, place_nodes, route_arrows
from explorer.figures.theme import ACCENT, FRAME, STRONG, WEAK, bare_layout, plain
from explorer.figures.tiles import add_tile, hover_text
from explorer.insight.influence import STRONG_WEIGHT
from explorer.insight.influence_graph import InfluenceGraph
from explorer.insight.labels import ItemLabel


def weight_text(weight: float) -> str:
    """Two decimals, but never one that seems to be zero or to be across the line between solid and dashed."""
    if weight < 0.001:
        return "<0.001"
    if weight < 0.0095:
        return f"{weight:.3f}"
    return f"{min(weight, STRONG_WEIGHT - 0.01) if weight < STRONG_WEIGHT else weight:.2f}"


def lift_text(lift: float) -> str:
    return f"×{lift:.0f}" if lift >= 10 else f"×{lift:.1f}" if lift >= 2 else f"×{lift:.2f}"


def influence_figure(
    influence: InfluenceGraph, labels: Mapping[int, ItemLabel], hidden: Collection[int] = ()
) -> go.Figure:
    """The last trace is an unseen marker on each photo, with the item's row as its custom data."""
    graph, places = influence.graph, place_nodes(influence)
    bottom = min(place.imag for place in places.values()) - NODE / 2 - BOW
    top = max(place.imag for place in places.values()) + NODE / 2 + BOW
    layout: dict[str, Any] = bare_layout(round(top - bottom)) | {
        "xaxis": {"visible": False, "range": [-WIDTH / 2, WIDTH / 2], "constrain": "domain"},
        "yaxis": {
            "visible": False,
            "range": [bottom, top],
            "constrain": "domain",
            "scaleanchor": "x",
        },
        "annotations": [],
    }
    traces = []
    heaviest = max((graph.edges[arrow]["weight"] for arrow in graph.edges), default=0) or 1
    for (sender, receiver), route in route_arrows(influence, places).items():
        weight, lift = graph[sender][receiver]["weight"], graph[sender][receiver]["lift"]
        colour = STRONG if weight >= STRONG_WEIGHT else WEAK
        traces += _arrow(
            route, weight, lift if influence.measure == "lift" else weight / heaviest * 4, colour
        )
        story = (
            f"From <b>{plain(labels[sender].title)}</b><br>to <b>{plain(labels[receiver].title)}</b><br>"
            f"Weight {weight:.3f}, among the receiver's {graph.nodes[receiver]['degree']:,} neighbours<br>"
            f"Lift {lift:.2f}"
        )
        layout["annotations"].append(
            _label(route, f"<b>{plain(weight_text(weight))}</b> {lift_text(lift)}", colour, story)
        )
    for item, place in places.items():
        anchors = influence.anchor is not None and influence.anchor.item == item
        framed = anchors or (influence.kind != "bundle" and item in influence.focus)
        tag = " · ".join(["Anchor"] * anchors + ["Hidden"] * (item in hidden))
        add_tile(layout, labels[item], place, NODE, ACCENT if framed else FRAME, tag)
    traces.append(
        {
            "x": [place.real for place in places.values()],
            "y": [place.imag for place in places.values()],
            "mode": "markers",
            "marker": {"size": NODE * 0.8, "symbol": "square", "color": "rgba(0,0,0,0)"},
            "customdata": list(places),
            "hovertext": [
                f"{hover_text(labels[item])}<br>{graph.nodes[item]['degree']:,} neighbours" for item in places
            ],
            "hoverinfo": "text",
        }
    )
    return go.Figure(traces, layout)


def _arrow(route: Route, weight: float, emphasis: float, colour: str) -> list[dict[str, Any]]:
    width = float(np.clip(2.2 * np.sqrt(emphasis), 0.9, 6))
    head = 10 + 1.5 * width
    tip = route.points[-1]
    shaft = route.points[np.abs(route.points - tip) > 0.8 * head]
    back = head * (shaft[-1] - tip) / abs(shaft[-1] - tip)
    corners = np.array([tip, tip + back * (1 + 0.45j), tip + back * (1 - 0.45j), tip])
    line = {"color": colour, "width": width, "dash": "solid" if weight >= STRONG_WEIGHT else "dashdot"}
    return [
        {
            "x": points.real.round(1).tolist(),
            "y": points.imag.round(1).tolist(),
            "mode": "lines",
            "hoverinfo": "skip",
            **style,
        }
        for points, style in (
            (shaft, {"line": line}),
            (corners, {"line": {"width": 0}, "fill": "toself", "fillcolor": colour}),
        )
    ]


def _label(route: Route, text: str, colour: str, story: str) -> dict[str, Any]:
    return {
        "x": route.label.real,
        "y": route.label.imag,
        "text": text,
        "hovertext": story,
        "showarrow": False,
        "bgcolor": colour,
        "borderpad": 2,
        "font": {"size": 12, "color": "white"},
    }
