"""What a user asked to train, checked and named before any time is spent on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from explorer.data.dataset import Task
from explorer.errors import InputError, whole_number
from explorer.models import configure, model_type
from explorer.models.base import Config
from explorer.training.record import Record


@dataclass(frozen=True)
class Request:
    model: str
    seed: int
    config: Config
    given_name: str | None

    @classmethod
    def of(cls, model: str, seed: int, name: str | None, settings: Mapping[str, object]) -> Self:
        if name is not None and not name.strip():
            raise InputError("A run's name cannot be empty.")
        return cls(
            model_type(model).name, whole_number("The seed", seed, least=0), configure(model, settings), name
        )

    @property
    def task(self) -> Task:
        return model_type(self.model).task

    @property
    def settings(self) -> dict[str, Any]:
        return dict(sorted(self.config.departures().items()))

    @property
    def name(self) -> str:
        """As given, else such as `ramen`, `ramen-seed2` or `ramen-gamma=0.3`."""
        parts = [self.model, *(f"{key}={value}" for key, value in self.settings.items())]
        return self.given_name or "-".join(parts + [f"seed{self.seed}"] * bool(self.seed))

    def is_met_by(self, record: Record) -> bool:
        same = (record.model, record.seed, record.settings) == (self.model, self.seed, self.settings)
        return same and self.given_name in (None, record.name)
