"""Models that recommend whole bundles: given a user, they score every bundle."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.sparse import Matrix, Rows, entries, holds, sizes
from explorer.data.view import TrainingView
from explorer.models.base import Config, DropRate, Model, NeuralConfig, NeuralModel, Shape
from explorer.models.layers import xavier
from explorer.models.losses import pairwise_ranking
from explorer.models.propagation import Links


class Recommender[ConfigType: Config](Model[ConfigType]):
    task = "recommendation"
    reads_histories: ClassVar[bool] = False
    """Whether it can go by a user's items alone."""

    @classmethod
    def lacks(cls, config: ConfigType, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        return None if view.user_bundles.nnz else "user-bundle pairs"

    @classmethod
    def known_users(cls, view: TrainingView) -> NDArray[np.bool_]:
        """For each user, whether the model has anything to go on."""
        return sizes(view.user_bundles) + cls.reads_histories * sizes(view.history) > 0

    @abstractmethod
    def score(self, users: Tensor) -> Tensor:
        """[users, bundles]; higher is better."""

    def answer(self, seeds: Matrix, users: Rows | None) -> Tensor:
        return self.score(torch.as_tensor(users, device=self.device))


class PairwiseConfig(NeuralConfig):
    batch_size: PositiveInt = 2048
    learning_rate: PositiveFloat = 1e-2
    averaging: DropRate = 0.8
    negatives: PositiveInt = 8
    """The bundles that each taken one is ranked against, BunCa's Eq. 18."""


@dataclass(frozen=True)
class Triples:
    """A batch for BPR: users, a bundle that each took, and some that they did not."""

    users: Tensor
    taken: Tensor
    passed_over: Tensor
    """[batch, negatives]"""

    def ranking_loss(self, users: Tensor, bundles: Tensor) -> Tensor:
        """BunCa Eq. 17-18, from the embeddings of all users and all bundles."""
        offered = torch.cat([self.taken[:, None], self.passed_over], 1)
        vectors = bundles.index_select(0, offered.flatten()).unflatten(0, offered.shape)
        scores = (vectors * users.index_select(0, self.users)[:, None]).sum(2)
        return pairwise_ranking(scores[:, :1], scores[:, 1:])


class NeuralRecommender[PairwiseConfigType: PairwiseConfig](
    Recommender[PairwiseConfigType], NeuralModel[PairwiseConfigType]
):
    """Scores by the inner product of the catalogue's `users` and `bundles`, and trains on triples."""

    def __init__(self, config: PairwiseConfigType, shape: Shape) -> None:
        super().__init__(config, shape)
        self.users = xavier(shape.users, config.dim)
        self.bundles = xavier(shape.bundles, config.dim)

    def score(self, users: Tensor) -> Tensor:
        return self.catalogue["users"][users] @ self.catalogue["bundles"].T

    def loss(self, batch: Triples) -> Tensor:
        encoded = self.encode_catalogue()
        return batch.ranking_loss(encoded["users"], encoded["bundles"])

    def losses(self, view: TrainingView, device: torch.device) -> Iterator[tuple[Tensor, int]]:
        for module in self.modules():
            if isinstance(module, Links):
                module.redraw()
        users, taken = entries(view.user_bundles)
        others = _not_taken(view.user_bundles, users.repeat(self.config.negatives)).reshape(len(users), -1)
        triples = torch.as_tensor(np.column_stack([users, taken, others]))
        for batch in triples[torch.randperm(len(users))].to(device).split(self.config.batch_size):
            yield self.loss(Triples(batch[:, 0], batch[:, 1], batch[:, 2:])), len(batch)


def _not_taken(pairs: Matrix, users: Rows) -> Rows:
    """A random bundle for each user that is not theirs, if there is one."""
    count = pairs.shape[1]
    drawn = torch.randint(count, (len(users),)).numpy()
    again = np.flatnonzero(sizes(pairs)[users] < count)
    while len(again := again[holds(pairs, users[again], drawn[again])]):
        drawn[again] = torch.randint(count, (len(again),)).numpy()
    return drawn
