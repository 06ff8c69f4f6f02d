"""A run beside those that add to its settings: ablations and sensitivity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from explorer.errors import InputError, some
from explorer.evaluation.significance import Estimate
from explorer.insight.comparison import Comparison, Entry, entries_of
from explorer.training.record import settings_text
from explorer.training.run import Run


@dataclass(frozen=True)
class Point:
    label: str
    estimate: Estimate
    marked: bool = False


@dataclass(frozen=True)
class Variant:
    label: str
    entry: Entry
    against: Entry


class Variants:
    """Of one base entry, such as a model's default run or its tuned one."""

    def __init__(self, base: Entry, entries: Sequence[Entry]) -> None:
        self.base = base
        self._added = {
            entry: {key: value for key, value in entry.settings.items() if key not in base.settings}
            for entry in entries
            if (entry.model, entry.settings.get("preset")) == (base.model, base.settings.get("preset"))
            and entry.settings.items() > base.settings.items()
        }
        self.named = self._named_ablations()
        self.sweeps: dict[str, dict[float, Entry]] = {}
        """For each numeric setting that some run changes alone: the entries by value, the base among them."""
        for entry, added in self._added.items():
            (key, value), *others = added.items()
            if not others and isinstance(value, Real) and not isinstance(value, bool):
                own = base.runs[0].record.config[key]
                self.sweeps.setdefault(key, {} if own is None else {own: base}).setdefault(
                    float(value), entry
                )

    @property
    def ablations(self) -> list[Variant]:
        """The ablations by name. With none, every run that adds settings."""
        return self.named or [
            Variant(entry.name.removeprefix(f"{entry.model}-") + self.star(entry), entry, self.base)
            for entry in self._added
        ]

    @property
    def entries(self) -> set[Entry]:
        return {self.base, *self._added}

    @property
    def experiments(self) -> set[Entry]:
        """What says nothing as a model of its own: ablations by name, and sweeps of several values."""
        swept = {entry for sweep in self.sweeps.values() if len(sweep) > 2 for entry in sweep.values()}
        return (swept | {entry for one in self.named for entry in (one.entry, one.against)}) - {self.base}

    @property
    def latest(self) -> float:
        return max((entry.runs[0].record.created.timestamp() for entry in self.experiments), default=0)

    def star(self, entry: Entry) -> str:
        """Marks an entry that differs from the base in more than it was asked to."""
        if "ablation" in entry.settings:
            return ""
        own, base = (one.runs[0].record.config for one in (entry, self.base))
        return "*" * any(own[key] != base[key] for key in own.keys() & base.keys() - entry.settings.keys())

    def _named_ablations(self) -> list[Variant]:
        found = []
        for name, ablation in self.base.runs[0].model_type.config_type.ablations.items():
            for beside in ({}, dict(ablation.beside)):
                entry, whole = self._adding(beside | {"ablation": name}), self._adding(beside)
                if entry and whole:
                    found.append(Variant(ablation_label(ablation.title, beside), entry, whole))
                    break
        return found

    def _adding(self, settings: dict[str, Any]) -> Entry | None:
        adding = (entry for entry, added in self._added.items() if added == settings)
        return next(adding, None) if settings else self.base


def ablation_label(title: str, beside: dict[str, Any]) -> str:
    return title + f", at {settings_text(beside)}" * bool(beside)


def variants(entries: Sequence[Entry]) -> dict[str, Variants]:
    """By the name of their base, those whose ablations or sweeps were trained last first."""
    bases = [one for one in entries if not one.runs[0].is_own and "ablation" not in one.settings]
    found: dict[str, Variants] = {}
    for one in sorted((Variants(base, entries) for base in bases), key=lambda one: -len(one.experiments)):
        if one.ablations and not any(one.base in other.experiments for other in found.values()):
            found[one.base.name] = one
    return dict(sorted(found.items(), key=lambda one: -one[1].latest))


def without_experiments(runs: Sequence[Run]) -> list[Run]:
    """Those that a leaderboard ranks, unless it is asked for all."""
    found = variants(entries_of(runs)).values()
    apart = {run for one in found for entry in one.experiments for run in entry.runs}
    return [run for run in runs if run not in apart]


def star_note(labels: Iterable[str]) -> str:
    return " * Validation chose other settings for it too." * any(label.endswith("*") for label in labels)


def leaderboard_points(comparison: Comparison) -> list[Point]:
    return [Point(comparison.entries[name].title, comparison.estimate(name)) for name in comparison.ranked]


def ablation_points(comparison: Comparison, of: Variants) -> list[Point]:
    """Each variant less its whole run, marked where the paired test holds among these."""
    tests = comparison.paired([(one.entry.name, one.against.name) for one in of.ablations])
    return [
        Point(one.label, comparison.estimate(one.entry.name, less=one.against.name), significant)
        for one, significant in zip(of.ablations, tests["significant"], strict=True)
    ]


def sensitivity_points(comparison: Comparison, of: Variants, setting: str) -> list[Point]:
    """By rising value, with the base marked."""
    if setting not in of.sweeps:
        raise InputError(
            f"No run of {of.base.model} changes only {setting!r}. Those that some run does: "
            f"{some(of.sweeps) or 'none'}."
        )
    return [
        Point(f"{value:g}{of.star(entry)}", comparison.estimate(entry.name), entry is of.base)
        for value, entry in sorted(of.sweeps[setting].items())
    ]
