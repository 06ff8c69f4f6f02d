"""EASE (Steck 2019), the closed-form linear autoencoder, on user-bundle pairs."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.sparse import column_counts
from explorer.data.view import TrainingView
from explorer.models.ease import PenaltyConfig, solve
from explorer.models.recommender import Recommender
from explorer.models.sparse_products import SparseRows, pack, unpack


class BundleEASEConfig(PenaltyConfig):
    most_bundles: PositiveInt = 12_000
    """The limit on bundles with a training user: the weights are a dense square of that side."""


class BundleEASE(Recommender[BundleEASEConfig]):
    name = "bundle-ease"
    title = "Bundle EASE"
    summary = "A linear map from the user's bundles to all others"
    config_type = BundleEASEConfig

    @classmethod
    def lacks(
        cls, config: BundleEASEConfig, modalities: Sequence[Modality], view: TrainingView
    ) -> str | None:
        if np.count_nonzero(column_counts(view.user_bundles)) > config.most_bundles:
            return f"a catalogue of at most {config.most_bundles:,} bundles with users (most_bundles)"
        return super().lacks(config, modalities, view)

    @classmethod
    def candidates(cls, config: BundleEASEConfig, view: TrainingView) -> list[BundleEASEConfig]:
        return config.grid(penalty=(30.0, 100.0, 300.0, 1000.0))

    def prepare(self, view: TrainingView) -> None:
        taken, weights = solve(view.user_bundles, self.config.penalty or 0)
        self.catalogue = {"weights": weights, "taken": torch.as_tensor(taken)}
        self.catalogue |= pack("pairs", view.user_bundles[:, taken])

    def score(self, users: Tensor) -> Tensor:
        weights = self.catalogue["weights"]
        found = SparseRows.of(unpack("pairs", self.catalogue)[users.numpy()], weights).times(weights)
        return found.new_zeros(len(users), self.shape.bundles).index_copy_(1, self.catalogue["taken"], found)
