"""What a user asked to train, checked and named before any time is spent on it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from explorer.data.dataset import MODALITIES, Modality, Task
from explorer.errors import InputError, whole_number
from explorer.models import configure, model_type
from explorer.models.base import Config
from explorer.models.experiments import Settings, Space
from explorer.training.record import Record, settings_text

LABELS = ("preset", "ablation")
"""Settings that stand for several others. Given settings win over a preset, and an ablation over both."""


@dataclass(frozen=True)
class Request:
    model: str
    seed: int
    config: Config
    settings: dict[str, Any]
    """The labels, and what departs from the preset or the defaults. Asking for these gives `config`."""
    preset: dict[str, Any]
    given_name: str | None

    @classmethod
    def of(
        cls,
        model: str,
        seed: int,
        name: str | None,
        settings: Settings,
        presets: Mapping[str, Settings] | None = None,
    ) -> Self:
        """`presets` are the model's own, unless they are given."""
        if name is not None and not name.strip():
            raise InputError("A run's name cannot be empty.")
        kind, given = model_type(model), dict(settings)
        presets = kind.config_type.presets if presets is None else presets
        preset = _label(kind.name, "preset", given.pop("preset", None), presets)
        ablation = _label(kind.name, "ablation", given.pop("ablation", None), kind.config_type.ablations)
        start = dict(presets[preset]) if preset else {}
        config = configure(model, start | given)
        identity = _departures(config, configure(model, start)) | {"preset": preset, "ablation": ablation}
        if ablation:
            config = _ablated(kind.name, config, ablation)
        named = {key: value for key, value in sorted(identity.items()) if value or key not in LABELS}
        return cls(kind.name, whole_number("The seed", seed, least=0), config, named, start, name)

    @property
    def task(self) -> Task:
        return model_type(self.model).task

    @property
    def open_space(self) -> Space:
        """The model's search space, less the settings that were given."""
        return {key: one for key, one in self.config.space.items() if key not in self.config.model_fields_set}

    @property
    def ablated_modalities(self) -> set[Modality]:
        ablation = self.config.ablations.get(self.settings.get("ablation", ""))
        return {kind for kind in MODALITIES if ablation and f"use_{kind}" in ablation.settings}

    @property
    def name(self) -> str:
        """As given, else such as `ramen`, `ramen-seed2` or `ramen-gamma=0.3`."""
        parts = [self.model, settings_text(self.settings, "-"), f"seed{self.seed}" * bool(self.seed)]
        return self.given_name or "-".join(filter(None, parts))

    def is_met_by(self, record: Record) -> bool:
        same = (record.model, record.seed, record.settings) == (self.model, self.seed, self.settings)
        return same and self.given_name in (None, record.name)

    def ablating(self, whole: Record) -> Self:
        """With the settings that validation chose for the whole run, so that nothing but the part differs."""
        config = configure(self.model, whole.config)
        return replace(self, config=_ablated(self.model, config, self.settings["ablation"]))


def run_name(name: str | None, seed: int, seeds: Collection[object]) -> str | None:
    """The name that was given to several seeds, for one of them."""
    return name and name + f"-seed{seed}" * (len(seeds) > 1 and seed != 0)


def _label(model: str, kind: str, given: object, known: Collection[str]) -> str | None:
    if given is not None and str(given).lower() not in known:
        advice = f"Choose from {', '.join(known)}." if known else "It has none."
        if kind == "preset":
            advice += " `bundle-explorer tune` makes one for a dataset and split."
        raise InputError(f"{model} has no {kind} {given!r}. {advice}")
    return None if given is None else str(given).lower()


def _departures(config: Config, start: Config) -> dict[str, Any]:
    before, fixed = start.model_dump(), set(config.departures()) - set(start.departures())
    return {key: value for key, value in config.model_dump().items() if value != before[key] or key in fixed}


def _ablated(model: str, whole: Config, name: str) -> Config:
    ablation = whole.ablations[name]
    config = configure(model, whole.model_dump(exclude_unset=True) | dict(ablation.settings))
    if config.model_dump() == whole.model_dump():
        advice = f" Set {settings_text(ablation.beside)} beside it." if ablation.beside else ""
        raise InputError(
            f"The ablation {name} would change nothing: {model} has {settings_text(ablation.settings)} "
            f"already.{advice}"
        )
    return config
