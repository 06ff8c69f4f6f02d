"""Tables whose cells can hold a photo, a shade or a bar, and can be clicked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from explorer.app.shelves import Card, Click, describe, draw
from explorer.data.dataset import Dataset

THUMBNAIL_PIXELS = 130


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    """In small type, under the text."""
    shade: float | None = None
    """From -1, purple, to 1, green."""
    bar: tuple[float, float] | None = None
    """From where to where, as shares of the cell's width. One that runs backwards is hatched."""
    dot: float | None = None
    """With it, the bar is an interval."""
    look: Literal["", "strong", "faint", "words"] = ""
    card: Card | None = None
    click: Click | None = None
    tip: str = ""


Grid = Sequence[Sequence[Cell]]
"""The first row and the first column are the headings."""


def describe_grid(dataset: Dataset, rows: Grid) -> list[list[dict[str, Any]]]:
    def content(cell: Cell) -> dict[str, Any]:
        card = cell.card and describe(dataset, cell.card, THUMBNAIL_PIXELS)
        filled = vars(cell) | {"card": card, "click": cell.click and vars(cell.click)}
        return {key: value for key, value in filled.items() if value not in (None, "")}

    return [list(map(content, row)) for row in rows]


def grid(dataset: Dataset, rows: Grid, key: str, on_click: Callable[[Click], None] | None = None) -> None:
    draw("grids", [describe_grid(dataset, rows)], key, on_click)
