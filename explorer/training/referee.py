"""Validation after each epoch: which epoch to keep, and when to stop."""

import math
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

from explorer.data.dataset import Queries
from explorer.errors import DivergedError
from explorer.evaluation.metrics import METRICS, evaluate
from explorer.models.base import Model

type Watch = Callable[[int, float], None]
"""Hears each epoch's number and the best merit so far. It may raise, to end the training."""


def merit(metrics: dict[str, float]) -> float:
    """What validation maximises. Recall alone cannot tell epochs apart on a small catalogue."""
    return metrics["recall@20"] + metrics["ndcg@20"]


class Referee:
    """With no validation part, as in a refit, every epoch is run and the last is kept."""

    def __init__(self, model: Model[Any], valid: Queries | None, bar: tqdm[Any], watch: Watch | None) -> None:
        self._model, self._valid, self._bar, self._watch = model, valid, bar, watch
        self.history: list[dict[str, float]] = []
        self.best: dict[str, float] = {}
        self.best_epoch = 0

    def is_best(self, loss: float | None, seconds: float) -> bool:
        """Validate the epoch that has just ended, with the model as it stands."""
        if not math.isfinite(loss or 0):
            raise DivergedError(
                f"The loss of {self._model.name} is no longer a number. Try a lower learning_rate."
            )
        metrics = evaluate(self._model, self._valid) if self._valid else {}
        told = {} if loss is None else {"loss": loss}
        return self._note({"epoch": len(self.history) + 1, **told, "seconds": seconds, **metrics})

    def recall(self, history: list[dict[str, float]]) -> None:
        """Take up the epochs that came before a checkpoint."""
        for entry in history:
            self._note(entry)

    def _note(self, entry: dict[str, float]) -> bool:
        self.history.append(entry)
        epoch, metrics = len(self.history), {name: entry[name] for name in entry if name in METRICS}
        if not self.best or merit(metrics) > merit(self.best):
            self.best_epoch, self.best = epoch, metrics
        if self.best:
            self._bar.set_postfix_str(f"validation Recall@20 {self.best['recall@20']:.3f}", refresh=False)
        self._bar.update()
        if self._watch:
            self._watch(epoch, merit(self.best))
        return self.best_epoch == epoch

    @property
    def is_over(self) -> bool:
        epochs, config = len(self.history), self._model.config
        return bool(epochs >= config.epochs or epochs - self.best_epoch >= config.patience)
