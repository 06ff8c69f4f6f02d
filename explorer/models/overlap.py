"""Sparse item-to-item similarity, for the models that count."""

from functools import cached_property

import torch
from torch import Tensor

from explorer.data.sparse import Matrix
from explorer.models.base import Config
from explorer.models.baskets import Baskets
from explorer.models.completer import Completer
from explorer.models.sparse_products import pack, unpack


class OverlapModel[ConfigType: Config](Completer[ConfigType]):
    """Scores seeds @ M^T @ M for a sparse M [baskets or words, items], never forming [items, items]."""

    def remember(self, matrix: Matrix) -> None:
        self.catalogue |= pack("overlap", matrix)

    @cached_property
    def _matrices(self) -> tuple[Matrix, Matrix]:
        matrix = unpack("overlap", self.catalogue)
        return matrix.T.tocsr(), matrix

    def overlap(self, seeds: Baskets, seed_weights: Tensor | None = None) -> Tensor:
        """[queries, items]. `seed_weights` [items] says how much each item counts as a seed."""
        transposed, matrix = self._matrices
        queries = seeds.as_matrix(self.shape.items)
        if seed_weights is not None:
            queries.data = seed_weights.numpy()[queries.indices]
        return torch.from_numpy((queries @ transposed @ matrix).toarray())
