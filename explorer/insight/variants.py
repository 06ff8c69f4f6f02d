"""A model's runs under other settings, against its default run: ablations and sensitivity."""

from dataclasses import dataclass
from numbers import Real

from explorer.errors import InputError, some
from explorer.evaluation.significance import Estimate
from explorer.insight.comparison import Comparison


@dataclass(frozen=True)
class Point:
    label: str
    estimate: Estimate
    marked: bool = False


def leaderboard_points(comparison: Comparison) -> list[Point]:
    return [Point(comparison.entries[name].title, comparison.estimate(name)) for name in comparison.ranked]


def variants(comparison: Comparison) -> dict[str, list[str]]:
    """For each model that has a default run and others: those entries' names, the default first."""
    found: dict[str, list[str]] = {}
    for name, entry in comparison.entries.items():
        record = entry.runs[0].record
        if not record.settings:
            found.setdefault(record.model, [name])
        elif record.model in found:
            found[record.model].append(name)
    return {model: names for model, names in found.items() if len(names) > 1}


def ablation_points(comparison: Comparison, model: str) -> list[Point]:
    """Each variant less the default run, marked where the paired test holds."""
    base, *others = _variants_of(comparison, model)
    tests = comparison.tests
    real = tests[tests["significant"] & (tests[["run", "rival"]] == base).any(axis="columns")]
    points = [
        Point(
            name.removeprefix(f"{model}-"),
            comparison.estimate(name, less=base),
            name in {*real["run"], *real["rival"]},
        )
        for name in others
    ]
    return sorted(points, key=lambda point: -point.estimate.mean)


def swept_settings(comparison: Comparison, model: str) -> list[str]:
    """The numeric settings that some run changes alone."""
    settings = (comparison.entries[name].runs[0].record.settings for name in _variants_of(comparison, model))
    alone = [next(iter(one.items())) for one in settings if len(one) == 1]
    return list(
        dict.fromkeys(key for key, value in alone if isinstance(value, Real) and not isinstance(value, bool))
    )


def sensitivity_points(comparison: Comparison, model: str, setting: str) -> list[Point]:
    """The runs that change this setting alone, and the default run, marked, by rising value."""
    if setting not in (swept := swept_settings(comparison, model)):
        raise InputError(
            f"No run of {model} changes only {setting!r}. Those that some run does: {some(swept) or 'none'}."
        )
    points: dict[float, Point] = {}
    for name in _variants_of(comparison, model):
        record = comparison.entries[name].runs[0].record
        if set(record.settings) <= {setting} and (value := record.config[setting]) is not None:
            points.setdefault(value, Point(f"{value:g}", comparison.estimate(name), not record.settings))
    return [points[value] for value in sorted(points)]


def _variants_of(comparison: Comparison, model: str) -> list[str]:
    if model not in (found := variants(comparison)):
        raise InputError(f"This chart needs a default run of {model}, and runs of it with other settings.")
    return found[model]
