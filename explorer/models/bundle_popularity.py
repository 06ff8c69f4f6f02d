"""The recommender that ignores the user."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explorer.data.sparse import column_counts
from explorer.data.view import TrainingView
from explorer.models.base import Config
from explorer.models.recommender import Recommender


class BundlePopularity(Recommender[Config]):
    name = "bundle-popularity"
    title = "Bundle popularity"
    summary = "How many training users took the bundle"

    @classmethod
    def known_users(cls, view: TrainingView) -> NDArray[np.bool_]:
        return np.ones(view.user_bundles.shape[0], bool)

    def prepare(self, view: TrainingView) -> None:
        self.catalogue = {"counts": torch.tensor(column_counts(view.user_bundles), dtype=torch.float32)}

    def score(self, users: Tensor) -> Tensor:
        return self.catalogue["counts"].expand(len(users), -1)
