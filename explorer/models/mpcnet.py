"""BunCa's Multi-Prospect Causation Network, adapted by us to complete bundles with no users."""

from typing import ClassVar

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from explorer.data.view import TrainingView
from explorer.models.base import DropRate, NeuralConfig, Shape, Share
from explorer.models.baskets import Baskets
from explorer.models.capabilities import EdgeWeights
from explorer.models.completer import NeuralCompleter
from explorer.models.experiments import Space, Span
from explorer.models.graph import ItemGraph, Prospects
from explorer.models.layers import xavier
from explorer.models.losses import catalogue_likelihood


class MPCNetConfig(NeuralConfig):
    learning_rate: PositiveFloat = 1e-2
    min_count: PositiveInt | None = None
    """Bundles that two items must share to be linked, Eq. 4."""
    prospects: PositiveInt = 2
    """L, Eq. 5."""
    alpha: Share = 0.5
    """The neighbours' share of an item's embedding, Eq. 8."""
    attention_dropout: DropRate = 0.1
    embedding_dropout: DropRate = 0.4

    space: ClassVar[Space] = {
        **NeuralConfig.space,
        "alpha": Span(0.1, 0.9, 0.1),
        "embedding_dropout": Span(0.0, 0.6, 0.1),
    }


class MPCNet(NeuralCompleter[MPCNetConfig]):
    """BunCa's Eq. 3-8 on the training bundles' graph; the mean of the seeds predicts the rest of a bundle."""

    name = "mpcnet"
    title = "MPCNet"
    summary = "BunCa's directed item weights; our adaptation to completion"
    config_type = MPCNetConfig

    def __init__(self, config: MPCNetConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.ids = xavier(shape.items, config.dim)
        self.graph = ItemGraph()
        # Fed raw embeddings and decayed, the scorer shrinks until every weight is 1 over the degree.
        self.prospects = Prospects(config.prospects, config.dim, config.attention_dropout, unit_inputs=True)

    def undecayed(self) -> list[nn.Parameter]:
        return list(self.prospects.parameters())

    def prepare(self, view: TrainingView) -> None:
        self.facts = self.graph.build(view.bundles, "training bundles", self.config.min_count)  # Eq. 3-4

    def encode_catalogue(self) -> dict[str, Tensor]:
        ids = nn.functional.dropout(self.ids, self.config.embedding_dropout, self.training)
        gathered, weights = self.prospects(ids, self.graph)  # Eq. 5-7
        items = ids.lerp(gathered, self.config.alpha)  # Eq. 8
        return {"items": items, **self.graph.with_weights(weights)}

    def score(self, seeds: Baskets) -> Tensor:
        return _scores(self.catalogue["items"], seeds)

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.score(seeds.one_by_one()) / seeds.mask.sum()

    def loss(self, bundles: Baskets) -> Tensor:
        seeds, hidden = bundles.halves()
        scores = _scores(self.encode_catalogue()["items"], seeds)
        # Seeds are never ranked, so they should not compete with the hidden items here either.
        scores[seeds.mask.nonzero()[:, 0], seeds.items[seeds.mask]] = torch.finfo(scores.dtype).min
        return catalogue_likelihood(scores, hidden)

    def edge_weights(self) -> list[EdgeWeights]:
        return [self.graph.stored(self.catalogue, self.facts, "prospect")] if self.config.alpha else []


def _scores(items: Tensor, seeds: Baskets) -> Tensor:
    return seeds.mean(seeds.gather(items)) @ items.T
