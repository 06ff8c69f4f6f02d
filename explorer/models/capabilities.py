"""What a model can show. Pages ask for these, never for a model's name."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from torch import Tensor

from explorer.data.dataset import Modality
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
class ShowsHyperedges(Protocol):
    def item_hyperedge_logits(self) -> dict[Modality, Tensor]:
        """[items, hyperedges], whose softmax is the membership; zero where an item lacks the input."""

    def bundle_hyperedge_logits(self, bundles: Baskets) -> dict[Modality, Tensor]:
        """[bundles, hyperedges]"""
