"""The item graph, and the attention over it that RaMen and MPCNet share."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag, normalize

from explorer.data.sparse import Matrix, cooccurrence_graph, entries
from explorer.models.capabilities import EdgeWeights
from explorer.models.edge_scores import edge_scores
from explorer.models.layers import xavier


class ItemGraph(nn.Module):
    """Arrows sender -> receiver, sorted by receiver."""

    offsets: Tensor
    senders: Tensor
    receivers: Tensor

    def build(self, baskets: Matrix, source: str, min_count: int | None) -> dict[str, Any]:
        """Link items that share `min_count` baskets. Returns the facts that a run should keep."""
        graph, min_count = cooccurrence_graph(baskets, min_count)
        receivers, senders = entries(graph)
        for name, values in {"offsets": graph.indptr, "senders": senders, "receivers": receivers}.items():
            self.register_buffer(name, torch.as_tensor(values, dtype=torch.int64), persistent=False)
        return {"graph_source": source, "graph_min_count": min_count, "graph_edges": graph.nnz}

    def softmax(self, scores: Tensor) -> Tensor:
        """Over the arrows into each item. [edges] -> [edges]"""
        per_item = scores.new_zeros(len(self.offsets) - 1)
        peaks = per_item.scatter_reduce(0, self.receivers, scores.detach(), "amax", include_self=False)
        raised = (scores - peaks[self.receivers]).exp()
        return raised / per_item.index_add(0, self.receivers, raised).index_select(0, self.receivers)

    def gather(self, values: Tensor, weights: Tensor) -> Tensor:
        """Each item's weighted sum of its senders' values. [items, dim], [edges] -> [items, dim]"""
        return embedding_bag(self.senders, values, self.offsets[:-1], mode="sum", per_sample_weights=weights)

    def with_weights(self, weights: Tensor) -> dict[str, Tensor]:
        """Catalogue entries that `stored_weights` reads back."""
        return {"graph.offsets": self.offsets, "graph.senders": self.senders, "graph.weights": weights}


def stored_weights(catalogue: Mapping[str, Tensor], facts: Mapping[str, Any], view_name: str) -> EdgeWeights:
    offsets, senders, weights = (catalogue[f"graph.{part}"] for part in ("offsets", "senders", "weights"))
    return EdgeWeights(offsets, senders, weights, view_name, facts["graph_source"], facts["graph_min_count"])


class GraphAttention(nn.Module):
    """One context of RaMen's Eq. 5-6, which is one prospect of BunCa's Eq. 5-7.

    The arrow j -> i scores q . LeakyReLU(source t_j + target t_i + bias); item i takes the softmax-weighted
    sum of source t_j. [items, dim] -> ([items, dim], weights [edges]).
    """

    def __init__(self, dim: int, weight_dropout: float, unit_inputs: bool) -> None:
        super().__init__()
        self.source = xavier(dim, dim)
        self.target = xavier(dim, dim)
        self.bias = nn.Parameter(torch.zeros(dim))
        self.context = nn.Parameter(xavier(1, dim).detach()[0])
        self.weight_dropout = weight_dropout
        self.unit_inputs = unit_inputs

    def forward(self, items: Tensor, graph: ItemGraph) -> tuple[Tensor, Tensor]:
        values = items @ self.source.T
        read = normalize(items) if self.unit_inputs else items
        sent = read @ self.source.T if self.unit_inputs else values
        received = read @ self.target.T + self.bias
        weights = graph.softmax(edge_scores(sent, received, self.context, graph.senders, graph.receivers))
        return graph.gather(values, dropout(weights, self.weight_dropout, self.training)), weights


class Prospects(nn.Module):
    """The mean of several `GraphAttention`s side by side: BunCa's prospects, or attention heads.

    [items, dim] -> ([items, dim], weights [edges, count]).
    """

    def __init__(self, count: int, dim: int, weight_dropout: float, unit_inputs: bool) -> None:
        super().__init__()
        self.each = nn.ModuleList(GraphAttention(dim, weight_dropout, unit_inputs) for _ in range(count))

    def forward(self, items: Tensor, graph: ItemGraph) -> tuple[Tensor, Tensor]:
        gathered, weights = zip(*(prospect(items, graph) for prospect in self.each), strict=True)
        return torch.stack(gathered).mean(0), torch.stack(weights, 1)
