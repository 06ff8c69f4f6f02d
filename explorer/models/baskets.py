"""A batch of item sets, as the models read it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from explorer.data.sparse import Matrix, incidence, sizes


@dataclass(frozen=True)
class Baskets:
    """Item rows [baskets, longest], padded; `mask` is true where an item stands."""

    items: Tensor
    mask: Tensor

    @classmethod
    def of(cls, matrix: Matrix, device: torch.device | None = None) -> Self:
        lengths = sizes(matrix)
        mask = np.arange(lengths.max()) < lengths[:, None]
        items = np.zeros(mask.shape, np.int64)
        items[mask] = matrix.sorted_indices().indices
        return cls(torch.as_tensor(items, device=device), torch.as_tensor(mask, device=device))

    def as_matrix(self, items: int) -> Matrix:
        return incidence(
            self.mask.nonzero()[:, 0].cpu(), self.items[self.mask].cpu(), (len(self.items), items)
        )

    def take(self, rows: Tensor) -> Baskets:
        """Without the padding that none of them needs."""
        used = self.mask[rows].any(0)
        return Baskets(self.items[rows][:, used], self.mask[rows][:, used])

    def one_by_one(self) -> Baskets:
        """A basket for each item."""
        items = self.items[self.mask][:, None]
        return Baskets(items, torch.ones_like(items, dtype=torch.bool))

    def gather(self, table: Tensor) -> Tensor:
        """[items, width] -> [baskets, longest, width]"""
        return embedding(self.items, table)

    def sum(self, gathered: Tensor) -> Tensor:
        """[baskets, longest, width] -> [baskets, width]"""
        return (gathered * self.mask[..., None]).sum(1)

    def mean(self, gathered: Tensor) -> Tensor:
        return self.sum(gathered) / self.mask.sum(1, keepdim=True)

    def halves(self) -> tuple[Baskets, Baskets]:
        """A random (kept, hidden) cut, as held-out bundles are cut. A one-item basket hides nothing."""
        order = torch.rand(self.mask.shape, device=self.mask.device).masked_fill(~self.mask, 2).argsort(1)
        hidden = order.argsort(1) < self.mask.sum(1, keepdim=True) // 2
        return Baskets(self.items, self.mask & ~hidden), Baskets(self.items, hidden)
