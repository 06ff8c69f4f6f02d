"""Runs for use, not for judging: refitted on all the data, or taking items that came after training."""

import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

import torch

from explorer.data.dataset import Dataset, Modality
from explorer.data.features import Features
from explorer.data.new_items import Encode, describe_new_items
from explorer.data.sparse import widened
from explorer.data.split import Split
from explorer.errors import InputError
from explorer.models import MODELS
from explorer.models.capabilities import TakesNewItems
from explorer.progress import Progress
from explorer.training.loop import fit_again
from explorer.training.run import Run, UnrankedRun
from explorer.training.seeding import repeatable
from explorer.training.track import AnyTrack


def refit_name(run: Run) -> str:
    return f"{run.name}-refit"


def stored_refit(track: AnyTrack, run: Run) -> Run | None:
    mine = refit_name(run), run.family, run.record.seed
    return next((one for one in track.refits() if (one.name, one.family, one.record.seed) == mine), None)


def store_refit(
    track: AnyTrack, run: Run, features: Mapping[Modality, Features], device: torch.device, progress: Progress
) -> None:
    view, started = track.whole.view.describing(track.dataset, features), time.perf_counter()
    if lacking := run.model_type.lacks(run.model.config, list(features), view):
        raise InputError(f"On all the data, {run.name} lacks {lacking}.")
    checkpoints = track.checkpoints(track.refit_store, run.record.seed, device)
    fitted = fit_again(run.model, run.record.best_epoch, view, run.record.seed, device, progress, checkpoints)
    changes = {
        "name": refit_name(run),
        "protocol": track.whole.protocol,
        "created": datetime.now(UTC),
        "seconds": time.perf_counter() - started,
        "facts": fitted.model.facts,
        "device": device.type if fitted.history else "cpu",
        "history": fitted.history,
        "valid": {},
        "test": {},
    }
    record = run.record.model_copy(update=changes)
    track.refit_store.save(record, fitted.model, None, track.dataset)
    checkpoints.discard()


def require_new_items(run: Run) -> None:
    run.require("completion")
    if not issubclass(run.model_type, TakesNewItems):
        able = [
            name for name, kind in MODELS.items() if issubclass(kind, TakesNewItems) and kind.task == run.task
        ]
        raise InputError(
            f"{run.title} knows only the items it was trained with. These take new ones: {', '.join(able)}."
        )
    if run.folder is None:
        raise InputError(f"{run.name} has new items already. Give all of them to the stored run at once.")


def extended(run: Run, dataset: Dataset, features: Mapping[Modality, Features], encode: Encode) -> Run:
    """`dataset` is the run's own, with new items at its end; `features` are those it was trained on."""
    model, split, width = run.model, run.split, len(dataset.items)
    assert isinstance(model, TakesNewItems) and isinstance(split, Split)
    features, attributes = describe_new_items(dataset, len(run.dataset.items), features, encode)
    split = replace(split, train=widened(split.train, width), history=widened(split.history, width))
    wider = UnrankedRun(None, run.record, run.task, dataset, split, run.illustrate)
    with repeatable(run.record.seed, torch.device("cpu")):  # building a model draws its initial weights
        wider.model = model.carried_to(
            replace(split.view.describing(dataset, features), attributes=attributes)
        )
    return wider
