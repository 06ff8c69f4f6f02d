"""RaMen's Figure 4 as data: cases with a row for every run, and a caption that keeps them in scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_lowercase

import numpy as np

from explorer.data.dataset import QUERIES
from explorer.data.sparse import sizes
from explorer.errors import InputError
from explorer.evaluation.ranking import Pick
from explorer.insight.duels import hit_counts
from explorer.insight.pins import Pin
from explorer.insight.users import user_case
from explorer.training.run import Run
from explorer.training.track import AnyTrack

ROLES = {
    "completion": ("Partial bundle", "Hidden items"),
    "recommendation": ("Training bundles", "Test bundles"),
}


@dataclass(frozen=True)
class Panel:
    letter: str
    name: str
    given: Sequence[int]
    answers: Sequence[int]
    rows: dict[Run, list[Pick]]
    as_tested: bool
    """Whether it is a test query as it was cut, and so one of those that the metrics count."""
    added: Sequence[int] = ()
    remark: str = ""

    def hits(self, run: Run) -> int:
        return sum(pick.item in self.answers for pick in self.rows[run])


def panels(track: AnyTrack, runs: Sequence[Run], pins: Sequence[Pin], k: int) -> list[Panel]:
    if len(pins) > len(ascii_lowercase):
        raise InputError(f"A figure holds {len(ascii_lowercase)} cases at most, not {len(pins)}.")
    for run in runs:
        run.require_depth(k)
    return [
        _panel(track, runs, pin, f"({letter})", k) for letter, pin in zip(ascii_lowercase, pins, strict=False)
    ]


def _panel(track: AnyTrack, runs: Sequence[Run], pin: Pin, letter: str, k: int) -> Panel:
    if pin.user is not None:
        user = user_case(track.split, track.dataset.user_row(pin.user))
        for run in runs:
            run.known_user(pin.user)
        rows = {run: run.rank(user.train, user.user).best(k) for run in runs}
        return Panel(letter, pin.name, user.train, user.test, rows, bool(user.test))
    case = pin.case(track.dataset, track.split)
    name = pin.name if case.bundle is None else f"{case.part.capitalize()} b{pin.name[1:]}"
    rows = {run: run.rank(case.seeds, case.bundle).best(k) for run in runs}
    remarks = [
        f"{letter} is a training bundle, which the models have seen." * (case.part == "training"),
        f"{letter} is a validation bundle, which helped to choose their settings."
        * (case.part == "validation"),
        f"{letter} was edited: {len(case.added)} added (+), {len(case.dropped)} removed."
        * (case.edited and case.part != "own"),
    ]
    as_tested, added = case.part == "test" and not case.edited, case.added * (case.part != "own")
    return Panel(
        letter, name, case.seeds, case.hidden, rows, as_tested, added, " ".join(filter(None, remarks))
    )


def showcase_caption(track: AnyTrack, pins: Sequence[Pin], shown: Sequence[Panel], k: int) -> str:
    """How the cases were chosen, and what the runs do on the whole test part."""
    runs, test = list(shown[0].rows), track.split.test
    ticked = ", with hits framed and ticked" * any(panel.answers for panel in shown)
    sentences = [f"Top-{k} {'completions' if track.task == 'completion' else 'recommendations'}{ticked}."]
    for chosen, group in groupby(zip(ascii_lowercase, pins, strict=False), lambda one: one[1].chosen):
        letters = [f"({letter})" for letter, _ in group]
        sentences.append(
            f"Case {letters[0]} is {chosen}."
            if len(letters) == 1
            else f"Cases {letters[0]} {'and' if len(letters) == 2 else 'to'} {letters[-1]} are {chosen}."
        )
    sentences += [panel.remark for panel in shown if panel.remark]
    if track.audit.unrankable:
        return " ".join(
            [*sentences, "This split cannot rank recommenders, so these cases show no model to be better."]
        )
    hits = [hit_counts(run, test, k) for run in runs]
    recalls = ", ".join(
        f"{run.title} {(one / sizes(test.targets)).mean():.3f}" for run, one in zip(runs, hits, strict=True)
    )
    sentences.append(f"Over all {len(test):,} {QUERIES[track.task]}, Recall@{k} is: {recalls}.")
    if len(runs) == 1:
        return " ".join([*sentences, f"It has no hit on {_share(hits[0] == 0)} of them."])
    lead = hits[0] - hits[1]
    sentences.append(
        f"{runs[0].title} has more hits than {runs[1].title} on {_share(lead > 0)} of them, and fewer on "
        f"{_share(lead < 0)}."
    )
    leads = {panel.letter: panel.hits(runs[0]) - panel.hits(runs[1]) for panel in shown if panel.as_tested}
    for least in sorted({one for one in leads.values() if one > 0}):
        where = " and ".join(letter for letter, one in leads.items() if one == least)
        sentences.append(f"A lead of {least} or more, as in {where}, occurs in {_share(lead >= least)}.")
    return " ".join(sentences)


def _share(cases: np.ndarray) -> str:
    share = float(cases.mean())
    return f"{share:.0%}" if share >= 0.1 or not share else f"{100 * share:.2g}%"
