"""LightGCN on the user-bundle graph."""

from typing import ClassVar

from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor

from explorer.data.view import TrainingView
from explorer.models.base import Shape
from explorer.models.experiments import Space, Span
from explorer.models.propagation import Propagation
from explorer.models.recommender import NeuralRecommender, PairwiseConfig


class LightGCNConfig(PairwiseConfig):
    weight_decay: NonNegativeFloat = 1e-5
    layers: PositiveInt = 2

    space: ClassVar[Space] = {**PairwiseConfig.space, "layers": Span(1, 4, 1)}


class LightGCN(NeuralRecommender[LightGCNConfig]):
    name = "lightgcn"
    title = "LightGCN"
    summary = "Vectors smoothed over the user-bundle graph"
    config_type = LightGCNConfig

    def __init__(self, config: LightGCNConfig, shape: Shape) -> None:
        super().__init__(config, shape)
        self.propagation = Propagation(config.layers, edge_dropout=0, unit_layers=False)

    def prepare(self, view: TrainingView) -> None:
        self.propagation.connect(view.user_bundles)

    def encode_catalogue(self) -> dict[str, Tensor]:
        users, bundles = self.propagation(self.users, self.bundles)
        return {"users": users, "bundles": bundles}
