"""Choosing test cases by a rule that a caption can state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from explorer.data.sparse import Rows, sizes
from explorer.errors import InputError, some, whole_number
from explorer.insight.duels import duel, hit_counts
from explorer.insight.pins import Pin
from explorer.training.referee import merit
from explorer.training.run import Run
from explorer.training.track import AnyTrack

type Rule = Literal["wins", "typical", "random", "failures"]
USUAL_K = 10
RULES: tuple[Rule, ...] = get_args(Rule.__value__)


@dataclass(frozen=True)
class Picking:
    """How a showcase gets its cases, when it names none."""

    rule: Rule | None = None
    count: int | None = None
    seed: int = 0


def first_runs(runs: Sequence[Run]) -> list[Run]:
    """The first run of each model, and of each of the user's own."""
    firsts = {run.family if run.is_own else run.record.model: run for run in reversed(runs)}
    return [run for run in runs if run in firsts.values()]


def usual_rule(track: AnyTrack, runs: Sequence[Run], k: int) -> Rule:
    """Wins, where there are any and they mean something."""
    fair = len(runs) > 1 and not track.audit.unrankable
    return "wins" if fair and len(duel("wins", runs[0], runs[1], track.split.test, k)) else "random"


def usual_k(track: AnyTrack, runs: Sequence[Run], wide: bool) -> int:
    return int(min(USUAL_K if wide and track.task == "completion" else 5, *(run.depth for run in runs)))


def showcase_runs(runs: Sequence[Run]) -> list[Run]:
    """The first two models, and the best on validation, lest a strong baseline be left out."""
    models = first_runs([run for run in runs if run.depth >= USUAL_K] or runs)
    best = sorted((run for run in models if not run.is_own), key=lambda run: -merit(run.record.valid))
    return list(dict.fromkeys([*models[:2], *best[:1]]))


def pick_cases(
    track: AnyTrack, runs: Sequence[Run], rule: Rule, count: int, k: int, seed: int = 0
) -> list[Pin]:
    """Wins and failures are those of the first run, and wins are over the second. No two picks are twins."""
    if rule not in RULES:
        raise InputError(f"There is no rule {rule!r}. Choose from {some(RULES)}.")
    order, chosen = _in_order(track, runs, rule, k, whole_number("The seed", seed, least=0))
    firsts = np.sort(np.unique(track.clusters[order], return_index=True)[1])
    owners = track.split.test.owners[order[firsts][: whole_number("The count", count, least=1)]]
    if not len(owners):
        raise InputError(f"No test case is {chosen}. Choose another rule.")
    ids = track.dataset.task_ids(track.task)[0][owners]
    return [
        Pin(bundle=one, chosen=chosen) if track.task == "completion" else Pin(user=one, chosen=chosen)
        for one in ids
    ]


def _in_order(track: AnyTrack, runs: Sequence[Run], rule: Rule, k: int, seed: int) -> tuple[Rows, str]:
    test = track.split.test
    lots = np.random.default_rng(seed).permutation(len(test))
    if rule == "random":
        return lots, f"drawn at random (seed {seed})"
    hits = np.stack([hit_counts(run, test, k) for run in runs])
    if rule == "typical":
        traits = np.vstack([hits, sizes(test.seeds), sizes(test.targets)])
        gaps = np.abs(traits - np.median(traits, axis=1, keepdims=True)) / traits.std(1, keepdims=True).clip(
            min=1e-9
        )
        return lots[
            np.argsort(gaps.sum(0)[lots], kind="stable")
        ], f"nearest to the median in size and in top-{k} hits"
    if rule == "failures":
        return lots[
            hits[0, lots] == 0
        ], f"drawn at random from those where {runs[0].title} has no hit in its top {k}"
    if len(runs) < 2:
        raise InputError("Wins need two models. Choose another rule, or another model too.")
    wins = duel("wins", runs[0], runs[1], test, k)
    order = wins[np.argsort((hits[1] - hits[0])[wins], kind="stable")]
    return order, f"among the largest wins of {runs[0].title} over {runs[1].title} in top-{k} hits"
