"""The item graph, and the attention over it that RaMen, MPCNet and BunCa share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize

from explorer.data.cooccurrence import cooccurrence_graph
from explorer.data.sparse import Matrix, entries, sizes
from explorer.models.arrows import Arrows
from explorer.models.capabilities import EdgeWeights
from explorer.models.layers import mean_of, xavier


class ItemGraph(nn.Module):
    """Arrows sender -> receiver, sorted by receiver.

    Most of a large catalogue may have no neighbour, so arrows count places in `linked`, not item rows.
    """

    linked: Tensor
    offsets: Tensor
    senders: Tensor
    receivers: Tensor
    item_offsets: Tensor

    def __init__(self, key: str = "graph") -> None:
        super().__init__()
        self.key = key
        """What its entries in the catalogue and the facts start with."""
        self._arrows: Arrows | None = None

    def build(
        self, baskets: Matrix, source: str, min_count: int | None, budget: int | None = None
    ) -> dict[str, Any]:
        """Link items that share `min_count` baskets. Returns the facts that a run should keep."""
        graph, min_count = cooccurrence_graph(baskets, min_count, budget)
        self.connect(graph)
        facts = {"source": source, "min_count": min_count, "edges": graph.nnz}
        return {f"{self.key}_{name}": value for name, value in facts.items()}

    def connect(self, graph: Matrix, device: torch.device | None = None) -> None:
        """Take the arrows of a symmetric matrix."""
        linked = np.flatnonzero(sizes(graph))
        places = np.cumsum(sizes(graph) > 0) - 1
        receivers, senders = (places[items] for items in entries(graph))
        buffers = {
            "linked": linked,
            "offsets": graph.indptr[linked],
            "senders": senders,
            "receivers": receivers,
            "item_offsets": graph.indptr,
        }
        for name, values in buffers.items():
            self.register_buffer(
                name, torch.as_tensor(values, dtype=torch.int64, device=device), persistent=False
            )

    @property
    def arrows(self) -> Arrows:
        """Made anew once the buffers are replaced, or moved to another device."""
        if self._arrows is None or self._arrows.senders is not self.senders:
            self._arrows = Arrows(self.senders, self.receivers, self.offsets)
        return self._arrows

    def symmetric_weights(self, normalised: bool, dtype: torch.dtype) -> Tensor:
        """[edges]: ones, or 1 over the root of both items' degrees."""
        scales = self.receivers.bincount().to(dtype) ** (-0.5 * normalised)
        return scales[self.senders] * scales[self.receivers]

    def with_weights(self, weights: Tensor) -> dict[str, Tensor]:
        """Catalogue entries that `stored` reads back, by item row."""
        parts = {
            "offsets": self.item_offsets,
            "senders": self.linked.index_select(0, self.senders),
            "weights": weights,
        }
        return {f"{self.key}.{name}": part for name, part in parts.items()}

    def stored(
        self, catalogue: Mapping[str, Tensor], facts: Mapping[str, Any], view_name: str, name: str = ""
    ) -> EdgeWeights:
        offsets, senders, weights = (
            catalogue[f"{self.key}.{part}"] for part in ("offsets", "senders", "weights")
        )
        source, min_count = facts[f"{self.key}_source"], facts[f"{self.key}_min_count"]
        return EdgeWeights(offsets, senders, weights, view_name, source, min_count, name)


class GraphAttention(nn.Module):
    """One context of RaMen's Eq. 5-6, which is one prospect of BunCa's Eq. 5-7.

    The arrow j -> i scores q . LeakyReLU(source t_j + target t_i + bias); item i takes the softmax-weighted
    sum of source t_j. Given `weights` stand in for that softmax.

    [linked items, dim] -> (the same, weights [edges]).
    """

    def __init__(self, dim: int, weight_dropout: float, unit_inputs: bool) -> None:
        super().__init__()
        self.source = xavier(dim, dim)
        self.target = xavier(dim, dim)
        self.bias = nn.Parameter(torch.zeros(dim))
        self.context = nn.Parameter(xavier(1, dim).detach()[0])
        self.weight_dropout = weight_dropout
        self.unit_inputs = unit_inputs

    def forward(
        self, items: Tensor, graph: ItemGraph, weights: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        values = items @ self.source.T
        if weights is None:
            read = normalize(items) if self.unit_inputs else items
            sent = read @ self.source.T if self.unit_inputs else values
            received = torch.addmm(self.bias, read, self.target.T)
            weights = graph.arrows.softmax(graph.arrows.scores(sent, received, self.context))
        return graph.arrows.gather(values, dropout(weights, self.weight_dropout, self.training)), weights


class Prospects(nn.Module):
    """The mean of several `GraphAttention`s side by side: BunCa's prospects, or attention heads.

    [items, dim] -> ([items, dim], weights [edges, count]). Zero for an item with no neighbour.
    """

    def __init__(self, count: int, dim: int, weight_dropout: float, unit_inputs: bool) -> None:
        super().__init__()
        self.each = nn.ModuleList(GraphAttention(dim, weight_dropout, unit_inputs) for _ in range(count))

    def forward(self, items: Tensor, graph: ItemGraph, fixed: Tensor | None = None) -> tuple[Tensor, Tensor]:
        linked = items.index_select(0, graph.linked)
        gathered, weights = zip(*(prospect(linked, graph, fixed) for prospect in self.each), strict=True)
        mean = torch.zeros_like(items).index_add_(0, graph.linked, mean_of(gathered))
        return mean, torch.stack(weights, 1)
