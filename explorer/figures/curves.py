"""Learning curves on screen."""

from collections.abc import Sequence
from itertools import cycle

import plotly.graph_objects as go

from explorer.figures.theme import GRID, SERIES, bare_layout, plain
from explorer.insight.comparison import Entry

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
    axes = {
        "margin": {"l": 60, "r": 10, "t": 10, "b": 44},
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": {"title": "Epoch", "showgrid": False, "zeroline": False},
        "yaxis": {"title": title, "gridcolor": GRID, "zeroline": False},
    }
    return go.Figure(traces, bare_layout(320) | axes)
