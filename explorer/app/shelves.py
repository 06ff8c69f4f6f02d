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
# A component takes one script and one style sheet, so these are joined.
VIEW_FILES = ("cards", "collages", "tables", "shelves")


@dataclass(frozen=True)
class Card:
    item: int
    look: Literal["plain", "hit", "hidden", "faint"] = "plain"
    corner: str = ""
    """A rank or a share, over the photo."""
    detail: str = ""
    """For the tooltip."""
    action: Literal["", "add", "remove", "open"] = ""


@dataclass(frozen=True)
class Collage:
    """A bundle, shown by a few of its items. A click opens its graph."""

    bundle: int
    look: Literal["plain", "hit", "hidden", "faint"] = "plain"
    corner: str = ""
    tag: str = ""
    score: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    action: str = "open bundle"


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


def describe(dataset: Dataset, card: Card | Collage) -> dict[str, Any]:
    if isinstance(card, Card):
        return vars(card) | vars(item_label(dataset, card.item))
    cover = cover_items(dataset, card.bundle, COVER_ITEMS).tolist()
    return vars(card) | {
        "item": card.bundle,
        "id": str(dataset.bundle_ids[card.bundle]),
        "size": len(members(dataset.bundle_items, card.bundle)),
        "cover": [vars(item_label(dataset, item, COVER_PIXELS)) for item in cover],
        "parts": list(card.parts.items()),
    }


def draw(view: str, content: Any, key: str, on_click: Callable[[str, int], None]) -> None:
    """Mount one of the views of views/shelves.js. `on_click` gets a card's action, and its item or bundle."""

    def clicked() -> None:
        if click := st.session_state[key].get("click"):
            on_click(click["action"], int(click["item"]))

    _component()(key=key, data={"view": view, "content": content}, on_click_change=clicked)


def shelves(
    dataset: Dataset,
    rows: Sequence[Shelf],
    key: str,
    on_click: Callable[[str, int], None],
    side_by_side: bool = False,
) -> None:
    content = [vars(shelf) | {"cards": [describe(dataset, card) for card in shelf.cards]} for shelf in rows]
    draw("panels" if side_by_side else "shelves", content, key, on_click)


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    css, js = (
        "\n".join((HERE / "views" / f"{part}.{kind}").read_text(encoding="utf-8") for part in VIEW_FILES)
        for kind in ("css", "js")
    )
    return st.components.v2.component("shelves", html='<div id="view"></div>', css=css, js=js)
