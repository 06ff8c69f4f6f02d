"""An item or a bundle on a sheet: its photos at their true aspect, or else its words."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from explorer.data.dataset import Dataset
from explorer.data.photos import open_photo
from explorer.data.sparse import members
from explorer.figures.paper.fonts import width
from explorer.figures.paper.sheet import (
    BLACK,
    GREY,
    LEADING,
    RULE,
    SMALL,
    WHITE,
    Box,
    Dash,
    Photo,
    Shape,
    Sheet,
)
from explorer.insight.labels import cover_items, item_title

type Look = Literal["plain", "hit", "hidden", "faint", "focus"]

GREEN = "#0a6b3d"
FRAMES: dict[Look, tuple[str, float, Dash]] = {
    "plain": (RULE, 0.4, "solid"),
    "faint": (RULE, 0.4, "solid"),
    "hit": (GREEN, 1.7, "solid"),
    "hidden": (GREEN, 0.9, "dashed"),
    "focus": (BLACK, 1.3, "solid"),
}
LINE = SMALL * LEADING
GAP = 3.0
LEAST_SIDE, LEAST_FOR_WORDS, LARGEST_SIDE = 28, 41, 60
WORDY_WIDTH, WORDY_HEIGHT = 70, 33
LONGEST_SIDE = 1500
"""In pixels: over 1,000 to the inch in any tile on paper."""


class TileShape(NamedTuple):
    width: float
    height: float
    across: int


def tile_shapes(room: float, k: int, least: float, wordy: bool) -> Iterator[TileShape]:
    """Shapes for rows of k tiles in so much room, the best first. Later ones make a figure shorter."""

    def widest(least: float) -> float:
        rows = math.ceil(k / ((room + GAP) // (least + GAP)))
        return (room + GAP) / math.ceil(k / rows) - GAP

    def shape(width: float, height: float) -> TileShape:
        return TileShape(width, height, int((room + GAP) / (width + GAP) + 1e-6))

    if wordy:
        yield shape(min(widest(WORDY_WIDTH), 1.5 * WORDY_WIDTH), WORDY_HEIGHT)
    for side in np.arange(min(LARGEST_SIDE, widest(least)), least - 0.01, -1).tolist():
        yield shape(side, side)


def item_shapes(dataset: Dataset, items: Collection[int], room: float, k: int) -> Iterator[TileShape]:
    """Titles need larger tiles than photos and ids do, and read best in wide ones."""
    titled = sum(not _photo(dataset.photo(item)) and len(item_title(dataset, item)) > 6 for item in items)
    return tile_shapes(room, k, LEAST_FOR_WORDS if titled else LEAST_SIDE, titled > len(items) / 2)


def item_tile(
    sheet: Sheet, dataset: Dataset, item: int, box: Box, look: Look = "plain", corner: str = ""
) -> None:
    _tile(sheet, [_photo(dataset.photo(item))], item_title(dataset, item), box, look, corner, f"item-{item}")


def bundle_tile(
    sheet: Sheet, dataset: Dataset, bundle: int, box: Box, look: Look = "plain", corner: str = ""
) -> None:
    cover = cover_items(dataset, bundle, 4).tolist()
    size = len(members(dataset.bundle_items, bundle))
    words = (
        ", ".join(filter(None, (dataset.titles[item] for item in cover)))
        or f"{dataset.bundle_ids[bundle]} ({size})"
    )
    _tile(
        sheet, [_photo(dataset.photo(item)) for item in cover], words, box, look, corner, f"bundle-{bundle}"
    )


def title_under(sheet: Sheet, dataset: Dataset, item: int, box: Box) -> None:
    """In two lines at most. An item with no photo already shows its title."""
    if _photo(dataset.photo(item)):
        sheet.write(
            item_title(dataset, item),
            box.centre.real,
            box.y + box.height + 1.5,
            box.width + 1,
            lines=2,
            align="center",
        )


def _tile(
    sheet: Sheet,
    photos: Sequence[Image.Image | None],
    words: str,
    box: Box,
    look: Look,
    corner: str,
    name: str,
) -> None:
    sheet.frame(box, None, fill=WHITE)
    if found := [photo for photo in photos if photo]:
        across = math.ceil(math.sqrt(len(found)))
        side, rows = min(box.width, box.height) / across, math.ceil(len(found) / across)
        for at, photo in enumerate(found):
            centre = box.centre + side * complex(
                at % across - (across - 1) / 2, at // across - (rows - 1) / 2
            )
            scale = side / max(photo.size)
            sheet.marks.append(
                Photo(Box.around(centre, photo.width * scale, photo.height * scale), photo, look == "faint")
            )
    else:
        top = (LINE + 1) * bool(corner or look == "hit")
        lines, middle = max(1, int((box.height - top - 2) / LINE)), box.centre + 0.5j * top
        colour = "#8c9096" if look == "faint" else BLACK
        sheet.write(
            words,
            middle.real,
            middle.imag,
            box.width - 3.5,
            lines=lines,
            colour=colour,
            align="center",
            middle=True,
        )
    if corner:
        sheet.frame(Box(box.x, box.y, width(corner, SMALL) + 3.5, LINE + 1), None, fill=WHITE)
        sheet.write(corner, box.x + 2, box.y + 1, box.width, colour=GREY)
    sheet.frame(box, *FRAMES[look], name=f"{look}-{name}-{len(sheet.marks)}")
    if look == "hit":
        _tick(sheet, complex(box.x + box.width - 3.5, box.y + 3.5))


def _tick(sheet: Sheet, centre: complex) -> None:
    sheet.marks.append(
        Shape((centre + 4 * np.exp(2j * np.pi * np.arange(24) / 24)).tolist(), fill=GREEN, closed=True)
    )
    sheet.line(centre - 2, centre + complex(-0.6, 1.5), centre + complex(2, -1.6), colour=WHITE, width=1)


def legend(sheet: Sheet, y: float, keys: dict[Look, str], note: str) -> float:
    """A small frame for each key, then the note, in lines as they fit. Returns the y below it."""
    x = 0.0
    for look, text in keys.items():
        if x + 14 + width(text, SMALL) > sheet.width:
            x, y = 0, y + LINE + 4
        sheet.frame(Box(x + 1, y, LINE, LINE), *FRAMES[look])
        if look == "hit":
            _tick(sheet, complex(x + 1 + LINE / 2, y + LINE / 2))
        sheet.write(text, x + 12, y)
        x += 22 + width(text, SMALL)
    if x and x + width(note, SMALL) > sheet.width:
        x, y = 0, y + LINE + 4
    return sheet.write(note, x, y, lines=4, colour=GREY) + 1


@lru_cache(maxsize=200)
def _photo(path: Path | None) -> Image.Image | None:
    photo = open_photo(path, LONGEST_SIDE) if path else None
    if photo:
        photo.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return photo
