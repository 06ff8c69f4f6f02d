"""What CrossCBR and BunCa share: a view of user-bundle pairs, and views that go through items."""

from typing import ClassVar, NamedTuple

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from explorer.data.sparse import Matrix
from explorer.models.base import DropRate, Shape
from explorer.models.experiments import Space, Span
from explorer.models.layers import xavier
from explorer.models.losses import info_nce
from explorer.models.propagation import MeanPooling, Propagation
from explorer.models.recommender import NeuralRecommender, PairwiseConfig, Triples


class MultiViewConfig(PairwiseConfig):
    learning_rate: PositiveFloat = 6e-3
    weight_decay: NonNegativeFloat = 1e-4
    layers: PositiveInt = 1
    """H, BunCa's Eq. 2."""
    contrast: NonNegativeFloat = 0.04
    """Lambda 1, BunCa's Eq. 19."""
    contrast_temperature: PositiveFloat = 0.25
    """Tau, BunCa's Eq. 12."""
    bundle_edge_dropout: DropRate = 0.4
    """On the user-bundle graph."""
    item_edge_dropout: DropRate = 0.4
    """On the graphs of users and of bundles with their items."""
    pooling_dropout: DropRate = 0.4

    space: ClassVar[Space] = {
        **PairwiseConfig.space,
        "contrast": Span(0.01, 0.5),
        "contrast_temperature": Span(0.1, 0.5, 0.05),
    }


class View(NamedTuple):
    """One view's embeddings: [users, dim] and [bundles, dim]."""

    users: Tensor
    bundles: Tensor

    def scores(self, user: int, other: View) -> Tensor:
        """This view of the user against the other view of every bundle."""
        return other.bundles @ self.users[user]

    def beside(self, other: View) -> View:
        """Both views end to end, so that their scores add up."""
        return View(*(torch.cat(both, 1) for both in zip(self, other, strict=True)))

    def contrast(self, other: View, batch: Triples, temperature: float) -> Tensor:
        """The mean of InfoNCE between the two views over the batch's distinct users, and distinct bundles."""
        users, bundles = (
            info_nce(mine.index_select(0, rows), theirs.index_select(0, rows), temperature)
            for mine, theirs, rows in zip(
                self, other, (batch.users.unique(), batch.taken.unique()), strict=True
            )
        )
        return (users + bundles) / 2


class ItemView(nn.Module):
    """Propagates between items and one kind of owner, and pools the items for the other kind.

    ([owners, dim], [items, dim]) -> ([owners, dim], [others, dim])
    """

    def __init__(self, config: MultiViewConfig) -> None:
        super().__init__()
        self.propagation = Propagation(config.layers, config.item_edge_dropout)
        self.pooling = MeanPooling(config.pooling_dropout)

    def connect(self, owner_items: Matrix, other_items: Matrix) -> None:
        self.propagation.connect(owner_items)
        self.pooling.build(other_items)

    def forward(self, owners: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
        owners, items = self.propagation(owners, items)
        return owners, self.pooling(items)


class MultiView[MultiViewConfigType: MultiViewConfig](NeuralRecommender[MultiViewConfigType]):
    reads_histories = True

    def __init__(self, config: MultiViewConfigType, shape: Shape) -> None:
        super().__init__(config, shape)
        self.items = xavier(shape.items, config.dim)
        self.bundle_level = Propagation(config.layers, config.bundle_edge_dropout)
        self.user_preference = ItemView(config)

    def stored_view(self, name: str) -> View:
        return View(*(self.catalogue[f"{name}.{side}"] for side in View._fields))


def by_name(views: dict[str, View]) -> dict[str, Tensor]:
    """Catalogue entries that `stored_view` reads back."""
    return {f"{name}.{side}": table for name, view in views.items() for side, table in view._asdict().items()}
