"""An item inside a Plotly figure: its photo in a frame, or a card with its title."""

from typing import Any

from explorer.figures.theme import FRAME, INK, MUTED, PAPER, plain
from explorer.insight.labels import ItemLabel


def add_tile(
    layout: dict[str, Any], label: ItemLabel, centre: complex, size: float, frame: str = FRAME, tag: str = ""
) -> None:
    """Add a square tile, with a tag in its corner. Both axes should count about one unit a pixel."""
    x, y, half = centre.real, centre.imag, size / 2
    on_axes = {"xref": "x", "yref": "y"}
    box = {"type": "rect", "x0": x - half, "x1": x + half, "y0": y - half, "y1": y + half, **on_axes}
    line = {"color": frame, "width": 1 if frame == FRAME else 3}
    layout.setdefault("shapes", []).append(
        {**box, "fillcolor": PAPER, "line": line, "layer": "below", "opacity": 1}
    )
    if label.image:
        place = {
            "x": x,
            "y": y,
            "sizex": size - 4,
            "sizey": size - 4,
            "xanchor": "center",
            "yanchor": "middle",
        }
        layout.setdefault("images", []).append({"source": label.image, **place, **on_axes})
    else:
        text = plain(label.title, width=int(size / 6.4), lines=int(size / 16))
        font = {"size": 15 if label.title == label.id and len(label.id) < 10 else 11, "color": INK}
        layout.setdefault("annotations", []).append(
            {"x": x, "y": y, "text": text, "font": font, "showarrow": False}
        )
    if tag:
        look = {"bgcolor": MUTED if frame == FRAME else frame, "font": {"size": 11, "color": "white"}}
        corner = {"x": x - half, "y": y + half, "xanchor": "left", "yanchor": "middle"}
        layout.setdefault("annotations", []).append({**corner, **look, "text": tag, "showarrow": False})


def hover_text(label: ItemLabel) -> str:
    return f"<b>{plain(label.title)}</b><br>" + plain(
        " · ".join(filter(None, [label.category, f"id {label.id}"]))
    )
