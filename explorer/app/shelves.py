"""Rows of item photos and bundle collages. One component draws them all: far lighter than many widgets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from explorer.data.dataset import Dataset
from explorer.data.sparse import members
from explorer.insight.labels import cover_items, item_label

HERE = Path(__file__).parent
COVER_ITEMS, COVER_PIXELS = 6, 130
VIEW_FILES = ("cards", "collages", "tables", "grids", "why", "shelves")


@dataclass(frozen=True)
class Click:
    """What a click asks for. An action that starts with `open` also scrolls to the top of the page."""

    action: str
    item: int = 0
    """An item's row, or whatever else the action is about."""
    of: str = ""
    """The run that it concerns, if any."""


@dataclass(frozen=True)
class Card:
    item: int
    look: Literal["plain", "hit", "hidden", "faint"] = "plain"
    corner: str = ""
    """A rank or a share, over the photo."""
    detail: str = ""
    """For the tooltip."""
    action: Literal["", "add", "remove", "open"] = ""
    why: bool = False
    """Whether it has a button that asks for an explanation."""
    of: str = ""
    move: int | None = None
    """The places that it rose by."""
    chosen: bool = False


@dataclass(frozen=True)
class Collage:
    """A bundle, shown by a few of its items."""

    bundle: int
    look: Literal["plain", "hit", "hidden", "faint"] = "plain"
    corner: str = ""
    tag: str = ""
    score: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    of: str = ""
    action: str = "open bundle"
    hint: str = "Show its graph"


@dataclass(frozen=True)
class Shelf:
    title: str
    cards: Sequence[Card | Collage]
    badge: str = ""
    lit: bool = False
    """Whether the badge stands out."""
    notes: list[str] = field(default_factory=list)
    empty: str = ""
    """Shown when there are no cards."""
    buttons: dict[str, Click] = field(default_factory=dict)
    why: dict[str, Any] | None = None
    """An explanation to open under the row."""


def describe(dataset: Dataset, card: Card | Collage, pixels: int = 240) -> dict[str, Any]:
    if isinstance(card, Card):
        return vars(card) | vars(item_label(dataset, card.item, pixels))
    cover = cover_items(dataset, card.bundle, COVER_ITEMS).tolist()
    return vars(card) | {
        "item": card.bundle,
        "id": str(dataset.bundle_ids[card.bundle]),
        "size": len(members(dataset.bundle_items, card.bundle)),
        "cover": [vars(item_label(dataset, item, COVER_PIXELS)) for item in cover],
        "parts": list(card.parts.items()),
    }


def describe_buttons(buttons: dict[str, Click]) -> list[dict[str, Any]]:
    return [vars(click) | {"text": text} for text, click in buttons.items()]


def draw(view: str, content: Any, key: str, on_click: Callable[[Click], None] | None = None) -> None:
    """Mount one of the views of views/shelves.js."""

    def clicked() -> None:
        if on_click and (click := st.session_state[key].get("click")):
            on_click(Click(**click))

    component("shelves", '<div id="view"></div>', VIEW_FILES)(
        key=key, data={"view": view, "content": content}, on_click_change=clicked
    )


def shelves(
    dataset: Dataset,
    rows: Sequence[Shelf],
    key: str,
    on_click: Callable[[Click], None],
    view: Literal["shelves", "panels", "wall"] = "shelves",
) -> None:
    """A shelf under another, side by side as panels, or as a wall of photos with its title above."""
    content = [
        vars(shelf)
        | {
            "cards": [describe(dataset, card) for card in shelf.cards],
            "buttons": describe_buttons(shelf.buttons),
        }
        for shelf in rows
    ]
    draw(view, content, key, on_click)


@st.cache_resource(show_spinner=False)
def component(name: str, html: str, files: tuple[str, ...]) -> Callable[..., object]:
    """A component takes one script and one style sheet, so those of views/ are joined."""
    css, js = (
        "\n".join((HERE / "views" / f"{part}.{kind}").read_text(encoding="utf-8") for part in files)
        for kind in ("css", "js")
    )
    return st.components.v2.component(name, html=html, css=css, js=js)
