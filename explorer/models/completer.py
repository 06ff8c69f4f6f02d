"""Models that complete a bundle: given some of its items, they score every item."""

from abc import abstractmethod
from collections.abc import Iterator

import torch
from torch import Tensor

from explorer.data.sparse import Matrix, Rows
from explorer.data.view import TrainingView
from explorer.models.base import Config, Model, NeuralConfig, NeuralModel
from explorer.models.baskets import Baskets


class Completer[ConfigType: Config](Model[ConfigType]):
    task = "completion"

    @abstractmethod
    def score(self, seeds: Baskets) -> Tensor:
        """[queries, items]; higher is better."""

    def answer(self, seeds: Matrix, users: Rows | None) -> Tensor:
        return self.score(Baskets.of(seeds, self.device))


class NeuralCompleter[NeuralConfigType: NeuralConfig](
    Completer[NeuralConfigType], NeuralModel[NeuralConfigType]
):
    @abstractmethod
    def loss(self, bundles: Baskets) -> Tensor:
        """The loss on a batch of training bundles."""

    def losses(self, view: TrainingView, device: torch.device) -> Iterator[tuple[Tensor, int]]:
        for rows in torch.randperm(view.bundles.shape[0]).split(self.config.batch_size):
            yield self.loss(Baskets.of(view.bundles[rows.numpy()], device)), len(rows)
