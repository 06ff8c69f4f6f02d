"""GAT: graph attention over the training bundles and their items."""

from typing import ClassVar

import torch
from pydantic import PositiveInt
from scipy.sparse import block_array
from torch import Tensor, nn

from explorer.data.view import TrainingView
from explorer.models.base import DropRate, Shape
from explorer.models.experiments import Space, Span
from explorer.models.graph import ItemGraph, Prospects
from explorer.models.layers import mean_of
from explorer.models.propagation import MeanPooling
from explorer.models.set_encoders import PropagatedMean, SetEncoderConfig


class GATConfig(SetEncoderConfig):
    graph_layers: PositiveInt = 2
    heads: PositiveInt = 1
    attention_dropout: DropRate = 0.1

    space: ClassVar[Space] = {**SetEncoderConfig.space, "graph_layers": Span(1, 3, 1)}


class GAT(PropagatedMean[GATConfig]):
    """The graph's nodes are the items, then the training bundles; these start as the mean of their items."""

    name = "gat"
    title = "GAT"
    summary = "Attention between items and their training bundles"
    config_type = GATConfig

    def __init__(self, config: GATConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.pooling = MeanPooling(edge_dropout=0)
        self.graph = ItemGraph()
        self.layers = nn.ModuleList(
            Prospects(config.heads, config.dim, config.attention_dropout, unit_inputs=False)
            for _ in range(config.graph_layers)
        )

    def prepare(self, view: TrainingView) -> None:
        super().prepare(view)
        self.pooling.build(view.bundles)
        self.graph.connect(block_array([[None, view.bundles.T], [view.bundles, None]], format="csr"))

    def propagate(self, items: Tensor) -> Tensor:
        nodes = [torch.cat([items, self.pooling(items)])]
        for layer in self.layers:
            nodes.append(layer(nodes[-1], self.graph)[0])
        return mean_of(nodes[1:])[: len(items)]
