"""RaMen's Figure 4 for print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.data.dataset import Dataset, Task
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

LABEL_WIDTH, NARROW, GUTTER = 50, 300, 14
MOST_GIVEN = 12

Tile = tuple[int, Look, str]
"""An item or a bundle, its frame, and what its corner says."""


@dataclass(frozen=True)
class Rows:
    """Draws labelled rows of tiles in a column of the sheet. In a narrow one, a label goes above its row."""

    sheet: Sheet
    dataset: Dataset
    task: Task
    left: float
    width: float
    tile: TileShape
    titles: bool

    def draw(self, y: float, title: str, note: str, tiles: Sequence[Tile], skip: int = 0) -> float:
        """`skip` starts the row so many tiles in, after its label. Returns the y below it."""
        sheet, step = self.sheet, self.tile.width + GAP
        if self.width < NARROW:
            left = self.left + skip * step
            sheet.write(
                note,
                self.left + min(self.width, self.tile.across * step - GAP),
                y + 1,
                60,
                colour=GREY,
                align="right",
            )
            y = sheet.write(title, left, y, self.width - skip * step - 40 * bool(note), NORMAL, bold=True) + 2
        else:
            left = self.left + LABEL_WIDTH + skip * step
            room = min(self.tile.width, LABEL_WIDTH) if skip else LABEL_WIDTH - GAP
            lines = max(1, int(self.tile.height / (NORMAL * 1.22)) - bool(note))
            x = left - GAP if skip else self.left
            below = sheet.write(
                title, x, y + 1, room, NORMAL, lines, bold=True, align="right" if skip else "left"
            )
            sheet.write(note, self.left, below + 1, room, colour=GREY)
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
    columns = 2 if k <= 5 and len(panels) > 1 and size.width > 2 * 240 else 1
    width = (Sheet(size).width - GUTTER * (columns - 1)) / columns
    room = width - LABEL_WIDTH * (width >= NARROW)
    shapes = (
        item_shapes(dataset, rows, room, k)
        if task == "completion"
        else tile_shapes(room, k, LEAST_FOR_WORDS, False)
    )
    for tile in shapes:
        sheet, y = Sheet(size), 0.0
        for start in range(0, len(panels), columns):
            y = 5 + max(
                _panel(Rows(sheet, dataset, task, at * (width + GUTTER), width, tile, titles), panel, y)
                for at, panel in enumerate(panels[start : start + columns])
            )
        if (y := _legend(sheet, panels, y - 1, stamp)) <= sheet.room:
            break
    return sheet.finish(y, "Show fewer cases or models, or a smaller K.")


def _shown(panel: Panel) -> list[int]:
    suggested = (pick.item for picks in panel.rows.values() for pick in picks)
    return [*panel.given[:MOST_GIVEN], *panel.answers[:MOST_GIVEN], *suggested]


def _panel(rows: Rows, panel: Panel, y: float) -> float:
    sheet, (given_role, answer_role) = rows.sheet, ROLES[rows.task]
    y = sheet.write(panel.name, rows.left, y, rows.width, LARGE, lines=2, bold=True) + 1
    sheet.line(complex(rows.left, y), complex(rows.left + rows.width, y), colour=RULE)
    found = {pick.item for picks in panel.rows.values() for pick in picks}
    answers = (
        sorted(panel.answers, key=lambda row: row not in found)
        if len(panel.answers) > MOST_GIVEN
        else panel.answers
    )
    given: list[Tile] = [(row, "plain", "") for row in panel.given[:MOST_GIVEN]]
    hidden: list[Tile] = [(row, "hidden", "") for row in answers[:MOST_GIVEN]]
    top, y = y + GAP, rows.draw(y + GAP, given_role, _cut(panel.given), given)
    if hidden:
        # Beside the partial bundle if there is room, with space between for the label.
        narrow = rows.width < NARROW
        skip = max(len(given), 2) if narrow else len(given) + math.ceil(34 / rows.tile.width)
        beside = skip + max(len(hidden), 2 * narrow) <= rows.tile.across and len(answers) <= MOST_GIVEN
        y = rows.draw(top if beside else y, answer_role, _cut(answers), hidden, skip * beside)
    for run, picks in panel.rows.items():
        tiles: list[Tile] = [
            (
                pick.item,
                "hit" if pick.item in answers else "faint" if pick.by_lot else "plain",
                str(pick.rank),
            )
            for pick in picks
        ]
        y = rows.draw(y, run.title, f"{panel.hits(run)} of {len(answers)}" * bool(answers), tiles)
    return y


def _cut(rows: Sequence[int]) -> str:
    return f"{MOST_GIVEN} of {len(rows)}" * (len(rows) > MOST_GIVEN)


def _legend(sheet: Sheet, panels: Sequence[Panel], y: float, stamp: str) -> float:
    keys: dict[Look, str] = {}
    if any(panel.answers for panel in panels):
        keys = {"hidden": "Hidden from the models", "hit": "Hit"}
    faded = any(pick.by_lot for panel in panels for picks in panel.rows.values() for pick in picks)
    return legend(
        sheet, y, keys, "Numbers are ranks. " + "Faded: no evidence, drawn by lot. " * faded + stamp
    )


def answer_sheet(
    dataset: Dataset, task: Task, given: Sequence[int], ranked: dict[int, int], title: str, size: Size
) -> Sheet:
    """One run's answer to one query, for a notebook. It is as tall as it needs to be."""
    sheet = Sheet(size)
    titles = task == "completion" and any(map(dataset.photo, ranked))
    room = sheet.width - LABEL_WIDTH
    tile = next(
        item_shapes(dataset, ranked, room, 8)
        if task == "completion"
        else tile_shapes(room, 8, LEAST_FOR_WORDS, False)
    )
    rows = Rows(sheet, dataset, task, 0, sheet.width, tile, titles)
    role = ROLES[task][0] if task == "completion" else "Has"
    y = rows.draw(0, role, _cut(given), [(row, "plain", "") for row in given[:MOST_GIVEN]])
    sheet.height = rows.draw(y, title, "", [(row, "plain", str(rank)) for row, rank in ranked.items()])
    return sheet
