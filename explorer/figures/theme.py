"""Colours and text for every figure. Each colour reads on a light and on a dark page."""

import html
import textwrap
from typing import Any

STRONG = "#c4512a"
WEAK = "#4876a8"
ACCENT = "#0f8a79"
FRAME = "#b9b3a8"
MUTED = "#6b6f76"
PAPER = "#f6f5ee"
INK = "#22252a"
SERIES = (
    "#0f8a79",
    "#d9622b",
    "#4f83cc",
    "#b45fb0",
    "#b8960c",
    "#d6456b",
    "#6aa332",
    "#7d6bdb",
    "#2aa7c9",
    "#a1704c",
)
GRID = "rgba(136,136,136,0.2)"


def plain(text: str, width: int = 48, lines: int = 4) -> str:
    """Users' text, wrapped, in a form that Plotly reads as neither markup nor maths nor a template."""
    wrapped = textwrap.wrap(text, width, max_lines=lines, placeholder="…")
    return "<br>".join(
        html.escape(line, quote=False).replace("$", "&#36;").replace("%", "&#37;") for line in wrapped
    )


def signed(value: float, plus: bool = False) -> str:
    return f"{value:{'+' * plus}z,.3f}".replace("-", "\N{MINUS SIGN}")


def bare_layout(height: int) -> dict[str, Any]:
    return {
        "template": "none",
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "white", "font": {"color": INK}, "bordercolor": FRAME},
    }
