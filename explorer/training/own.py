"""Users' own models join a track: as a Python object, or as a file of predictions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explorer.errors import InputError, whole_number
from explorer.evaluation.metrics import evaluate, mean_metrics
from explorer.evaluation.predictions import read_predictions
from explorer.models import MODELS
from explorer.models.own import OwnModel, Scorer
from explorer.training.record import PREDICTIONS, Record
from explorer.training.run import Run
from explorer.training.track import AnyTrack

UNTRAINED = {
    "preset": {},
    "config": {},
    "facts": {},
    "feature_widths": {},
    "feature_sources": {},
    "device": "cpu",
    "seconds": 0,
    "best_epoch": 0,
    "history": [],
    "valid": {},
    "test": {},
}


def add_model(track: AnyTrack, scorer: Scorer, name: str, seed: int, others: Sequence[Run]) -> str:
    """Returns the run's name. It replaces an earlier object of that name, as when a cell is run again."""
    record = _record(track, OwnModel.name, name, seed, others)
    model = OwnModel(scorer, name, track.task, track.dataset)
    record.test = evaluate(model, track.split.test)
    run = Run(None, record, track.task, track.dataset, track.split, track.illustrate)
    run.model = model
    track.own_models[run.name] = run
    return run.name


def add_predictions(
    track: AnyTrack, path: Path, name: str, seed: int, numbered: bool, others: Sequence[Run]
) -> str:
    """Returns the run's name. The same lists under the same name are stored once."""
    record, test = _record(track, PREDICTIONS, name, seed, others), track.split.test
    found = read_predictions(path, track.task, track.dataset, test, numbered)
    depth = found.items.shape[1]
    if not (earlier := next((run for run in others if run.name == record.name), None)):
        record.test = mean_metrics(found.items, test.targets, depth)
        record.facts = {"depth": depth}
        track.store.save(record, None, found, track.dataset)
    elif earlier.depth != depth or not np.array_equal(earlier.top(depth).items, found.items):
        raise InputError(
            f"{earlier.name!r} holds other predictions. Choose another name, or delete {earlier.folder}."
        )
    return record.name


def _record(track: AnyTrack, kind: str, name: str, seed: int, others: Sequence[Run]) -> Record:
    """With no results yet."""
    if not isinstance(name, str) or not name.strip():
        raise InputError("A run's name cannot be empty.")
    wanted = name + f"-seed{seed}" * bool(whole_number("The seed", seed, least=0))
    taken = [run.name for run in others if (run.record.model, run.task) != (kind, track.task)]
    if wanted in taken or any(name in (model.name, model.title) for model in MODELS.values()):
        raise InputError(f"{wanted!r} is the name of another run or model. Choose another name.")
    return track.record(name=wanted, model=kind, seed=seed, settings={"name": name}, **UNTRAINED)
