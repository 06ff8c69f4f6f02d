"""One of a paper's tables: runs over seeds, each tested against another. As CSV, Markdown and LaTeX."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import pandas as pd

from explorer.evaluation.metrics import METRICS
from explorer.insight.comparison import Comparison
from explorer.insight.latex import booktabs
from explorer.insight.variants import Variant
from explorer.tables import csv_text, latex_text, markdown_text
from explorer.training.record import settings_text
from explorer.training.track import AnyTrack

PRINTED = {"recall@20": "Recall@20", "ndcg@20": "NDCG@20"}


@dataclass(frozen=True)
class ResultTable:
    name: str
    """Such as `ramen-ablations`."""
    track: AnyTrack
    caption: str
    rows: pd.DataFrame
    """Test metrics with their deviations over seeds, and the change in Recall@20 from `against`."""

    @classmethod
    def of(cls, name: str, track: AnyTrack, lead: str, rows: Sequence[Variant]) -> ResultTable:
        runs = dict.fromkeys(run for row in rows for entry in (row.entry, row.against) for run in entry.runs)
        comparison = Comparison(track, runs=list(runs))
        pairs = dict.fromkeys((row.entry.name, row.against.name) for row in rows)
        tests = comparison.paired([pair for pair in pairs if pair[0] != pair[1]])
        tests = tests.rename(columns={"rival": "against", "difference": "change"}).drop(columns="p")
        table = pd.DataFrame(map(_figures, rows)).merge(tests, "left", ["run", "against"])
        caption = [
            f"{lead} Bundle {track.task} on {track.dataset.label}, protocol: {track.protocol}.",
            f"{comparison.method} ± is the standard deviation over seeds. A star marks a change in Recall@20",
            "that holds by a paired t-test at 5%, with Holm's correction for this table.",
            *comparison.caveats,
            *(leak.message for leak in track.audit.leaks),
        ]
        return cls(name, track, " ".join(caption), table)

    def cells(self) -> list[list[str]]:
        """As printed, the heading first."""
        lines = [["", "Seeds", *PRINTED.values(), "Change [95% interval]"]]
        for row in self.rows.to_dict("records"):
            figures = [
                f"{row[one]:.3f}" + f" ± {row[f'{one}_sd']:.3f}" * (row["seeds"] > 1) for one in PRINTED
            ]
            change = f"{row['change']:+z.3f}" * pd.notna(row["change"])
            change += f" [{row['low']:+z.3f}, {row['high']:+z.3f}]" * pd.notna(row["low"])
            lines.append(
                [row["row"], str(row["seeds"]), *figures, change + " *" * (row["significant"] is True)]
            )
        return lines

    def to_csv(self) -> str:
        return csv_text(self.rows.assign(dataset=self.track.dataset.label, protocol=self.track.protocol))

    def to_markdown(self) -> str:
        head, *body = ([markdown_text(cell) for cell in line] for line in self.cells())
        lines = [f"| {' | '.join(line)} |" for line in (head, ["---"] * len(head), *body)]
        return "\n".join([markdown_text(self.caption), "", *lines, ""])

    def to_latex(self) -> str:
        head, *body = ([latex_text(cell) for cell in line] for line in self.cells())
        return booktabs(head, body, "lrlll", self.caption)


def _figures(row: Variant) -> dict[Hashable, object]:
    records = [run.record for run in row.entry.runs]
    test = pd.DataFrame(record.test for record in records)[METRICS]
    return {
        "row": row.label,
        "run": row.entry.name,
        "against": row.against.name,
        "seeds": len(records),
        **test.mean().to_dict(),
        **test.std().add_suffix("_sd").to_dict(),
        "valid_recall@20": sum(record.valid["recall@20"] for record in records) / len(records),
        "seconds": sum(record.seconds for record in records) / len(records),
        "device": records[0].device,
        "config": settings_text(records[0].config),
    }
