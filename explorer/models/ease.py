"""EASE (Steck 2019), the closed-form linear autoencoder, on the training bundles."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import embedding_bag

from explorer.data.dataset import Modality
from explorer.data.sparse import Matrix, Rows, column_counts
from explorer.data.view import TrainingView
from explorer.errors import InputError
from explorer.models.base import Config
from explorer.models.baskets import Baskets
from explorer.models.completer import Completer
from explorer.models.experiments import Space, Span


class PenaltyConfig(Config):
    penalty: PositiveFloat | None = None
    """The L2 penalty, lambda."""

    space: ClassVar[Space] = {"penalty": Span(1.0, 3000.0)}


class EASEConfig(PenaltyConfig):
    most_items: PositiveInt = 12_000
    """The limit on items in training bundles: the weights are a dense square of that side."""


class EASE(Completer[EASEConfig]):
    name = "ease"
    title = "EASE"
    summary = "A linear map from the seeds to all other items"
    config_type = EASEConfig
    in_first_set = False

    @classmethod
    def lacks(cls, config: EASEConfig, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        if np.count_nonzero(column_counts(view.bundles)) > config.most_items:
            return f"a catalogue of at most {config.most_items:,} items in training bundles (most_items)"
        return None

    @classmethod
    def candidates(cls, config: EASEConfig, view: TrainingView) -> list[EASEConfig]:
        return config.grid(penalty=(3.0, 30.0, 300.0))

    def prepare(self, view: TrainingView) -> None:
        held, weights = solve(view.bundles, self.config.penalty or 0)
        places = torch.full((view.items,), -1)
        places[held] = torch.arange(len(held))
        self.catalogue = {"weights": weights, "held": torch.as_tensor(held), "places": places}

    def score(self, seeds: Baskets) -> Tensor:
        places = self.catalogue["places"][seeds.items]
        counted = (seeds.mask & (places >= 0)).float()
        found = embedding_bag(
            places.clamp(min=0), self.catalogue["weights"], mode="sum", per_sample_weights=counted
        )
        return found.new_zeros(len(found), self.shape.items).index_copy_(1, self.catalogue["held"], found)

    def seed_parts(self, seeds: Baskets) -> Tensor:
        return self.score(seeds.one_by_one())


def solve(pairs: Matrix, penalty: float) -> tuple[Rows, Tensor]:
    """The columns that hold anything, and the weights among them: [from, to], with a zero diagonal."""
    used = np.flatnonzero(column_counts(pairs))
    pairs = pairs[:, used]
    gram = torch.from_numpy((pairs.T @ pairs).toarray())
    gram.diagonal().add_(penalty)
    factor, failed = torch.linalg.cholesky_ex(gram)
    if failed:
        raise InputError("EASE has no solution with so small a penalty. Raise it.")
    precision = torch.cholesky_inverse(factor, out=gram)
    return used, precision.div_(-precision.diagonal()).fill_diagonal_(0).contiguous()
