"""Trans and TransCL, as in CLHE's paper: self-attention over the projected features of a bundle's items."""

from typing import ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from explorer.models.base import Shape
from explorer.models.baskets import Baskets
from explorer.models.experiments import Space, Span
from explorer.models.layers import BundleEncoder
from explorer.models.losses import info_nce
from explorer.models.set_encoders import SetEncoder, SetEncoderConfig


class TransConfig(SetEncoderConfig):
    bundle_layers: PositiveInt = 1

    space: ClassVar[Space] = {**SetEncoderConfig.space, "projection_layers": Span(1, 3, 1)}


class TransCLConfig(TransConfig):
    bundle_contrast: NonNegativeFloat = 0.1
    bundle_temperature: PositiveFloat = 0.2

    space: ClassVar[Space] = {**TransConfig.space, "bundle_contrast": Span(0.01, 2.0)}


class Trans[TransConfigType: TransConfig](SetEncoder[TransConfigType]):
    name = "trans"
    title = "Trans"
    summary = "Attention over the seeds' content"
    config_type = TransConfig

    def __init__(self, config: TransConfigType, shape: Shape) -> None:
        super().__init__(config, shape)
        self.bundle_encoder = BundleEncoder(config.dim, config.bundle_layers)

    def encode_bundles(self, items: Tensor, bundles: Baskets) -> Tensor:
        return self.bundle_encoder.encode(items, bundles)

    def seed_attention(self, seeds: Baskets) -> Tensor:
        return self.bundle_encoder.shares(self.catalogue["items"], seeds)

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.bundle_encoder.parts(self.catalogue["items"], seeds) @ self.catalogue["items"].T


class TransCL(Trans[TransCLConfig]):
    name = "transcl"
    title = "TransCL"
    summary = "Trans, trained to see a bundle in half of its items"
    config_type = TransCLConfig

    def __init__(self, config: TransCLConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.bundle_head = nn.Linear(config.dim, config.dim)

    def extra_loss(self, items: Tensor, bundles: Baskets, encoded: Tensor) -> Tensor:
        whole, half = map(self.bundle_head, (encoded, self.encode_bundles(items, bundles.halves()[0])))
        return self.config.bundle_contrast * info_nce(whole, half, self.config.bundle_temperature)
