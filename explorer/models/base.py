"""What every model provides. `completer.py` and `recommender.py` add each task's part."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, ClassVar, Self

import torch
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from explorer.data.dataset import MODALITIES, Modality, Task
from explorer.data.sparse import Matrix, Rows
from explorer.data.view import TrainingView
from explorer.models.experiments import Ablation, Settings, Space, Span

Share = Annotated[float, Field(ge=0, le=1)]
DropRate = Annotated[float, Field(ge=0, lt=1)]
IsLast = Callable[[float | None], bool]


class Config(BaseModel):
    """A model's settings. One that is None is chosen from the data or on validation."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    presets: ClassVar[Mapping[str, Settings]] = {}
    ablations: ClassVar[Mapping[str, Ablation]] = {}
    sweeps: ClassVar[Mapping[str, Sequence[float]]] = {}
    """The settings whose sensitivity the model's paper charts, each with the values to try."""
    space: ClassVar[Space] = {}
    """What `tune` searches. It holds every setting in which the model's candidates differ."""

    def departures(self) -> dict[str, Any]:
        """The settings that make a run differ from the model's default run."""
        return self.model_dump(exclude_defaults=True)

    def grid(self, **choices: Sequence[float]) -> list[Self]:
        """A copy for each combination of the choices. A setting that was given keeps its value."""
        unset = {name: values for name, values in choices.items() if getattr(self, name) is None}
        return [
            self.model_copy(update=dict(zip(unset, mix, strict=True))) for mix in product(*unset.values())
        ]

    def encoders(self) -> dict[Modality, str | None]:
        """The modalities that the model reads, each with its encoder; None stands for the dataset's own."""
        return {}


class FeatureConfig(Config):
    use_image: bool = True
    use_text: bool = True
    image_encoder: str | None = None
    text_encoder: str | None = None

    def encoders(self) -> dict[Modality, str | None]:
        return {kind: getattr(self, f"{kind}_encoder") for kind in MODALITIES if getattr(self, f"use_{kind}")}


class EpochConfig(Config):
    dim: PositiveInt = 64
    epochs: PositiveInt = 100
    patience: PositiveInt = 10
    """Stop after this many epochs without a better validation score."""


class NeuralConfig(EpochConfig):
    batch_size: PositiveInt = 256
    learning_rate: PositiveFloat = 3e-3
    weight_decay: NonNegativeFloat = 1e-5
    averaging: DropRate = 0.0
    """Validate and keep a moving average of each epoch's weights; this is the share of the earlier ones."""

    space: ClassVar[Space] = {"learning_rate": Span(1e-3, 3e-2), "weight_decay": Span(1e-7, 1e-3)}


class AttentionConfig(NeuralConfig, FeatureConfig):
    """For models that project features, then attend within each item and across the bundle."""

    projection_layers: PositiveInt = 1
    """The depth of the MLPs in RaMen's Eq. 1."""
    item_layers: PositiveInt = 1
    """L1, Eq. 3."""
    bundle_layers: PositiveInt = 1
    """L2, Eq. 4."""


@dataclass(frozen=True)
class Shape:
    """The sizes that fix a model's parameters, so that a stored run is rebuilt without its data."""

    items: int
    feature_widths: dict[Modality, int]
    users: int = 0
    bundles: int = 0

    @classmethod
    def of(cls, view: TrainingView) -> Self:
        widths = {kind: features.vectors.shape[1] for kind, features in view.features.items()}
        return cls(view.items, widths, *view.user_bundles.shape)


class Model[ConfigType: Config](nn.Module, ABC):
    """Scores every candidate for a query. Masking, ranking and metrics happen elsewhere.

    Once fitted, a model needs only its parameters, `catalogue` and `facts`: these are what a run stores.
    """

    task: ClassVar[Task]
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    config_type: ClassVar[type[Config]] = Config
    in_first_set: ClassVar[bool] = True
    """Whether it is trained when no model is named."""
    is_slow: ClassVar[bool] = False
    """Whether even `reproduce` leaves it out unless it is named."""

    def __init__(self, config: ConfigType, shape: Shape) -> None:
        super().__init__()
        self.config = config
        self.shape = shape
        self.catalogue: dict[str, Tensor] = {}
        """The tensors that scoring reads, computed once."""
        self.facts: dict[str, Any] = {}
        """What was settled from the data, such as a graph's threshold."""

    @property
    def device(self) -> torch.device:
        return next(iter(self.catalogue.values())).device

    @classmethod
    def missing_extra(cls) -> str | None:
        """The optional extra that training needs, if it is not installed."""
        return None

    @classmethod
    def lacks(cls, config: ConfigType, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        """The input that the model needs and the dataset does not have, if any."""
        return None

    @classmethod
    def candidates(cls, config: ConfigType, view: TrainingView) -> list[ConfigType]:
        """Settings for training to choose among on validation."""
        return [config]

    @abstractmethod
    def prepare(self, view: TrainingView) -> None:
        """Take in the training data. For a model that only counts, this is the whole fit."""

    @abstractmethod
    def answer(self, seeds: Matrix, users: Rows | None) -> Tensor:
        """[queries, candidates]; higher is better. Each task's base class turns this into its `score`."""


class NeuralModel[NeuralConfigType: NeuralConfig](Model[NeuralConfigType]):
    """A model that the training loop fits by gradient descent."""

    @abstractmethod
    def losses(self, view: TrainingView, device: torch.device) -> Iterator[tuple[Tensor, int]]:
        """One epoch: the loss and the size of each batch. The loop takes a step after each."""

    @abstractmethod
    def encode_catalogue(self) -> dict[str, Tensor]:
        """The tensors that `score` reads."""

    def undecayed(self) -> list[nn.Parameter]:
        """Parameters that weight decay leaves alone."""
        return []

    def freeze(self) -> Self:
        """Switch noise off and encode the catalogue with the current weights."""
        self.eval()
        with torch.no_grad():
            self.catalogue = {name: tensor.clone() for name, tensor in self.encode_catalogue().items()}
        return self


class SelfTrainedModel[EpochConfigType: EpochConfig](Model[EpochConfigType]):
    """A model whose library runs the epochs itself."""

    @abstractmethod
    def descend(self, view: TrainingView, device: torch.device, is_last: IsLast) -> None:
        """After each epoch, make a new `catalogue` and call `is_last` with the loss, if it is known."""


def lacks_features(config: FeatureConfig, modalities: Sequence[Modality]) -> str | None:
    return None if set(config.encoders()) & set(modalities) else "item photos or text"
