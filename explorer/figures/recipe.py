"""A figure's recipe: all that is needed to draw it again from the same data and runs. It holds no path."""

from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveInt, ValidationError

from explorer.data.dataset import Modality, Task
from explorer.data.readers.files import read_json_object
from explorer.errors import InputError, problems
from explorer.evaluation.metrics import Metric
from explorer.insight.influence import Measure
from explorer.insight.pins import Pin

FORMAT_VERSION = 1
type Kind = Literal["showcase", "influence", "hyperedges", "leaderboard", "ablation", "sensitivity"]
type SizeName = Literal["two-column", "one-column", "slide"]
KINDS: tuple[Kind, ...] = get_args(Kind.__value__)
SIZE_NAMES: tuple[SizeName, ...] = get_args(SizeName.__value__)
OPTIONS: dict[Kind, set[str]] = {
    "showcase": {"cases", "k", "titles"},
    "influence": {"cases", "item", "partner", "graph", "weights", "measure", "pairs", "threshold"},
    "hyperedges": {"cases", "k", "titles", "modality"},
    "leaderboard": {"k", "metric"},
    "ablation": {"k", "metric", "model", "base"},
    "sensitivity": {"k", "metric", "model", "base", "setting"},
}


class Recipe(BaseModel):
    """What is left open is filled in before drawing, so a stored recipe depends on no default."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    format_version: int = FORMAT_VERSION
    figure: Kind
    size: SizeName = "two-column"
    task: Task | None = None
    runs: tuple[str, ...] = ()
    cases: tuple[Pin, ...] = ()
    k: int | None = Field(None, ge=1, le=1000)
    """The length of a row, or a chart's cut-off."""
    titles: bool = False
    """Whether photos have their titles under them."""
    item: str | None = None
    """For a graph around an item, in place of a bundle's."""
    partner: str | None = None
    graph: str | None = None
    """BunCa's sub-view."""
    weights: PositiveInt | None = None
    """One prospect or layer, in place of their mean."""
    measure: Measure = "lift"
    pairs: int = Field(7, ge=1, le=15)
    threshold: NonNegativeFloat = 0
    modality: Modality | None = None
    metric: Metric = "recall"
    model: str | None = None
    base: str | None = None
    """The run that the variants depart from."""
    setting: str | None = None

    dataset: str = ""
    protocol: str | None = None
    split_seed: int | None = None
    fingerprint: str | None = None
    """Of the data and the split."""
    output: dict[str, Any] = {}
    """Of the file that it came with: its `format`, `sha256` and `caption`, and what it was `made_with`."""

    @classmethod
    def of(cls, fields: dict[str, Any], whose: str = "The figure") -> Self:
        if isinstance(version := fields.get("format_version"), int) and version > FORMAT_VERSION:
            raise InputError(f"{whose} needs a newer Bundle Explorer.")
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"{whose} cannot use {problems(error)}.") from error

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return cls.of(read_json_object(Path(path).expanduser()), f"The recipe {path}")

    def check_options(self) -> None:
        for name in set().union(*OPTIONS.values()) - OPTIONS[self.figure]:
            if getattr(self, name) != Recipe.model_fields[name].default:
                raise InputError(f"The {self.figure} figure has no option {name!r}.")
        if self.partner and not self.item:
            raise InputError("A partner needs an item beside it.")
        if self.item and self.cases:
            raise InputError("Name a bundle or an item, not both.")

    def filled(self, **defaults: object) -> Self:
        return self.model_copy(
            update={key: value for key, value in defaults.items() if not getattr(self, key)}
        )


def recipe_path(figure: Path) -> Path:
    return figure.with_name(f"{figure.name}.json")
