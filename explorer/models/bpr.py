"""Matrix factorisation of user-bundle pairs, trained with the BPR loss."""

from pydantic import NonNegativeFloat
from torch import Tensor

from explorer.data.view import TrainingView
from explorer.models.recommender import NeuralRecommender, PairwiseConfig


class BPRConfig(PairwiseConfig):
    weight_decay: NonNegativeFloat = 4e-5


class BPR(NeuralRecommender[BPRConfig]):
    name = "bpr"
    title = "BPR"
    summary = "A vector for each user and each bundle"
    config_type = BPRConfig

    def prepare(self, view: TrainingView) -> None:
        """It reads nothing but the triples."""

    def encode_catalogue(self) -> dict[str, Tensor]:
        return {"users": self.users, "bundles": self.bundles}
