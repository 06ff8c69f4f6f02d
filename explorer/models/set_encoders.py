"""What RaMen's smaller baselines share: one table of items, and an encoder from a set of them to a vector."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from pydantic import PositiveInt
from torch import Tensor
from torch.nn.functional import dropout, normalize

from explorer.data.dataset import Modality
from explorer.data.view import TrainingView
from explorer.models.base import DropRate, FeatureConfig, NeuralConfig, Shape, lacks_features
from explorer.models.baskets import Baskets
from explorer.models.completer import NeuralCompleter
from explorer.models.experiments import Space, Span
from explorer.models.layers import BundleEncoder, Projections, xavier
from explorer.models.losses import catalogue_likelihood


class SetEncoderConfig(NeuralConfig, FeatureConfig):
    projection_layers: PositiveInt = 1
    """The depth of the MLP over each modality's features."""
    dropout: DropRate = 0.0
    """On the items' vectors."""

    space: ClassVar[Space] = {**NeuralConfig.space, "dropout": Span(0.0, 0.5, 0.1)}


class SetEncoder[SetEncoderConfigType: SetEncoderConfig](NeuralCompleter[SetEncoderConfigType]):
    """Scores by the inner product of a bundle's vector and an item's, and trains on RaMen's Eq. 16."""

    in_first_set = False

    def __init__(self, config: SetEncoderConfigType, shape: Shape) -> None:
        super().__init__(config, shape)
        self.projections = Projections(shape.feature_widths, config.dim, config.projection_layers)

    @classmethod
    def lacks(
        cls, config: SetEncoderConfigType, modalities: Sequence[Modality], view: TrainingView
    ) -> str | None:
        return lacks_features(config, modalities)

    def prepare(self, view: TrainingView) -> None:
        self.projections.prepare(view.features)

    def encode_items(self) -> Tensor:
        """[items, dim]: unless a model adds to it, the projected features at unit length."""
        return normalize(self.projections.content())

    @abstractmethod
    def encode_bundles(self, items: Tensor, bundles: Baskets) -> Tensor:
        """[bundles, dim]"""

    def encode_catalogue(self) -> dict[str, Tensor]:
        return {"items": dropout(self.encode_items(), self.config.dropout, self.training)}

    def score(self, seeds: Baskets) -> Tensor:
        items = self.catalogue["items"]
        return self.encode_bundles(items, seeds) @ items.T

    def loss(self, bundles: Baskets) -> Tensor:
        items = self.encode_catalogue()["items"]
        encoded = self.encode_bundles(items, bundles)
        return catalogue_likelihood(encoded @ items.T, bundles) + self.extra_loss(items, bundles, encoded)

    def extra_loss(self, items: Tensor, bundles: Baskets, encoded: Tensor) -> Tensor | float:
        return 0


class PropagatedMean[SetEncoderConfigType: SetEncoderConfig](SetEncoder[SetEncoderConfigType]):
    """Items start from their ID and their content, if any, and are propagated. A bundle is their mean."""

    def __init__(self, config: SetEncoderConfigType, shape: Shape) -> None:
        super().__init__(config, shape)
        self.ids = xavier(shape.items, config.dim)

    @classmethod
    def lacks(
        cls, config: SetEncoderConfigType, modalities: Sequence[Modality], view: TrainingView
    ) -> str | None:
        return None

    @abstractmethod
    def propagate(self, items: Tensor) -> Tensor:
        """[items, dim] -> what each gathers from the training bundles, [items, dim]"""

    def encode_items(self) -> Tensor:
        items = sum(map(normalize, self.projections().values()), self.ids)
        # Left unbounded, these score below popularity on validation.
        return normalize(items + self.propagate(items))

    def encode_bundles(self, items: Tensor, bundles: Baskets) -> Tensor:
        return bundles.mean(BundleEncoder.tokens(items, bundles))

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.score(seeds.one_by_one()) / seeds.mask.sum()
