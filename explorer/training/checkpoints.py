"""Where a long training stands, so that it goes on from there and ends as it would have."""

import hashlib
import json
import logging
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from explorer.models.base import NeuralModel
from explorer.tables import write_bytes

type Weights = dict[str, Tensor]
SECONDS_BETWEEN = 20.0

logger = logging.getLogger(__name__)


@dataclass
class Descent:
    """All that one epoch hands to the next, but the random state."""

    model: NeuralModel[Any]
    optimiser: torch.optim.Adam
    averaged: Weights = field(default_factory=dict)
    best: Weights = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)


class Checkpoints:
    """Those of one run, with a file for each of its candidate settings. With no folder, none are kept."""

    def __init__(self, folder: Path | None, *identity: object) -> None:
        self._folder, self._identity = folder, identity
        self._used: list[Path] = []
        self._last = time.monotonic()

    def resume(self, descent: Descent, device: torch.device) -> None:
        if not (path := self._path(descent)) or not path.exists():
            return
        try:
            groups: dict[str, Weights] = {}
            for key, tensor in load(path.read_bytes()).items():
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = tensor
            shapes = [
                {name: one.shape for name, one in part.items()}
                for part in (groups["model"], descent.model.state_dict())
            ]
            if shapes[0] != shapes[1]:
                raise ValueError("its weights are not this model's")
            history = json.loads(groups["loop"]["history"].numpy().tobytes())
        except (OSError, ValueError, LookupError, SafetensorError) as error:
            logger.warning("The checkpoint %s is damaged (%s), so training starts afresh.", path, error)
            return
        descent.model.load_state_dict(groups["model"])
        moments = {
            int(group.removeprefix("adam")): one for group, one in groups.items() if group.startswith("adam")
        }
        descent.optimiser.load_state_dict(descent.optimiser.state_dict() | {"state": moments})
        descent.averaged, descent.best = (
            {name: one.to(device) for name, one in groups[group].items()} for group in ("averaged", "best")
        )
        descent.history = history
        torch.set_rng_state(groups["loop"]["cpu"])
        if device.type == "cuda":
            torch.cuda.set_rng_state(groups["loop"]["cuda"], device)
        logger.warning(
            "Note: %s goes on from its checkpoint after epoch %d.", descent.model.title, len(history)
        )

    def keep(self, descent: Descent, device: torch.device, is_over: bool) -> None:
        """Now and then; and when a candidate that had a checkpoint ends, so that it is not trained again."""
        is_due = time.monotonic() - self._last >= SECONDS_BETWEEN
        if not (path := self._path(descent)) or not (path.exists() if is_over else is_due):
            return
        history = torch.frombuffer(bytearray(json.dumps(descent.history).encode()), dtype=torch.uint8)
        loop = {"history": history, "cpu": torch.get_rng_state()}
        groups = {
            "model": descent.model.state_dict(),
            "averaged": descent.averaged,
            "best": descent.best,
            "loop": loop | ({"cuda": torch.cuda.get_rng_state(device)} if device.type == "cuda" else {}),
            **{f"adam{number}": one for number, one in descent.optimiser.state_dict()["state"].items()},
        }
        tensors = {
            f"{group}/{name}": one.cpu().clone()
            for group, named in groups.items()
            for name, one in named.items()
        }
        try:
            write_bytes(save(tensors), path)
        except OSError as error:
            logger.warning("Note: no checkpoint could be written to %s: %s.", path.parent, error.strerror)
        self._last = time.monotonic()

    def discard(self) -> None:
        for path in self._used:
            path.unlink(missing_ok=True)

    def _path(self, descent: Descent) -> Path | None:
        if not self._folder:
            return None
        key = json.dumps(
            [descent.model.name, descent.model.config.model_dump(), *self._identity], default=str
        )
        path = self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"
        self._used += [path] * (path not in self._used)
        return path
