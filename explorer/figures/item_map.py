"""The map of item embeddings on screen."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.data.sparse import Floats, Rows
from explorer.figures.theme import FRAME, INK, MUTED, PAPER, SERIES, bare_layout, plain

Area = tuple[float, float, float, float]
"""Left, bottom, right, top."""

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down")


def map_figure(
    places: Floats,
    groups: Mapping[str, Rows],
    rest: Rows,
    hover: Callable[[int], str],
    starred: Sequence[int],
    area: Area | None,
) -> go.Figure:
    """A trace for each group. Each point carries its item's row as custom data."""
    size = 8 if len(places) < 1500 else 5

    def trace(name: str, rows: Rows, **marker: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": plain(name, 34, 2),
            "x": places[rows, 0],
            "y": places[rows, 1],
            "customdata": rows.tolist(),
            "hovertext": list(map(hover, rows.tolist())),
            "hoverinfo": "text",
            "marker": {"size": size} | marker,
        }

    star = {"symbol": "star", "size": 17, "color": INK, "line": {"color": PAPER, "width": 1.5}}
    traces = [
        trace("All other items", rest, color=FRAME, opacity=0.5) | {"legendrank": 1001},
        *(
            trace(name, rows, color=colour, symbol=symbol, opacity=0.85)
            for (name, rows), colour, symbol in zip(groups.items(), cycle(SERIES), cycle(SYMBOLS))
        ),
        trace("The current bundle", np.array(starred, np.int64), **star) | {"legendrank": 1002},
    ]
    layout = bare_layout(470) | {
        "showlegend": True,
        "legend": {"itemsizing": "constant", "font": {"size": 12}, "y": 0.5},
        "dragmode": "select",
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
    }
    if area:
        corners = dict(zip(("x0", "y0", "x1", "y1"), area, strict=True))
        layout["shapes"] = [{"type": "rect", **corners, "line": {"color": MUTED, "width": 2, "dash": "dash"}}]
    return go.Figure(traces, layout)
