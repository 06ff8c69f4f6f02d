"""The runs of one split side by side: intervals, paired tests, slices and what they suggest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.dataset import QUERIES
from explorer.data.sparse import entries
from explorer.errors import InputError, some, whole_number
from explorer.evaluation.behaviour import Behaviour
from explorer.evaluation.metrics import METRIC_TITLES, Metric, Values, query_metrics
from explorer.evaluation.ranking import NO_ITEM
from explorer.evaluation.significance import ALPHA, Estimate, estimate, holm
from explorer.insight.latex import leaderboard_latex
from explorer.tables import csv_text
from explorer.training.run import Run
from explorer.training.track import AnyTrack

ANSWERS = "The answers"


@dataclass(frozen=True, eq=False)
class Entry:
    """Runs that differ in their seed alone, the lowest seed first."""

    runs: list[Run]

    @property
    def name(self) -> str:
        return self.runs[0].name

    @property
    def title(self) -> str:
        return self.runs[0].title

    @property
    def model(self) -> str:
        return self.runs[0].record.model

    @property
    def settings(self) -> dict[str, Any]:
        return self.runs[0].record.settings


def entries_of(runs: Sequence[Run]) -> list[Entry]:
    """A seed that was trained again under another name starts an entry of its own."""
    found: list[Entry] = []
    for run in runs:
        for entry in found:
            if all(one.family == run.family and one.record.seed != run.record.seed for one in entry.runs):
                entry.runs.append(run)
                break
        else:
            found.append(Entry([run]))
    return found


class Comparison:
    """Every figure is a mean over an entry's seeds. It takes one track, so it never mixes splits."""

    def __init__(
        self, track: AnyTrack, k: int = 20, metric: Metric = "recall", runs: Sequence[Run] = ()
    ) -> None:
        if metric not in METRIC_TITLES:
            raise InputError(f"There is no metric {metric!r}. Choose from {some(METRIC_TITLES)}.")
        if track.obstacle or not (runs := runs or track.runs()):
            raise InputError(track.obstacle or f"{track.label} has no {track.task} runs to compare.")
        self.track, self.k, self.metric = track, whole_number("k", k, least=1), metric
        self.entries = {entry.name: entry for entry in entries_of(runs)}
        self._queries, self._answers = entries(track.split.test.targets)
        self._by_seed = {
            name: [query_metrics(run.answer_ranks(k), self._queries, k) for run in entry.runs]
            for name, entry in self.entries.items()
            if all(run.depth >= k for run in entry.runs)
        }
        self.ranked = sorted(self._by_seed, key=lambda name: -self._values(name, metric).mean())
        """The entries whose lists reach k, best first."""

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.entries)} entries on {self.track.label} by {self.measure}>"

    @property
    def measure(self) -> str:
        return f"{METRIC_TITLES[self.metric]}@{self.k}"

    @property
    def method(self) -> str:
        tests = len(self.track.split.test)
        twins = len(np.unique(self.track.clusters)) < tests
        return (
            f"Means over {tests:,} {QUERIES[self.track.task]} and over seeds. A 95% interval shows how much "
            "the mean depends on which were drawn for testing"
            + (", counting near copies of a bundle as one." if twins else ".")
        )

    @property
    def caveats(self) -> list[str]:
        unknown = [
            f"{run.title} lists only its top {run.depth}, so the figures of {entry.title} at "
            f"K = {self.k} are unknown."
            for entry in self.entries.values()
            for run in entry.runs
            if run.depth < self.k
        ]
        return [*filter(None, [self.track.chance_warning(self.k)]), *unknown]

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """Each metric with its interval and its standard deviation over seeds, and whom the entry beats."""
        rows = []
        for name in [*self.ranked, *(name for name in self.entries if name not in self.ranked)]:
            row: dict[str, object] = {"run": name, "seeds": len(self.entries[name].runs)}
            for metric in METRIC_TITLES:
                columns = [f"{metric}@{self.k}{suffix}" for suffix in ("", "_low", "_high", "_seed_sd")]
                row |= dict(zip(columns, self._summary(name, metric), strict=True))
            beaten = self.tests[(self.tests["run"] == name) & self.tests["significant"]]["rival"]
            rows.append(row | {"beats": beaten.tolist()})
        return pd.DataFrame(rows).assign(dataset=self.track.dataset.label, protocol=self.track.protocol)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Of each pair, the better entry first."""
        return self.paired(combinations(self.ranked, 2))

    def paired(self, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
        """A paired t-test of the metric for each pair of entries, with Holm's correction among them."""
        rows = [(name, rival, *vars(self.estimate(name, less=rival)).values()) for name, rival in pairs]
        table = pd.DataFrame(rows, columns=["run", "rival", "difference", "low", "high", "p"])
        corrected = holm(table["p"].to_numpy(float))
        return table.assign(p_holm=corrected, significant=corrected < ALPHA)

    @cached_property
    def slices(self) -> pd.DataFrame:
        """The metric on a slice's answers alone, over the queries that have one."""
        rows = []
        for part in self.track.slices:
            queries = self._queries[part.answers]
            for name in self.ranked:
                ranks = (run.answer_ranks(self.k)[part.answers] for run in self.entries[name].runs)
                mean = np.mean([query_metrics(one, queries, self.k)[self.metric].mean() for one in ranks])
                rows.append((part.kind, part.name, len(part.queries), name, mean))
        return pd.DataFrame(rows, columns=["kind", "slice", "queries", "run", f"{self.metric}@{self.k}"])

    @cached_property
    def behaviour(self) -> pd.DataFrame:
        """Of each entry's top k, then of the answers: coverage, popular, cold, substitutes."""
        behaviour = Behaviour(self.track.task, self.track.dataset, self.track.split)
        rows = []
        for name in self.ranked:
            lists = (run.top(self.k).items for run in self.entries[name].runs)
            shares = [behaviour.measure(np.nonzero(one != NO_ITEM)[0], one[one != NO_ITEM]) for one in lists]
            rows.append({"run": name} | {key: np.mean([one[key] for one in shares]) for key in shares[0]})
        return pd.DataFrame([*rows, {"run": ANSWERS, **behaviour.measure(self._queries, self._answers)}])

    def estimate(self, name: str, less: str | None = None) -> Estimate:
        """Of an entry's metric, or of its lead over another's."""
        if not less:
            return self._level(name, self.metric)
        return estimate(
            self._values(name, self.metric) - self._values(less, self.metric), self.track.clusters
        )

    def _level(self, name: str, metric: Metric) -> Estimate:
        found = estimate(self._values(name, metric), self.track.clusters)
        return replace(found, low=np.clip(found.low, 0, 1), high=np.clip(found.high, 0, 1))

    def _repr_html_(self) -> str:
        return self.leaderboard.drop(columns=["dataset"]).to_html(
            index=False, float_format="{:.3f}".format, na_rep=""
        )

    def _values(self, name: str, metric: Metric) -> Values:
        return np.mean([seed[metric] for seed in self._by_seed[name]], axis=0)

    def _summary(self, name: str, metric: Metric) -> list[float]:
        if name not in self.ranked:
            return [np.nan] * 4
        found = self._level(name, metric)
        means = [seed[metric].mean() for seed in self._by_seed[name]]
        spread = np.std(means, ddof=1) if len(means) > 1 else np.nan
        return [found.mean, found.low, found.high, float(spread)]

    def to_csv(self) -> str:
        return csv_text(self.leaderboard.assign(beats=self.leaderboard["beats"].map("; ".join)))

    def to_latex(self) -> str:
        titles = {name: entry.title for name, entry in self.entries.items()}
        leaks = [leak.message for leak in self.track.audit.leaks]
        caption = (
            f"Bundle {self.track.task} on {self.track.dataset.label}, protocol: {self.track.protocol}. "
            f"{self.method} The last column lists the rows that a model beats in {self.measure} "
            f"(paired t-tests with Holm's correction, at the {ALPHA:.0%} level)."
        )
        return leaderboard_latex(self.leaderboard, titles, self.k, " ".join([caption, *self.caveats, *leaks]))
