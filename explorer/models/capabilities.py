"""What a model can show or do. Pages ask for these, never for a model's name."""

from dataclasses import dataclass
from typing import ClassVar, Protocol, Self, runtime_checkable

from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.view import TrainingView
from explorer.models.baskets import Baskets


@dataclass(frozen=True)
class EdgeWeights:
    """Attention on an item graph. The arrows into item i are `offsets[i]:offsets[i + 1]`, and sum to 1."""

    offsets: Tensor
    senders: Tensor
    weights: Tensor
    """[edges, views]"""
    view_name: str
    """What one column of `weights` is, such as a prospect or a layer."""
    source: str
    """The baskets that the graph was counted from."""
    min_count: int
    name: str = ""
    """Tells a model's graphs apart, where it has several."""


@runtime_checkable
class ShowsInfluence(Protocol):
    def edge_weights(self) -> list[EdgeWeights]:
        """One for each item graph that the settings leave on."""


@runtime_checkable
class ShowsScoreParts(Protocol):
    def score_parts(self, user: int) -> dict[str, Tensor]:
        """Named parts [bundles] that add up to the user's scores."""


@runtime_checkable
class ShowsItemParts(Protocol):
    parts_legend: ClassVar[str]

    def item_parts(self, seeds: Baskets) -> dict[str, Tensor]:
        """Named parts [queries, items] that add up to the scores."""


@runtime_checkable
class ShowsSeedParts(Protocol):
    def seed_parts(self, seeds: Baskets) -> Tensor:
        """For a single basket: [seeds, items], whose rows add up to the scores."""


@runtime_checkable
class ShowsSeedAttention(Protocol):
    def seed_attention(self, seeds: Baskets) -> Tensor:
        """[queries, longest]: each seed's share of the bundle's encoding. A row adds up to 1."""


@runtime_checkable
class ShowsHyperedges(Protocol):
    def item_hyperedge_logits(self) -> dict[Modality, Tensor]:
        """[items, hyperedges], whose softmax is the membership; zero where an item lacks the input."""

    def bundle_hyperedge_logits(self, bundles: Baskets) -> dict[Modality, Tensor]:
        """[bundles, hyperedges]"""

    def item_embeddings(self) -> dict[str, Tensor]:
        """Named [items, dim] embeddings, to map the hyperedges on."""


@runtime_checkable
class TakesNewItems(Protocol):
    def carried_to(self, view: TrainingView) -> Self:
        """A copy with the same learned weights, on a view that has further items at the end."""
