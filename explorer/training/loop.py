"""The one training loop. Validation picks the settings and the epoch; the test part never comes here."""

import copy
import time
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import torch
from tqdm import tqdm

from explorer.data.dataset import Queries
from explorer.data.view import TrainingView
from explorer.errors import InputError
from explorer.evaluation.metrics import evaluate
from explorer.models.base import Config, Model, NeuralModel, Shape
from explorer.progress import Progress
from explorer.training.seeding import repeatable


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
) -> Fitted:
    """Fit each of the model's candidate settings, and return the best on validation, on the CPU."""
    widths = {kind: features.vectors.shape[1] for kind, features in view.features.items()}
    shape = Shape(view.items, widths, *view.user_bundles.shape)
    candidates = model_type.candidates(config, view)

    def fit_one(number: int, candidate: Config) -> Fitted:
        with repeatable(seed, device):
            model = model_type(candidate, shape)
            model.prepare(view)
            if isinstance(model, NeuralModel):
                which = f", settings {number} of {len(candidates)}" * (len(candidates) > 1)
                with progress(f"Training {model.title}{which}", model.config.epochs) as bar:
                    return _descend(model, view, valid, device, bar)
        return Fitted(model, evaluate(model, valid), [])

    return max(starmap(fit_one, enumerate(candidates, 1)), key=lambda fitted: merit(fitted.valid))


def merit(metrics: dict[str, float]) -> float:
    """What validation maximises. Recall alone cannot tell epochs apart on a small catalogue."""
    return metrics["recall@20"] + metrics["ndcg@20"]


def _descend(
    model: NeuralModel[Any], view: TrainingView, valid: Queries, device: torch.device, bar: "tqdm[Any]"
) -> Fitted:
    config = model.config
    optimiser = make_optimiser(model.to(device))
    history: list[dict[str, float]] = []
    best_metrics: dict[str, float] = {}
    best_epoch, best_weights = 0, model.state_dict()
    averaged: dict[str, torch.Tensor] = {}
    for epoch in range(1, config.epochs + 1):
        started = time.perf_counter()
        loss = _train_epoch(model, optimiser, view, device)
        seconds = time.perf_counter() - started
        latest = copy.deepcopy(model.state_dict())
        averaged = {name: one.lerp(averaged.get(name, one), config.averaging) for name, one in latest.items()}
        model.load_state_dict(averaged)
        metrics = evaluate(model.freeze(), valid)
        model.load_state_dict(latest)
        history.append({"epoch": epoch, "loss": loss, "seconds": seconds, **metrics})
        if not best_metrics or merit(metrics) > merit(best_metrics):
            best_epoch, best_metrics, best_weights = epoch, metrics, averaged
        bar.set_postfix_str(f"validation Recall@20 {best_metrics['recall@20']:.3f}", refresh=False)
        bar.update()
        if epoch - best_epoch >= config.patience:
            break
    model.load_state_dict(best_weights)
    return Fitted(model.cpu().freeze(), best_metrics, history, best_epoch)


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
    mean = torch.stack(totals).sum() / count
    if not mean.isfinite():
        raise InputError(f"The loss of {model.name} is no longer a number. Try a lower learning_rate.")
    return float(mean)
