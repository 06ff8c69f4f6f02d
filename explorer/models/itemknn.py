"""Co-occurrence with the seeds in training bundles."""

from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from explorer.data.sparse import column_counts
from explorer.data.view import TrainingView
from explorer.models.base import Config, Share
from explorer.models.baskets import Baskets
from explorer.models.experiments import Space, Span
from explorer.models.overlap import OverlapModel


class ItemKNNConfig(Config):
    """A count is divided by each item's number of bundles, raised to its damping; 0.5 twice is cosine."""

    seed_damping: Share | None = None
    candidate_damping: Share | None = None

    space: ClassVar[Space] = {"seed_damping": Span(0.0, 1.0, 0.05), "candidate_damping": Span(0.0, 1.0, 0.05)}


class ItemKNN(OverlapModel[ItemKNNConfig]):
    name = "itemknn"
    title = "ItemKNN"
    summary = "Shares training bundles with the seeds"
    config_type = ItemKNNConfig

    @classmethod
    def candidates(cls, config: ItemKNNConfig, view: TrainingView) -> list[ItemKNNConfig]:
        return config.grid(seed_damping=(0.0, 0.5, 1.0), candidate_damping=(0.0, 0.25, 0.5))

    def prepare(self, view: TrainingView) -> None:
        self.remember(view.bundles)
        degrees = torch.tensor(np.maximum(column_counts(view.bundles), 1), dtype=torch.float32)
        self.catalogue["seed_weights"] = degrees ** -(self.config.seed_damping or 0)
        self.catalogue["candidate_weights"] = degrees ** -(self.config.candidate_damping or 0)

    def score(self, seeds: Baskets) -> Tensor:
        return self.overlap(seeds, self.catalogue["seed_weights"]) * self.catalogue["candidate_weights"]

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.score(seeds.one_by_one())
