"""A comparison's tables, cell by cell."""

from typing import Any

import numpy as np

from explorer.app.grids import Cell, Grid
from explorer.app.shelves import Click
from explorer.app.text import counted
from explorer.evaluation.metrics import METRIC_TITLES
from explorer.figures.theme import signed
from explorer.insight.comparison import Comparison

SHARES = {
    "coverage": "Coverage",
    "popular": "Popular",
    "cold": "Cold",
    "substitutes": "Substitutes",
}


def leaderboard_grid(comparison: Comparison) -> Grid:
    board, k = comparison.leaderboard, comparison.k
    reach = {
        metric: board[[f"{metric}@{k}", f"{metric}@{k}_high"]].max(axis=None) or 1 for metric in METRIC_TITLES
    }
    head = [Cell(), Cell("Seeds")]
    for title in METRIC_TITLES.values():
        head += [Cell(f"{title}@{k}"), Cell("95% interval")]
    rows = [head]
    for row in board.to_dict("records"):
        entry = comparison.entries[row["run"]]
        cells = [Cell(entry.title, tip=entry.runs[0].description), Cell(str(row["seeds"]))]
        for metric in METRIC_TITLES:
            name = f"{metric}@{k}"
            cells += _estimate(row, name, row[name] == board[name].max(), reach[metric])
        rows.append(cells)
    return rows


def _estimate(row: dict[Any, Any], name: str, best: bool, reach: Any) -> list[Cell]:
    mean, low, high, spread = (row[name + suffix] for suffix in ("", "_low", "_high", "_seed_sd"))
    if np.isnan(mean):
        return [Cell("unknown", look="faint"), Cell()]
    figure = Cell(f"{mean:.3f}" + f" ± {spread:.3f}" * (spread == spread), look="strong" if best else "")
    if np.isnan(low):
        return [figure, Cell("none: every case scores the same", look="faint")]
    return [figure, Cell(note=f"{low:.3f} to {high:.3f}", bar=(low / reach, high / reach), dot=mean / reach)]


def tests_grid(comparison: Comparison) -> Grid:
    names, titles = comparison.ranked, _titles(comparison)
    cells = {}
    for test in comparison.tests.to_dict("records"):
        for sign, name, rival in ((1, test["run"], test["rival"]), (-1, test["rival"], test["run"])):
            low, high = sorted([sign * test["low"], sign * test["high"]])
            cells[name, rival] = Cell(
                signed(sign * test["difference"], plus=True) + " ✓" * test["significant"],
                p_text(test["p_holm"]),
                shade=0.35 * sign * test["significant"],
                click=Click("open duel", names.index(rival), name),
                tip=f"Uncorrected 95% interval: {signed(low)} to {signed(high)}",
            )
    rows = [
        [title, *(cells.get((name, rival), Cell()) for rival in names)]
        for name, title in zip(names, titles, strict=True)
    ]
    return [[Cell(), *titles], *rows]


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def slice_grid(comparison: Comparison, kind: str) -> Grid:
    track = comparison.track
    values = comparison.slices.iloc[:, -1].to_numpy().reshape(len(track.slices), -1)
    chosen = [at for at, part in enumerate(track.slices) if part.kind == kind]
    top = values[chosen].max() or 1
    rows = [[Cell(), *_titles(comparison)]]
    for at in chosen:
        part, click, best = track.slices[at], Click("open slice", at), values[at].max()
        size = counted(len(part.queries), "bundle" if track.task == "completion" else "user")
        cells = [
            Cell(
                f"{value:.3f}",
                shade=0.55 * value / top,
                look="strong" if value == best > 0 else "",
                click=click,
            )
            for value in values[at].tolist()
        ]
        rows.append([Cell(part.name, size, click=click), *cells])
    return rows


def behaviour_grid(comparison: Comparison) -> Grid:
    table = comparison.behaviour.drop(columns="run")
    rows = [[Cell(), *(Cell(SHARES[name]) for name in table.columns)]]
    names = [*_titles(comparison), Cell("The true answers", look="strong")]
    for name, shares in zip(names, table.to_numpy().tolist(), strict=True):
        cells = [
            Cell("unknown", look="faint")
            if np.isnan(share)
            else Cell(f"{share:.1%}", bar=(0, share), look=name.look)
            for share in shares
        ]
        rows.append([name, *cells])
    return rows


def _titles(comparison: Comparison) -> list[Cell]:
    return [Cell(comparison.entries[name].title) for name in comparison.ranked]
