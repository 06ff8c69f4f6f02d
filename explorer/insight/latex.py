"""Tables in LaTeX's booktabs style."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from explorer.evaluation.metrics import METRIC_TITLES
from explorer.tables import latex_text


def leaderboard_latex(board: pd.DataFrame, titles: Mapping[str, str], k: int, caption: str) -> str:
    numbers = {name: number for number, name in enumerate(board["run"], 1)}
    columns = [f"{metric}@{k}" for metric in METRIC_TITLES]
    best = board[columns].max()
    head = ["", "Model", "Seeds", *(f"{title}@{k}" for title in METRIC_TITLES.values()), "Beats"]
    rows = [
        [
            str(numbers[row["run"]]),
            latex_text(titles[row["run"]]),
            str(row["seeds"]),
            *(_figure(row[name], row[f"{name}_low"], row[f"{name}_high"], best[name]) for name in columns),
            _ranges([numbers[name] for name in row["beats"]]),
        ]
        for row in board.to_dict("records")
    ]
    return booktabs(head, rows, "rlrlll", caption)


def booktabs(head: Sequence[str], rows: Sequence[Sequence[str]], columns: str, caption: str) -> str:
    """The cells are LaTeX; the caption is plain text."""
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(head) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _figure(mean: float, low: float, high: float, best: float) -> str:
    if np.isnan(mean):
        return "unknown"
    text = rf"\textbf{{{mean:.3f}}}" if mean == best else f"{mean:.3f}"
    return text if np.isnan(low) else rf"{text} {{\footnotesize [{low:.3f}, {high:.3f}]}}"


def _ranges(numbers: list[int]) -> str:
    """3, 4, 5, 7 as 3--5, 7."""
    stretches = (
        [n for _, n in group] for _, group in groupby(enumerate(numbers), lambda one: one[1] - one[0])
    )
    return ", ".join(f"{one[0]}--{one[-1]}" if len(one) > 1 else str(one[0]) for one in stretches)
