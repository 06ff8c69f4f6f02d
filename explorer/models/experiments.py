"""What a config declares for experiments: the space that `tune` searches, and ablations by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

type Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Span:
    """Numbers from `low` to `high`: in steps, or with no step on a logarithmic scale."""

    low: float
    high: float
    step: float | None = None


type Space = Mapping[str, Span | Sequence[bool]]


@dataclass(frozen=True)
class Ablation:
    title: str
    settings: Settings
    beside: Settings = field(default_factory=dict)
    """Settings that turn the part on, for a model that has it off."""
