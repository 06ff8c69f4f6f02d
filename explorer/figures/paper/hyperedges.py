"""Hyperedge galleries for print, with a bundle's memberships beside them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.sparse import Floats
from explorer.figures.paper.sheet import GREY, NORMAL, RULE, Box, Sheet, Size
from explorer.figures.paper.showcase import NARROW
from explorer.figures.paper.tiles import (
    GAP,
    GREEN,
    LEAST_SIDE,
    LINE,
    TileShape,
    item_shapes,
    item_tile,
    legend,
    title_under,
)
from explorer.insight.hyperedges import Hyperedge

LABEL_WIDTH, GUTTER, BAR = 112, 14, 30


def hyperedge_sheet(
    dataset: Dataset,
    found: Sequence[Hyperedge],
    bundle: tuple[str, Sequence[int], Floats] | None,
    k: int,
    size: Size,
    titles: bool,
    stamp: str,
) -> Sheet:
    """`bundle` is a name, its seeds and its memberships. A row has k tiles, or as many as fit."""
    shown = [item for one in found for item in one.items[:k].tolist()]
    titles = titles and any(map(dataset.photo, shown))
    columns = 2 if size.zoom > 1 else 1
    width = (Sheet(size).width - GUTTER * (columns - 1)) / columns
    room = width - LABEL_WIDTH * (width >= NARROW)
    for tile in item_shapes(dataset, shown, room, min(k, int(room // (LEAST_SIDE + GAP)))):
        sheet = Sheet(size)
        y = _bundle(sheet, dataset, *bundle[:2], tile) + 2 if bundle else 0.0
        for start in range(0, len(found), columns):
            ends = []
            for at, one in enumerate(found[start : start + columns]):
                share = float(bundle[2][start + at]) if bundle else np.nan
                box = _label(sheet, one, share, Box(at * (width + GUTTER), y, width, tile.height))
                ends += [box.y + box.height, _gallery(sheet, dataset, one, box, tile, k, titles)]
            y = max(ends) + GAP
        if (
            y := legend(sheet, y + 1, {}, f"The figure under a tile is its membership. {stamp}")
        ) <= sheet.room:
            break
    return sheet.finish(y, "Leave out the titles or the bundle, or choose two columns.")


def _gallery(
    sheet: Sheet, dataset: Dataset, one: Hyperedge, row: Box, tile: TileShape, k: int, titles: bool
) -> float:
    for place, item in enumerate(one.items[: min(k, tile.across)].tolist()):
        box = Box(row.x + place * (tile.width + GAP), row.y, tile.width, tile.height)
        item_tile(sheet, dataset, item, box)
        share = f"{one.shares[place]:.0%}"
        sheet.write(share, box.centre.real, box.y + box.height + 1, box.width, colour=GREY, align="center")
        if titles:
            title_under(sheet, dataset, item, replace(box, height=box.height + LINE))
    return row.y + tile.height + LINE + (2 * LINE + 1) * titles


def _bundle(sheet: Sheet, dataset: Dataset, name: str, seeds: Sequence[int], tile: TileShape) -> float:
    wide, step = sheet.width >= NARROW, tile.width + GAP
    shown = seeds[: int((sheet.width - LABEL_WIDTH * wide + GAP) / step + 1e-6)]
    name += f" ({len(shown)} of {len(seeds)} seeds)" * (len(shown) < len(seeds))
    below = sheet.write(
        name, 0, 0, LABEL_WIDTH - GAP if wide else None, NORMAL, lines=3 if wide else 1, bold=True
    )
    top = 0 if wide else below + 2
    for at, item in enumerate(shown):
        item_tile(sheet, dataset, item, Box(LABEL_WIDTH * wide + at * step, top, tile.width, tile.height))
    y = top + tile.height + GAP
    sheet.line(complex(0, y), complex(sheet.width, y), colour=RULE)
    return y + 1


def _label(sheet: Sheet, one: Hyperedge, share: float, row: Box) -> Box:
    """Beside the tiles or, in a narrow column, above them. Returns where they go."""
    facts = f"{len(one.items):,} items, sharpness {one.sharpness:.0%}" if len(one.items) else ""
    facts = "; ".join(filter(None, [one.state.capitalize(), facts]))
    wide = row.width >= NARROW
    limit = LABEL_WIDTH - 2 * GAP if wide else row.width
    y = sheet.write(one.title, row.x, row.y, limit, NORMAL, lines=3 if wide else 1, bold=True)
    below = sheet.write(facts, row.x, y + 0.5, limit if wide else limit - 85, lines=1 + wide, colour=GREY)
    if not np.isnan(share):
        x, y = (row.x, below + 0.5) if wide else (row.x + row.width - 80, y + 0.5)
        sheet.frame(Box(x, y + 1.5, BAR * share, LINE - 3), None, fill=GREEN)
        sheet.frame(Box(x, y + 1.5, BAR, LINE - 3), GREY)
        below = sheet.write(f"bundle {share:.0%}", x + BAR + GAP, y, 47)
    if wide:
        return Box(row.x + LABEL_WIDTH, row.y, row.width - LABEL_WIDTH, max(row.height, below - row.y))
    return Box(row.x, below + 1.5, row.width, row.height)
