"""BunCa's Figure 3 on screen."""

import plotly.graph_objects as go

from explorer.evaluation.statistics import HighInfluenceItems
from explorer.figures.theme import WEAK, bare_layout


def high_influence_figure(items: HighInfluenceItems) -> go.Figure:
    counts = list(items.bundles.values())
    bars = go.Bar(
        x=list(items.bundles),
        y=counts,
        text=[f"{count:,}" for count in counts],
        textposition="outside",
        cliponaxis=False,
        marker_color=WEAK,
        hoverinfo="skip",
    )
    axes = {
        "margin": {"l": 30, "r": 0, "t": 24, "b": 44},
        "xaxis": {
            "type": "category",
            "title": "High-influence items (the later bars cover ranges)",
        },
        "yaxis": {"title": "Bundles", "showticklabels": False, "showgrid": False, "zeroline": False},
    }
    return go.Figure(bars, bare_layout(240) | axes)
