"""HyperGraph: one convolution (Feng et al. 2019) in which each training bundle is a hyperedge."""

import torch
from torch import Tensor

from explorer.data.sparse import column_counts
from explorer.data.view import TrainingView
from explorer.models.base import Shape
from explorer.models.propagation import MeanPooling
from explorer.models.set_encoders import PropagatedMean, SetEncoderConfig


class HyperGraph(PropagatedMean[SetEncoderConfig]):
    name = "hypergraph"
    title = "HyperGraph"
    summary = "Item vectors smoothed over the training bundles"
    config_type = SetEncoderConfig
    root_degrees: Tensor

    def __init__(self, config: SetEncoderConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.to_bundles, self.to_items = MeanPooling(edge_dropout=0), MeanPooling(edge_dropout=0)

    def prepare(self, view: TrainingView) -> None:
        super().prepare(view)
        self.to_bundles.build(view.bundles)
        self.to_items.build(view.bundles.T.tocsr())
        degrees = torch.as_tensor(column_counts(view.bundles)).clamp(min=1)
        self.register_buffer("root_degrees", degrees.sqrt()[:, None], persistent=False)

    def propagate(self, items: Tensor) -> Tensor:
        """D^-1/2 Y^T S^-1 Y D^-1/2, for item degrees D and bundle sizes S, with no item-by-item matrix."""
        return self.root_degrees * self.to_items(self.to_bundles(items / self.root_degrees))
