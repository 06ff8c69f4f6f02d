"""Learning curves and sensitivity, on screen."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from explorer.figures.theme import GRID, SERIES, bare_layout, plain
from explorer.insight.comparison import Entry
from explorer.insight.variants import Point

DASHES = ("solid", "dash", "dot", "dashdot")


def curves_figure(entries: Sequence[Entry], field: str, title: str) -> go.Figure:
    """A line for each run's history of `field`, with a dot on the epoch that was kept."""
    traces = []
    for entry, colour, dash in zip(entries, cycle(SERIES), cycle(DASHES)):
        for run in entry.runs:
            record = run.record
            epochs = [epoch["epoch"] for epoch in record.history]
            values = [epoch[field] for epoch in record.history]
            common = {"name": plain(entry.title, 30, 1), "legendgroup": entry.name, "type": "scatter"}
            traces += [
                common
                | {
                    "x": epochs,
                    "y": values,
                    "mode": "lines",
                    "line": {"color": colour, "dash": dash, "width": 2},
                    "showlegend": run is entry.runs[0],
                    "hovertemplate": f"{plain(run.title)}<br>Epoch %{{x}}: %{{y:.4f}}<extra></extra>",
                },
                common
                | {
                    "x": [record.best_epoch],
                    "y": [values[record.best_epoch - 1]],
                    "marker": {"color": colour, "size": 9},
                    "showlegend": False,
                    "hoverinfo": "skip",
                },
            ]
    legend = {"showlegend": True, "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}}
    return go.Figure(traces, _axes("Epoch", title) | legend)


def sensitivity_figure(points: Sequence[Point], setting: str, measure: str) -> go.Figure:
    """The values stand evenly apart, in order, and the marked one is filled."""
    found = [point.estimate for point in points]
    trace = go.Scatter(
        x=[point.label for point in points],
        y=[one.mean for one in found],
        error_y={
            "array": [one.high - one.mean for one in found],
            "arrayminus": [one.mean - one.low for one in found],
            "thickness": 1,
        },
        line={"color": SERIES[0], "width": 2},
        marker={"size": 12, "symbol": ["circle" if point.marked else "circle-open" for point in points]},
        hovertemplate=f"{setting} %{{x}}: %{{y:.3f}}<extra></extra>",
    )
    return go.Figure([trace], _axes(setting, f"Test {measure}")).update_xaxes(type="category")


def _axes(across: str, up: str) -> dict[str, Any]:
    return bare_layout(320) | {
        "margin": {"l": 60, "r": 10, "t": 10, "b": 44},
        "xaxis": {"title": across, "showgrid": False, "zeroline": False},
        "yaxis": {"title": up, "gridcolor": GRID, "zeroline": False},
    }
