"""Users' own models join a track: as a Python object, or as a file of predictions."""

from pathlib import Path

import numpy as np
import torch

from explorer.errors import InputError
from explorer.evaluation.metrics import evaluate, mean_metrics
from explorer.evaluation.predictions import read_predictions
from explorer.models.own import OwnModel, Scorer
from explorer.training.record import PREDICTIONS, Record
from explorer.training.run import Run
from explorer.training.track import AnyTrack


def own_run_name(name: str, seed: int) -> str:
    return name + f"-seed{seed}" * bool(seed)


def add_model(track: AnyTrack, scorer: Scorer, name: str, seed: int) -> None:
    model = OwnModel(scorer, name, track.task, track.dataset)
    record = _record(track, model.name, name, seed, test=evaluate(model, track.split.test))
    run = Run(None, record, track.task, track.dataset, track.split)
    run.model, run.illustrate = model, track.illustrate
    track.own_models[run.name] = run


def add_predictions(track: AnyTrack, path: Path, name: str, seed: int, numbered: bool) -> None:
    test = track.split.test
    found = read_predictions(path, track.task, track.dataset, test, numbered)
    for run in track.runs():
        if run.name == own_run_name(name, seed):
            if run.depth == found.depth and np.array_equal(run.top(found.depth).items, found.lists.items):
                return
            where = f", or delete {run.folder}" * bool(run.folder)
            raise InputError(
                f"A run called {run.name!r} holds other predictions. Choose another name{where}."
            )
    metrics = mean_metrics(found.lists.items, test.targets, found.depth)
    record = _record(track, PREDICTIONS, name, seed, test=metrics, facts={"depth": found.depth})
    lists = {part: torch.from_numpy(array) for part, array in vars(found.lists).items()}
    track.store.save(record, {}, lists, track.dataset)


def _record(track: AnyTrack, kind: str, name: str, seed: int, **results: object) -> Record:
    return track.record(
        name=own_run_name(name, seed), model=kind, seed=seed, settings={"name": name}, **results
    )
