"""RaMen's Figure 4 for print."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from explorer.data.dataset import Dataset, Task
from explorer.figures.paper.fonts import printable
from explorer.figures.paper.fonts import width as text_width
from explorer.figures.paper.sheet import GREY, LARGE, NORMAL, RULE, Box, Sheet, Size
from explorer.figures.paper.tiles import (
    GAP,
    LEAST_FOR_WORDS,
    LINE,
    Look,
    TileShape,
    bundle_tile,
    item_shapes,
    item_tile,
    legend,
    tile_shapes,
    title_under,
)
from explorer.insight.showcase import ROLES, Panel

LABEL_WIDTH, NARROW, GUTTER = 54, 300, 14
MOST_GIVEN = 12
SIDE_BY_SIDE = 5
"""The largest K at which two cases share the page's width."""
BUNDLE_TILES = "A bundle shows up to four of its items, or else its id and (size). "

Tile = tuple[int, Look, str]
"""An item or a bundle, its frame, and what its corner says."""


@dataclass(frozen=True)
class Rows:
    """Draws labelled rows of tiles in a column of the sheet."""

    sheet: Sheet
    dataset: Dataset
    task: Task
    left: float
    width: float
    tile: TileShape
    titles: bool
    above: bool
    """Whether labels go above their rows, and not beside them."""

    def cut(self, rows: Sequence[int]) -> Sequence[int]:
        """All of them, or else whole lines."""
        return (
            rows
            if len(rows) <= MOST_GIVEN
            else rows[: MOST_GIVEN - MOST_GIVEN % min(MOST_GIVEN, self.tile.across)]
        )

    def cut_note(self, rows: Sequence[int]) -> str:
        return f"{len(self.cut(rows))} of {len(rows)} shown" * (len(rows) > MOST_GIVEN)

    def draw(self, y: float, title: str, note: str, tiles: Sequence[Tile], skip: int = 0) -> float:
        """`skip` starts the row so many tiles in, after its label. Returns the y below it."""
        sheet, step = self.sheet, self.tile.width + GAP
        if self.above:
            left = self.left + skip * step
            sheet.write(
                note,
                self.left + min(self.width, self.tile.across * step - GAP),
                y + 1,
                60,
                colour=GREY,
                align="right",
            )
            y = (
                sheet.write(title, left, y, self.width - skip * step - 56 * bool(note), NORMAL, 2, bold=True)
                + 2
            )
        else:
            left = self.left + LABEL_WIDTH + skip * step
            room = min(self.tile.width, LABEL_WIDTH) if skip else LABEL_WIDTH - GAP
            lines = max(1, int(self.tile.height / (NORMAL * 1.22)) - bool(note))
            x = left - GAP if skip else self.left
            below = sheet.write(
                title, x, y + 1, room, NORMAL, lines, bold=True, align="right" if skip else "left"
            )
            sheet.write(note, self.left, below + 1, room, lines=2, colour=GREY)
        down = self.tile.height + GAP + (2 * LINE + 1) * self.titles
        for at, (row, look, corner) in enumerate(tiles):
            box = Box(
                left + at % self.tile.across * step,
                y + at // self.tile.across * down,
                self.tile.width,
                self.tile.height,
            )
            (item_tile if self.task == "completion" else bundle_tile)(
                sheet, self.dataset, row, box, look, corner
            )
            if self.titles:
                title_under(sheet, self.dataset, row, box)
        return y + max(1, math.ceil(len(tiles) / self.tile.across)) * down


def showcase_sheet(
    dataset: Dataset, task: Task, panels: Sequence[Panel], k: int, size: Size, titles: bool, stamp: str
) -> Sheet:
    """The tiles are as large as the page allows. Short rows let two cases stand side by side."""
    rows = {row for panel in panels for row in _shown(panel)}
    titles = titles and task == "completion" and any(map(dataset.photo, rows))
    columns = 2 if k <= SIDE_BY_SIDE and len(panels) > 1 and size.width > 2 * 240 else 1
    width = (Sheet(size).width - GUTTER * (columns - 1)) / columns
    above = width < NARROW or not all(_fits_beside(run.title) for run in panels[0].rows)
    room = width - LABEL_WIDTH * (not above)
    for tile in _shapes(dataset, task, rows, room, k):
        sheet, y = Sheet(size), 0.0
        for start in range(0, len(panels), columns):
            y = 5 + max(
                _panel(
                    Rows(sheet, dataset, task, at * (width + GUTTER), width, tile, titles, above), panel, y
                )
                for at, panel in enumerate(panels[start : start + columns])
            )
        if (y := _legend(sheet, panels, y - 1, BUNDLE_TILES * (task != "completion") + stamp)) <= sheet.room:
            break
    return sheet.finish(y, "Show fewer cases or models, or a smaller K.")


def _shapes(dataset: Dataset, task: Task, rows: Collection[int], room: float, k: int) -> Iterator[TileShape]:
    if task == "completion":
        return item_shapes(dataset, rows, room, k)
    return tile_shapes(room, k, LEAST_FOR_WORDS, False)


def _fits_beside(title: str) -> bool:
    words = printable(title).split()
    return len(words) <= 2 and all(text_width(word, NORMAL, bold=True) <= LABEL_WIDTH - GAP for word in words)


def _shown(panel: Panel) -> list[int]:
    suggested = (pick.item for picks in panel.rows.values() for pick in picks)
    return [*panel.given[:MOST_GIVEN], *panel.answers[:MOST_GIVEN], *suggested]


def _panel(rows: Rows, panel: Panel, y: float) -> float:
    sheet, (given_role, answer_role) = rows.sheet, ROLES[rows.task]
    y = sheet.write(f"{panel.letter} {panel.name}", rows.left, y, rows.width, LARGE, lines=2, bold=True) + 1
    sheet.line(complex(rows.left, y), complex(rows.left + rows.width, y), colour=RULE)
    found = {pick.item for picks in panel.rows.values() for pick in picks}
    answers = (
        sorted(panel.answers, key=lambda row: row not in found)
        if len(panel.answers) > MOST_GIVEN
        else panel.answers
    )
    given: list[Tile] = [(row, "plain", "+" * (row in panel.added)) for row in rows.cut(panel.given)]
    hidden: list[Tile] = [(row, "hidden", "") for row in rows.cut(answers)]
    top, y = y + GAP, rows.draw(y + GAP, given_role, rows.cut_note(panel.given), given)
    if hidden:
        # Beside the partial bundle if there is room, with space between for the label.
        narrow = rows.above
        skip = max(len(given), 2) if narrow else len(given) + math.ceil(34 / rows.tile.width)
        beside = skip + max(len(hidden), 2 * narrow) <= rows.tile.across and len(answers) <= MOST_GIVEN
        y = rows.draw(top if beside else y, answer_role, rows.cut_note(answers), hidden, skip * beside)
    for run, picks in panel.rows.items():
        tiles: list[Tile] = [
            (
                pick.item,
                "hit" if pick.item in answers else "faint" if pick.by_lot else "plain",
                str(pick.rank),
            )
            for pick in picks
        ]
        y = rows.draw(y, run.title, f"{panel.hits(run)} of {len(answers)} found" * bool(answers), tiles)
    return y


def _legend(sheet: Sheet, panels: Sequence[Panel], y: float, stamp: str) -> float:
    keys: dict[Look, str] = {}
    if any(panel.answers for panel in panels):
        keys = {"hidden": "Hidden from the models", "hit": "Hit"}
    faded = any(pick.by_lot for panel in panels for picks in panel.rows.values() for pick in picks)
    return legend(
        sheet, y, keys, "Corner numbers are ranks. " + "Faded: no evidence, drawn by lot. " * faded + stamp
    )


def answer_sheet(
    dataset: Dataset, task: Task, given: Sequence[int], ranked: dict[int, int], title: str, size: Size
) -> Sheet:
    """One run's answer to one query, for a notebook. It is as tall as it needs to be."""
    sheet = Sheet(size)
    titles = task == "completion" and any(map(dataset.photo, ranked))
    room = sheet.width - LABEL_WIDTH
    tile = next(_shapes(dataset, task, ranked, room, 8))
    rows = Rows(sheet, dataset, task, 0, sheet.width, tile, titles, not _fits_beside(title))
    role = ROLES[task][0] if task == "completion" else "Their bundles"
    y = rows.draw(0, role, rows.cut_note(given), [(row, "plain", "") for row in rows.cut(given)])
    sheet.height = rows.draw(y, title, "", [(row, "plain", str(rank)) for row, rank in ranked.items()])
    return sheet
