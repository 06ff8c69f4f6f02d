"""A bundle, its items and their hyperedges, on screen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.figures.theme import ACCENT, FRAME, INK, MUTED, PAPER, WEAK, bare_layout, plain
from explorer.figures.tiles import add_tile
from explorer.insight.hyperedges import Hyperedge, Memberships
from explorer.insight.labels import ItemLabel

WIDTH, HEIGHT = 680, 360
BUNDLE_Y, ITEM_Y, HYPEREDGE_Y = 340, 245, 105
LEAST_SHARE = 0.1
MOST_ITEMS, MOST_HYPEREDGES = 10, 7


def diagram_figure(
    name: str,
    labels: Sequence[ItemLabel],
    tags: Sequence[str],
    shares: Memberships,
    hyperedges: Sequence[Hyperedge],
) -> go.Figure:
    """Three tiers. An item with a tag is no seed, and so no part of the bundle's own membership."""
    of_items, of_bundle = np.nan_to_num(shares.items[: len(labels)]), np.nan_to_num(shares.bundle)
    reach = np.maximum(of_items.max(0), of_bundle)
    drawn = np.argsort(-reach, kind="stable")[: np.clip((reach >= LEAST_SHARE).sum(), 1, MOST_HYPEREDGES)]
    item_x = _spread(len(labels), 130)
    # Each hyperedge goes under the middle of its items, so that few lines cross.
    drawn = drawn[np.argsort((item_x @ of_items[:, drawn]) / of_items[:, drawn].sum(0).clip(min=1e-6))]
    edge_x = _spread(len(drawn), 190)
    size = min(96, WIDTH / len(labels) - 8)
    layout: dict[str, Any] = bare_layout(HEIGHT) | {
        "xaxis": {"visible": False, "range": [-WIDTH / 2, WIDTH / 2], "constrain": "domain"},
        "yaxis": {"visible": False, "range": [0, HEIGHT], "constrain": "domain", "scaleanchor": "x"},
        "annotations": [_box(0, BUNDLE_Y + 14, f"<b>{plain(name, lines=1)}</b>", FRAME)],
    }
    traces = []
    for label, tag, x, row in zip(labels, tags, item_x, of_items, strict=True):
        add_tile(layout, label, complex(x, ITEM_Y), size, tag=tag)
        if tag != "Selected":
            line = {"color": MUTED, "width": 1.5, "dash": "dot" if tag else "solid"}
            traces.append(_link(complex(0, BUNDLE_Y - 12), complex(x, ITEM_Y + size / 2), line, ""))
        for number, end in zip(drawn, edge_x, strict=True):
            if (share := float(row[number])) >= LEAST_SHARE:
                line = {
                    "color": WEAK if tag else ACCENT,
                    "width": 7 * share,
                    "dash": "dot" if tag else "solid",
                }
                story = f"{plain(label.title)}<br>{share:.0%} in {hyperedges[number].label}"
                traces.append(_link(complex(x, ITEM_Y - size / 2), complex(end, HYPEREDGE_Y), line, story))
    letters = int(min(190, WIDTH / len(drawn)) / 7.2)
    for number, x in zip(drawn, edge_x, strict=True):
        one, share = hyperedges[number], of_bundle[number]
        names = [plain(trait.name, letters, 1) for trait in one.traits]
        text = "<br>".join([f"<b>{one.label}</b>", *names, f"<b>bundle {share:.0%}</b>"])
        layout["annotations"].append(_box(x, HYPEREDGE_Y, text, ACCENT if share >= LEAST_SHARE else FRAME))
    return go.Figure(traces, layout)


def _spread(count: int, widest: float) -> np.ndarray:
    return (np.arange(count) - (count - 1) / 2) * min(widest, WIDTH / count)


def _box(x: float, top: float, text: str, frame: str) -> dict[str, Any]:
    look = {"bgcolor": PAPER, "bordercolor": frame, "borderwidth": 1 if frame == FRAME else 3, "borderpad": 4}
    place = {"x": x, "y": top, "yanchor": "top", "showarrow": False}
    return {**place, **look, "text": text, "font": {"size": 12, "color": INK}}


def _link(start: complex, end: complex, line: dict[str, Any], story: str) -> dict[str, Any]:
    steps = np.linspace(0, 1, 16)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": start.real + (end.real - start.real) * (3 * steps**2 - 2 * steps**3),
        "y": start.imag + (end.imag - start.imag) * steps,
        "line": line,
        "opacity": 0.8,
        "hovertext": story,
        "hoverinfo": "text" if story else "skip",
    }
