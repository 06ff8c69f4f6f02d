"""Filling in what a recipe leaves open: the runs, the cases and K."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from explorer.data.dataset import Task
from explorer.errors import InputError, some
from explorer.figures.paper.figure import PaperFigure
from explorer.figures.paper.making import Maker
from explorer.figures.paper.sheet import TooTallError
from explorer.figures.paper.showcase import SIDE_BY_SIDE
from explorer.figures.recipe import Recipe
from explorer.insight.comparison import entries_of
from explorer.insight.hyperedges import hyperedge_modalities
from explorer.insight.influence import Influence, edge_weights, graph_runs
from explorer.insight.influence_graph import best_connected
from explorer.insight.picking import Picking, pick_cases, showcase_runs, usual_k, usual_rule
from explorer.insight.pins import Pin
from explorer.insight.variants import variants, without_experiments
from explorer.training.run import Run
from explorer.training.track import AnyTrack


def make_figure(tracks: Mapping[Task, AnyTrack], recipe: Recipe, picking: Picking) -> PaperFigure:
    """Unless a count is given, a rule picks two cases, or one where two do not fit.

    Unless K is given, more than two cases that do not fit get a K at which they stand side by side.
    """
    if recipe.figure == "showcase" and not recipe.k and (picking.count or len(recipe.cases)) > 2:
        with suppress(TooTallError):
            return _make(tracks, recipe, picking)
        return _make(tracks, recipe.filled(k=SIDE_BY_SIDE), picking)
    if recipe.figure == "showcase" and not recipe.cases and picking.count is None:
        with suppress(TooTallError):
            return _make(tracks, recipe, replace(picking, count=2))
    return _make(tracks, recipe, picking)


def _make(tracks: Mapping[Task, AnyTrack], recipe: Recipe, picking: Picking) -> PaperFigure:
    recipe.check_options()
    if recipe.figure != "showcase" and picking != Picking():
        raise InputError("A rule, a count and a seed pick the cases of the showcase figure only.")
    if recipe.figure in ("ablation", "sensitivity") and len(recipe.runs) == 1:
        recipe = recipe.model_copy(
            update={"base": recipe.runs[0], "task": _runs(tracks, recipe)[0].task, "runs": ()}
        )
    runs = _runs(tracks, recipe)
    track = tracks[runs[0].task]
    if recipe.fingerprint not in (None, track.store.folder.name):
        raise InputError(
            f"The recipe is for other data or another split: {recipe.dataset} as it was then, with protocol "
            f"{recipe.protocol} and split seed {recipe.split_seed}."
        )
    if recipe.figure == "showcase":
        recipe = _showcase(recipe, track, runs, picking)
    elif recipe.figure in ("influence", "hyperedges"):
        if len(runs) > 1 or len(recipe.cases) > 1 or any(pin.user for pin in recipe.cases):
            raise InputError(f"The {recipe.figure} figure shows one run and one bundle.")
        recipe = (
            _influence(recipe, track, runs[0])
            if recipe.figure == "influence"
            else _hyperedges(recipe, runs[0])
        )
    else:
        recipe, runs = _chart(recipe, track, runs)
    stamps = {
        "task": track.task,
        "runs": tuple(run.name for run in runs),
        "dataset": track.dataset.label,
        "protocol": track.split.protocol,
        "split_seed": track.split_seed,
        "fingerprint": track.store.folder.name,
    }
    return Maker(recipe.model_copy(update=stamps), track, tracks["completion"], runs).make()


def _runs(tracks: Mapping[Task, AnyTrack], recipe: Recipe) -> list[Run]:
    task = recipe.task or (recipe.cases[0].task if recipe.cases and recipe.figure == "showcase" else None)
    stored = {
        run.name: run for track in tracks.values() if task in (None, track.task) for run in track.runs()
    }
    if missing := [name for name in recipe.runs if name not in stored]:
        raise InputError(
            f"There is no {task or 'stored'} run {some(missing)} of this data, protocol and split. "
            f"Its runs: {some(stored, 20) or 'none'}."
        )
    runs = [stored[name] for name in dict.fromkeys(recipe.runs)] or list(stored.values())
    if recipe.figure == "influence":
        runs = graph_runs(runs)[: None if recipe.runs else 1]
    elif recipe.figure == "hyperedges":
        runs = list(filter(hyperedge_modalities, runs))[: None if recipe.runs else 1]
    elif recipe.model:
        runs = [run for run in runs if run.record.model == recipe.model]
    if not runs:
        raise InputError(
            f"No {'chosen' if recipe.runs else 'stored'} run can give the {recipe.figure} figure. Train "
            "one that can."
        )
    same_task = [run for run in runs if run.task == runs[0].task]
    if recipe.runs and same_task != runs:
        raise InputError("A figure cannot mix completion and recommendation runs.")
    if recipe.runs or recipe.figure not in ("showcase", "leaderboard"):
        return same_task
    return showcase_runs(same_task) if recipe.figure == "showcase" else without_experiments(same_task)


def _showcase(recipe: Recipe, track: AnyTrack, runs: Sequence[Run], picking: Picking) -> Recipe:
    k = recipe.k or usual_k(track, runs, recipe.size == "two-column")
    if any(pin.task != track.task for pin in recipe.cases):
        raise InputError("A figure cannot mix bundles and users.")
    if recipe.cases:
        if picking.rule:
            raise InputError("Name the cases or a rule, not both.")
        return recipe.filled(k=k)
    rule = picking.rule or usual_rule(track, runs, k)
    count = 1 if picking.count is None else picking.count
    return recipe.filled(k=k, cases=tuple(pick_cases(track, runs, rule, count, k, picking.seed)))


def _influence(recipe: Recipe, track: AnyTrack, run: Run) -> Recipe:
    edges, dataset = edge_weights(run)[0], track.dataset
    if not recipe.item and not recipe.cases:
        bundle = dataset.bundle_ids[best_connected(Influence(edges), dataset.bundle_items)]
        recipe = recipe.filled(cases=(Pin(bundle=bundle, chosen="chosen for being well connected"),))
    return recipe.filled(graph=edges.name or None)


def _hyperedges(recipe: Recipe, run: Run) -> Recipe:
    modalities = hyperedge_modalities(run)
    if recipe.modality not in (None, *modalities):
        raise InputError(f"{run.title} has no {recipe.modality} hyperedges.")
    return recipe.filled(modality=modalities[0], k=8 if recipe.size == "two-column" else 6)


def _chart(recipe: Recipe, track: AnyTrack, runs: list[Run]) -> tuple[Recipe, list[Run]]:
    recipe = recipe.filled(k=20)
    if not recipe.fingerprint:  # a stored recipe keeps to the seeds that it had
        runs = [run for run in track.runs() if any(run.family == one.family for one in runs)]
    if recipe.figure == "leaderboard":
        return recipe, runs
    runs = [run for run in track.runs() if run in runs]  # each entry's lowest seed first
    able = [
        one
        for name, one in variants(entries_of(runs)).items()
        if recipe.base in (None, name) and (one.sweeps or recipe.figure == "ablation")
    ]
    if not able:
        base = f"the run {recipe.base!r}" if recipe.base else "a run of a model"
        raise InputError(
            f"The {recipe.figure} chart needs {base}, and runs of it with "
            + ("other settings." if recipe.figure == "ablation" else "other values of one numeric setting.")
        )
    chosen = next((one for one in able if recipe.setting in one.sweeps), able[0])
    setting = next(iter(chosen.sweeps)) if recipe.figure == "sensitivity" else None
    shown = {run for entry in chosen.entries for run in entry.runs}
    recipe = recipe.filled(model=chosen.base.model, base=chosen.base.name, setting=setting)
    return recipe, [run for run in runs if run in shown]
