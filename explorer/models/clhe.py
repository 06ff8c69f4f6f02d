"""CLHE (Ma et al.): a hierarchical encoder with contrastive learning, RaMen's main baseline."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from explorer.data.dataset import Modality
from explorer.data.sparse import Matrix, column_counts, entries, sizes
from explorer.data.view import TrainingView
from explorer.models.base import AttentionConfig, Shape, lacks_features
from explorer.models.baskets import Baskets
from explorer.models.completer import NeuralCompleter
from explorer.models.experiments import Space, Span
from explorer.models.layers import BundleEncoder, ItemEncoder, Projections, xavier
from explorer.models.losses import catalogue_likelihood, contrasted_items, info_nce

COLLABORATIVE_WIDTH = 64


class CLHEConfig(AttentionConfig):
    feature_noise: NonNegativeFloat = 0.02
    item_contrast: NonNegativeFloat = 0.1
    item_temperature: PositiveFloat = 0.5
    bundle_contrast: NonNegativeFloat = 0.1
    bundle_temperature: PositiveFloat = 0.2

    space: ClassVar[Space] = {
        **AttentionConfig.space,
        "projection_layers": Span(1, 3, 1),
        "item_contrast": Span(0.01, 2.0),
        "bundle_contrast": Span(0.01, 2.0),
    }


class ThreeTokenEncoder(nn.Module):
    """An item from its content, its ID and its collaborative vector. -> [items, dim]"""

    def __init__(self, config: CLHEConfig, shape: Shape) -> None:
        super().__init__()
        self.projections = Projections(shape.feature_widths, config.dim, config.projection_layers)
        self.ids = xavier(shape.items, config.dim)
        self.collaborative = xavier(config.dim, COLLABORATIVE_WIDTH)
        self.attention = ItemEncoder(config.dim, config.item_layers)

    def forward(self, pretrained: Tensor) -> Tensor:
        content = self.projections.content()
        collaborative = torch.where(
            pretrained.any(1, keepdim=True), pretrained @ self.collaborative.T, content
        )
        return self.attention.encode([content, self.ids, collaborative])


class CLHE(NeuralCompleter[CLHEConfig]):
    name = "clhe"
    title = "CLHE"
    summary = "Attention over content, ID and purchase tokens"
    config_type = CLHEConfig
    pretrained: Tensor

    def __init__(self, config: CLHEConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.seed_encoder = ThreeTokenEncoder(config, shape)
        self.candidate_encoder = ThreeTokenEncoder(config, shape)
        self.bundle_encoder = BundleEncoder(config.dim, config.bundle_layers)
        self.item_head = nn.Linear(config.dim, config.dim)
        self.bundle_head = nn.Linear(config.dim, config.dim)

    @classmethod
    def lacks(cls, config: CLHEConfig, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        return lacks_features(config, modalities)

    def prepare(self, view: TrainingView) -> None:
        self.seed_encoder.projections.prepare(view.features)
        self.candidate_encoder.projections.prepare(view.features)
        self.register_buffer("pretrained", collaborative_vectors(view.history), persistent=False)

    def encode_catalogue(self) -> dict[str, Tensor]:
        return {
            "seeds": self.seed_encoder(self.pretrained),
            "candidates": self.candidate_encoder(self.pretrained),
        }

    def score(self, seeds: Baskets) -> Tensor:
        return self.bundle_encoder.encode(self.catalogue["seeds"], seeds) @ self.catalogue["candidates"].T

    def seed_attention(self, seeds: Baskets) -> Tensor:
        return self.bundle_encoder.shares(self.catalogue["seeds"], seeds)

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.bundle_encoder.parts(self.catalogue["seeds"], seeds) @ self.catalogue["candidates"].T

    def loss(self, bundles: Baskets) -> Tensor:
        config, catalogue = self.config, self.encode_catalogue()
        whole = self.bundle_encoder.encode(catalogue["seeds"], bundles)
        loss = catalogue_likelihood(whole @ catalogue["candidates"].T, bundles)
        if config.item_contrast:
            items = catalogue["candidates"].index_select(0, contrasted_items(bundles))
            first, second = (
                self.item_head(items + config.feature_noise * torch.randn_like(items)) for _ in range(2)
            )
            loss = loss + config.item_contrast * info_nce(first, second, config.item_temperature)
        if config.bundle_contrast:
            half = self.bundle_encoder.encode(catalogue["seeds"], bundles.halves()[0])
            first, second = self.bundle_head(whole), self.bundle_head(half)
            loss = loss + config.bundle_contrast * info_nce(first, second, config.bundle_temperature)
        return loss


def collaborative_vectors(history: Matrix) -> Tensor:
    """[items, 64]: a randomised SVD of the degree-normalised history. Zero for an item with no users."""
    if not history.nnz:
        return torch.zeros(history.shape[1], COLLABORATIVE_WIDTH)
    users, items = entries(history)
    buyers = column_counts(history)
    values = ((sizes(history)[users] * buyers[items]) ** -0.5).astype(np.float32)
    places = torch.as_tensor(np.stack([users, items]))
    matrix = torch.sparse_coo_tensor(places, torch.as_tensor(values), history.shape, check_invariants=False)
    _, strengths, vectors = torch.svd_lowrank(matrix.coalesce(), q=min(COLLABORATIVE_WIDTH, *history.shape))
    vectors = normalize(vectors * strengths) * torch.as_tensor(buyers > 0)[:, None]
    return pad(vectors, (0, COLLABORATIVE_WIDTH - vectors.shape[1]))
