"""run.json: everything about a run but its tensors."""

from collections.abc import Mapping
from datetime import datetime
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from explorer.data.dataset import Modality, Task

FORMAT_VERSION = 1
PREDICTIONS = "predictions"
"""The `model` of a run that is a user's file of predictions."""


class Record(BaseModel):
    format_version: int = FORMAT_VERSION
    name: str
    model: str
    seed: int
    settings: dict[str, Any]
    """What was asked for, where it differs from the defaults. For a user's own model, its `name`."""
    preset: dict[str, Any]
    """What the preset that `settings` names held at the time."""
    config: dict[str, Any]
    """Every setting that was used, with those chosen on validation."""
    facts: dict[str, Any]
    feature_widths: dict[Modality, int]
    feature_sources: dict[Modality, str]
    dataset: str
    source: str
    protocol: str
    split_seed: int
    data_fingerprint: str
    split_fingerprint: str
    created: datetime
    device: str
    seconds: float
    """Fitting and validation; not feature extraction."""
    best_epoch: int
    history: list[dict[str, float]]
    valid: dict[str, float]
    test: dict[str, float]
    """Without the metrics that reach beyond the lists of a file of predictions."""


def summary(record: Record, task: Task) -> dict[str, Any]:
    """How it was trained and what it scored. `seconds_per_epoch` counts training steps only."""
    return {
        "run": record.name,
        "model": record.model,
        "task": task,
        "seed": record.seed,
        "settings": record.settings,
        "epochs": len(record.history),
        "best_epoch": record.best_epoch,
        "seconds": record.seconds,
        "seconds_per_epoch": fmean([epoch["seconds"] for epoch in record.history] or [0]),
        "valid": record.valid,
        "test": record.test,
    }


def settings_text(settings: Mapping[str, object], separator: str = " ") -> str:
    """As `--set` takes them."""
    return separator.join(f"{key}={value}" for key, value in settings.items())
