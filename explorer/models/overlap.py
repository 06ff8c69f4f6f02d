"""Sparse item-to-item similarity, for the models that count."""

from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from explorer.data.sparse import Matrix
from explorer.models.base import ConfigType
from explorer.models.baskets import Baskets
from explorer.models.completer import Completer


class OverlapModel(Completer[ConfigType]):
    """Scores seeds @ M^T @ M for a sparse M [baskets or words, items], never forming [items, items]."""

    def remember(self, matrix: Matrix) -> None:
        parts = {
            "values": matrix.data.astype(np.float32),
            "columns": matrix.indices,
            "offsets": matrix.indptr,
        }
        self.catalogue |= {f"overlap.{name}": torch.tensor(part) for name, part in parts.items()}

    @cached_property
    def _matrices(self) -> tuple[Matrix, Matrix]:
        values, columns, offsets = (
            self.catalogue[f"overlap.{name}"].numpy() for name in ("values", "columns", "offsets")
        )
        matrix = csr_array((values, columns, offsets), shape=(len(offsets) - 1, self.shape.items))
        return matrix.T.tocsr(), matrix

    def overlap(self, seeds: Baskets, seed_weights: Tensor | None = None) -> Tensor:
        """[queries, items]. `seed_weights` [items] says how much each item counts as a seed."""
        transposed, matrix = self._matrices
        queries = seeds.as_matrix(self.shape.items)
        if seed_weights is not None:
            queries.data = seed_weights.numpy()[queries.indices]
        return torch.from_numpy((queries @ transposed @ matrix).toarray())
