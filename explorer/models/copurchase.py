"""Co-occurrence with the seeds in user histories. A high score here is the sign of a leak."""

from collections.abc import Sequence

from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.view import TrainingView
from explorer.models.base import Config
from explorer.models.baskets import Baskets
from explorer.models.overlap import OverlapModel


class CoPurchase(OverlapModel[Config]):
    name = "copurchase"
    title = "Co-purchase"
    summary = "Shares buyers with the seeds"

    @classmethod
    def lacks(cls, config: Config, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        return None if view.history.nnz else "user histories"

    def prepare(self, view: TrainingView) -> None:
        self.remember(view.history)

    def score(self, seeds: Baskets) -> Tensor:
        return self.overlap(seeds)

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.score(seeds.one_by_one())
