"""Leaderboard, ablation and sensitivity charts for print: means with their 95% intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from explorer.figures.paper.fonts import printable, width, wrap
from explorer.figures.paper.sheet import BLACK, GREY, NORMAL, SMALL, WHITE, Box, Sheet, Size
from explorer.figures.paper.tiles import GREEN, LINE
from explorer.figures.theme import signed
from explorer.insight.variants import Point

GRID = "#e2e2e2"
FIGURES = 30


def interval_sheet(
    points: Sequence[Point], axis: str, size: Size, note: str, differences: bool = False
) -> Sheet:
    """A row for each point. Among differences, only the marked ones are filled."""
    sheet = Sheet(size)
    left = min(0.38 * sheet.width, max(width(printable(point.label), NORMAL) for point in points)) + 8
    step = min(26.0 if size.zoom > 1 else 18.0, max(10.0, (sheet.room - 50) / len(points)))
    step = max(step, 8.7 * max(len(wrap(point.label, left - 7.9, NORMAL, 5)) for point in points))
    plot = Box(left, 0, sheet.width - left - FIGURES - 6, step * len(points))
    ticks = _ticks([0, *_reach(points)], 4 if size.width < 300 else 7)
    lowest, highest = min(ticks), max(ticks)

    def across(value: float) -> float:
        return plot.x + plot.width * (value - lowest) / (highest - lowest)

    for tick, text in ticks.items():
        sheet.line(complex(across(tick)), complex(across(tick), plot.height), colour=GRID if tick else GREY)
        sheet.write(text, across(tick), plot.height + 2, 40, colour=GREY, align="center")
    for row, point in enumerate(points):
        y, found = (row + 0.5) * step, point.estimate
        sheet.write(point.label, left - 6, y, left - 7.9, NORMAL, int(step / 8.6), align="right", middle=True)
        if not np.isnan(found.low):
            sheet.line(complex(across(found.low), y), complex(across(found.high), y), width=0.9)
        _dot(sheet, complex(across(found.mean), y), point.marked or not differences, f"point-{row}")
        figure = signed(found.mean, plus=differences)
        sheet.write(figure, sheet.width, y, FIGURES + 4, NORMAL, align="right", middle=True)
    y = sheet.write(
        axis, plot.centre.real, plot.height + LINE + 4, plot.width + 40, NORMAL, 2, align="center"
    )
    return sheet.finish(sheet.write(note, 0, y + 3, lines=5, colour=GREY), "Show fewer runs.")


def curve_sheet(points: Sequence[Point], setting: str, axis: str, size: Size, note: str) -> Sheet:
    """The values stand evenly apart, in order. The marked one, the base run, is filled."""
    sheet = Sheet(size)
    top = sheet.write(axis, 0, 0, size=NORMAL) + 6
    plot = Box(
        26, top, sheet.width - 28, min(0.42 * sheet.width, sheet.room - 75, 230 if size.zoom > 1 else 150)
    )
    ticks = _ticks(_reach(points), 5)
    lowest, highest = min(ticks), max(ticks)

    def spot(at: int, value: float) -> complex:
        return complex(
            plot.x + plot.width * (at + 0.5) / len(points),
            plot.y + plot.height * (highest - value) / (highest - lowest),
        )

    for tick, text in ticks.items():
        y = spot(0, tick).imag
        sheet.line(complex(plot.x, y), complex(plot.x + plot.width, y), colour=GRID)
        sheet.write(text, plot.x - 3, y, 23, colour=GREY, align="right", middle=True)
    sheet.line(*(spot(at, point.estimate.mean) for at, point in enumerate(points)), colour=GREEN, width=0.9)
    bottom = plot.y + plot.height
    for at, point in enumerate(points):
        found = point.estimate
        if not np.isnan(found.low):
            sheet.line(spot(at, found.low), spot(at, found.high), width=0.7)
        _dot(sheet, spot(at, found.mean), point.marked, f"point-{at}")
        sheet.write(
            point.label, spot(at, 0).real, bottom + 3, plot.width / len(points), SMALL, align="center"
        )
    y = sheet.write(setting, plot.centre.real, bottom + LINE + 5, plot.width, NORMAL, align="center")
    return sheet.finish(sheet.write(note, 0, y + 3, lines=5, colour=GREY), "Choose a wider size.")


def _reach(points: Sequence[Point]) -> list[float]:
    return [value for one in points for value in (one.estimate.low, one.estimate.mean, one.estimate.high)]


def _ticks(values: Sequence[float], most: int) -> dict[float, str]:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    ticks = np.round(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, max(high, low + 0.01)), 9)
    decimals = max(0, -int(np.floor(np.log10(ticks[1] - ticks[0]) + 1e-6)))
    return {float(tick): f"{tick:z.{decimals}f}".replace("-", "\N{MINUS SIGN}") for tick in ticks}


def _dot(sheet: Sheet, centre: complex, filled: bool, name: str) -> None:
    sheet.frame(Box.around(centre, 4.4, 4.4), BLACK, 0.6, fill=GREEN if filled else WHITE, name=name)
