"""The one training loop. Validation picks the settings and the epoch; the test part never comes here."""

import copy
import time
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import torch

from explorer.data.dataset import Queries
from explorer.data.view import TrainingView
from explorer.evaluation.metrics import evaluate
from explorer.models.base import Config, Model, NeuralModel, SelfTrainedModel, Shape
from explorer.models.blending import Blender
from explorer.progress import Progress
from explorer.training.checkpoints import Checkpoints, Descent
from explorer.training.memory import reusing_memory
from explorer.training.referee import Referee, Watch, merit
from explorer.training.seeding import deterministic, repeatable

NO_CHECKPOINTS = Checkpoints(None)


@dataclass(frozen=True)
class Fitted:
    model: Model[Any]
    valid: dict[str, float]
    history: list[dict[str, float]]
    """For each epoch: its number, loss, seconds of training steps and validation metrics."""
    best_epoch: int = 0


def fit(
    model_type: type[Model[Any]],
    config: Config,
    view: TrainingView,
    valid: Queries,
    seed: int,
    device: torch.device,
    progress: Progress,
    watch: Watch | None = None,
    checkpoints: Checkpoints = NO_CHECKPOINTS,
) -> Fitted:
    """Fit each of the model's candidate settings, and return the best on validation, on the CPU."""
    candidates = model_type.candidates(config, view)

    def fit_one(number: int, candidate: Config) -> Fitted:
        which = f", settings {number} of {len(candidates)}" * (len(candidates) > 1)
        return _fit(model_type, candidate, view, valid, seed, device, progress, watch, checkpoints, which)

    return max(starmap(fit_one, enumerate(candidates, 1)), key=lambda fitted: merit(fitted.valid))


def fit_again(
    model: Model[Any],
    epochs: int,
    view: TrainingView,
    seed: int,
    device: torch.device,
    progress: Progress,
    checkpoints: Checkpoints,
) -> Fitted:
    """On more data and with no validation: the settings and the number of epochs are the ones that it chose.

    A blend keeps its weights. Were it to learn from all bundles, every new item it met would be an answer.
    """
    if isinstance(model, Blender):
        return Fitted(model.carried_to(view), {}, [])
    config = model.config.model_copy(update={"epochs": epochs} if epochs else {})
    return _fit(
        type(model), config, view, None, seed, device, progress, None, checkpoints, " on all the data"
    )


def _fit(
    model_type: type[Model[Any]],
    config: Config,
    view: TrainingView,
    valid: Queries | None,
    seed: int,
    device: torch.device,
    progress: Progress,
    watch: Watch | None,
    checkpoints: Checkpoints,
    which: str,
) -> Fitted:
    with repeatable(seed, device), reusing_memory():
        model = model_type(config, Shape.of(view))
        model.prepare(view)
        if isinstance(model, Blender):
            model.learn(view, progress)
        if not isinstance(model, NeuralModel | SelfTrainedModel):
            return Fitted(model, evaluate(model, valid) if valid else {}, [])
        with progress(f"Training {model.title}{which}", model.config.epochs) as bar:
            referee = Referee(model, valid, bar, watch)
            if isinstance(model, NeuralModel):
                _descend(model, view, device, referee, checkpoints)
            else:
                _follow(model, view, device, referee)
        return Fitted(model, referee.best, referee.history, referee.best_epoch)


def _descend(
    model: NeuralModel[Any],
    view: TrainingView,
    device: torch.device,
    referee: Referee,
    checkpoints: Checkpoints,
) -> None:
    descent = Descent(model, make_optimiser(model.to(device)))
    checkpoints.resume(descent, device)
    referee.recall(descent.history)
    descent.history, share = referee.history, model.config.averaging
    while not referee.is_over:
        started = time.perf_counter()
        loss = _train_epoch(model, descent.optimiser, view, device)
        seconds = time.perf_counter() - started
        latest = copy.deepcopy(model.state_dict())
        descent.averaged = {
            name: one.lerp(descent.averaged.get(name, one), share) for name, one in latest.items()
        }
        model.load_state_dict(descent.averaged)
        model.freeze()
        if referee.is_best(loss, seconds):
            descent.best = descent.averaged
        model.load_state_dict(latest)
        checkpoints.keep(descent, device, referee.is_over)
    model.load_state_dict(descent.best)
    model.cpu().freeze()


def _follow(model: SelfTrainedModel[Any], view: TrainingView, device: torch.device, referee: Referee) -> None:
    best, started = model.catalogue, time.perf_counter()

    def is_last(loss: float | None) -> bool:
        nonlocal best, started
        if referee.is_best(loss, time.perf_counter() - started):
            best = model.catalogue
        started = time.perf_counter()
        return referee.is_over

    with deterministic():
        model.descend(view, device, is_last)
    model.catalogue = best


def make_optimiser(model: NeuralModel[Any]) -> torch.optim.Adam:
    spared = set(model.undecayed())
    groups: list[dict[str, Any]] = [
        {"params": [one for one in model.parameters() if one not in spared]},
        {"params": model.undecayed(), "weight_decay": 0},
    ]
    return torch.optim.Adam(
        groups, model.config.learning_rate, weight_decay=model.config.weight_decay, fused=True
    )


def _train_epoch(
    model: NeuralModel[Any], optimiser: torch.optim.Adam, view: TrainingView, device: torch.device
) -> float:
    model.train()
    totals, count = [], 0
    for loss, size in model.losses(view, device):
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        totals.append(loss.detach() * size)
        count += size
    return float(torch.stack(totals).sum() / count)
