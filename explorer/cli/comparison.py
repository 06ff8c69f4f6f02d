"""The report of `compare`, for reading."""

import pandas as pd

from explorer.cli.text import paragraph, table_text
from explorer.insight.comparison import Comparison


def comparison_text(comparison: Comparison) -> str:
    board, name = comparison.leaderboard, f"{comparison.metric}@{comparison.k}"
    numbers = {run: str(number) for number, run in enumerate(board["run"], 1)}
    table = pd.DataFrame(
        {
            "#": numbers.values(),
            "run": board["run"],
            "seeds": board["seeds"],
            name: board[name],
            "low": board[f"{name}_low"],
            "high": board[f"{name}_high"],
            "beats": [" ".join(map(numbers.__getitem__, rivals)) for rivals in board["beats"]],
        }
    )
    left_out = len(comparison.track.runs()) - sum(len(entry.runs) for entry in comparison.entries.values())
    notes = [
        f"{comparison.method} `beats` lists the rows that score lower by a paired t-test, with Holm's "
        "correction, at the 5% level.",
        *comparison.caveats,
        *[f"Runs of ablations and sweeps that are left out: {left_out}. --variants ranks them."]
        * bool(left_out),
        *(f"LEAK: {leak.message}" for leak in comparison.track.audit.leaks),
    ]
    shares = f"Shares of the top {comparison.k}:\n{table_text(comparison.behaviour)}"
    return "\n\n".join([table_text(table), "\n".join(map(paragraph, notes)), shares])
