"""The baseline that ignores the seeds."""

import torch
from torch import Tensor

from explorer.data.sparse import column_counts
from explorer.data.view import TrainingView
from explorer.models.base import Config
from explorer.models.baskets import Baskets
from explorer.models.completer import Completer


class Popularity(Completer[Config]):
    name = "popularity"
    title = "Popularity"
    summary = "How many training bundles hold the item"

    def prepare(self, view: TrainingView) -> None:
        self.catalogue = {"counts": torch.tensor(column_counts(view.bundles), dtype=torch.float32)}

    def score(self, seeds: Baskets) -> Tensor:
        return self.catalogue["counts"].expand(len(seeds.items), -1)
