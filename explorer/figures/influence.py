"""BunCa's Figure 6 on screen: photos as nodes, and an arrow each way with its weight and lift."""

from collections.abc import Collection, Mapping
from typing import Any

import plotly.graph_objects as go

from explorer.figures.graph_drawing import DrawnArrow, draw_graph, lift_text, weight_text
from explorer.figures.graph_layout import SCREEN
from explorer.figures.theme import ACCENT, FRAME, STRONG, WEAK, bare_layout, plain
from explorer.figures.tiles import add_tile, hover_text
from explorer.insight.influence_graph import InfluenceGraph
from explorer.insight.labels import ItemLabel


def influence_figure(
    influence: InfluenceGraph, labels: Mapping[int, ItemLabel], hidden: Collection[int] = ()
) -> go.Figure:
    """The last trace is an unseen marker on each photo, with the item's row as its custom data."""
    drawing, nodes = draw_graph(influence, hidden), influence.graph.nodes
    layout: dict[str, Any] = bare_layout(round(drawing.top - drawing.bottom)) | {
        "xaxis": {"visible": False, "range": [-SCREEN.width / 2, SCREEN.width / 2], "constrain": "domain"},
        "yaxis": {
            "visible": False,
            "range": [drawing.bottom, drawing.top],
            "constrain": "domain",
            "scaleanchor": "x",
        },
        "annotations": [],
    }
    traces = []
    for arrow in drawing.arrows:
        colour = STRONG if arrow.strong else WEAK
        traces += _arrow(arrow, colour)
        story = (
            f"From <b>{plain(labels[arrow.sender].title)}</b><br>"
            f"to <b>{plain(labels[arrow.receiver].title)}</b><br>"
            f"Weight {arrow.weight:.3f}, among the receiver's {nodes[arrow.receiver]['degree']:,} "
            "neighbours<br>"
            f"Lift {arrow.lift:.2f}"
        )
        layout["annotations"].append(_label(arrow, colour, story))
    for node in drawing.nodes:
        tag = " · ".join(["Anchor"] * node.anchor + ["Hidden"] * node.hidden)
        add_tile(layout, labels[node.item], node.place, SCREEN.node, ACCENT if node.framed else FRAME, tag)
    items = [node.item for node in drawing.nodes]
    traces.append(
        {
            "x": [node.place.real for node in drawing.nodes],
            "y": [node.place.imag for node in drawing.nodes],
            "mode": "markers",
            "marker": {"size": SCREEN.node * 0.8, "symbol": "square", "color": "rgba(0,0,0,0)"},
            "customdata": items,
            "hovertext": [
                f"{hover_text(labels[item])}<br>{nodes[item]['degree']:,} neighbours" for item in items
            ],
            "hoverinfo": "text",
        }
    )
    return go.Figure(traces, layout)


def _arrow(arrow: DrawnArrow, colour: str) -> list[dict[str, Any]]:
    line = {"color": colour, "width": arrow.width, "dash": "solid" if arrow.strong else "dashdot"}
    return [
        {
            "x": points.real.round(1).tolist(),
            "y": points.imag.round(1).tolist(),
            "mode": "lines",
            "hoverinfo": "skip",
            **style,
        }
        for points, style in (
            (arrow.shaft, {"line": line}),
            (arrow.head, {"line": {"width": 0}, "fill": "toself", "fillcolor": colour}),
        )
    ]


def _label(arrow: DrawnArrow, colour: str, story: str) -> dict[str, Any]:
    return {
        "x": arrow.label.real,
        "y": arrow.label.imag,
        "text": f"<b>{plain(weight_text(arrow.weight))}</b> {lift_text(arrow.lift)}",
        "hovertext": story,
        "showarrow": False,
        "bgcolor": colour,
        "borderpad": 2,
        "font": {"size": 12, "color": "white"},
    }
