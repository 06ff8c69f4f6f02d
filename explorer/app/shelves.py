"""Rows of item photos. One component draws them all, which is far lighter than a widget for each photo."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from explorer.data.dataset import Dataset
from explorer.insight.labels import item_label

HERE = Path(__file__).parent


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
class Shelf:
    title: str
    cards: list[Card]
    badge: str = ""
    lit: bool = False
    """Whether the badge stands out."""
    notes: list[str] = field(default_factory=list)
    empty: str = ""
    """Shown when there are no cards."""


def describe(dataset: Dataset, card: Card) -> dict[str, Any]:
    return asdict(card) | asdict(item_label(dataset, card.item))


def draw(view: str, content: Any, key: str, on_click: Callable[[str, int], None]) -> None:
    """Mount one of the views of shelves.js. `on_click` gets a card's action and item."""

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
    css, js = ((HERE / f"shelves.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))
    return st.components.v2.component("shelves", html='<div id="view"></div>', css=css, js=js)
