"""Sparse matrices for models: kept in a catalogue, and multiplied with dense tensors."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag

from explorer.data.sparse import Matrix, entries


def pack(name: str, matrix: Matrix) -> dict[str, Tensor]:
    """Catalogue entries that `unpack` reads back."""
    parts = {
        "values": matrix.data.astype(np.float32),
        "columns": matrix.indices,
        "offsets": matrix.indptr,
        "shape": matrix.shape,
    }
    return {f"{name}.{part}": torch.tensor(content) for part, content in parts.items()}


def unpack(name: str, catalogue: Mapping[str, Tensor]) -> Matrix:
    values, columns, offsets, shape = (
        catalogue[f"{name}.{part}"].numpy() for part in ("values", "columns", "offsets", "shape")
    )
    return csr_array((values, columns, offsets), shape=(int(shape[0]), int(shape[1])))


def spans(offsets: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """For each entry in the given rows of a CSR matrix: which of them it is in, and where it is stored."""
    counts = offsets[rows + 1] - offsets[rows]
    owners = torch.repeat_interleave(counts)
    return owners, torch.arange(len(owners), device=rows.device) + (offsets[rows + 1] - counts.cumsum(0))[
        owners
    ]


def as_columns(rows: Matrix) -> Tensor:
    """[queries, width] -> dense [width, queries], the layout in which sparse products are fast."""
    dense = np.zeros(rows.shape[::-1], np.float32)
    dense[entries(rows)[::-1]] = rows.data
    return torch.from_numpy(dense)


class SparseRows(NamedTuple):
    """A CSR matrix as tensors."""

    columns: Tensor
    offsets: Tensor
    values: Tensor

    @classmethod
    def of(cls, matrix: Matrix, like: Tensor) -> Self:
        columns, offsets = (
            torch.as_tensor(part.astype(np.int64), device=like.device)
            for part in (matrix.indices, matrix.indptr[:-1])
        )
        return cls(columns, offsets, torch.as_tensor(matrix.data).to(like))

    def times(self, dense: Tensor) -> Tensor:
        return embedding_bag(self.columns, dense, self.offsets, mode="sum", per_sample_weights=self.values)


class Operator:
    """`operator @ dense` and `operator.T @ dense`, on the CPU and with no gradient."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix

    @cached_property
    def T(self) -> Operator:
        return Operator(self.matrix.T.tocsr())

    @cached_property
    def column_sums(self) -> Tensor:
        return self.T @ torch.ones(self.matrix.shape[0], 1)

    @cached_property
    def _rows(self) -> SparseRows:
        return SparseRows.of(self.matrix, torch.empty(0))

    def __matmul__(self, dense: Tensor) -> Tensor:
        # SciPy is several times faster for one column, and torch for many.
        if dense.shape[1] == 1 or not self.matrix.nnz:
            return torch.from_numpy(self.matrix @ dense.numpy())
        return self._rows.times(dense.contiguous())

    def summed(self, sets: Matrix) -> Tensor:
        """`(sets @ matrix).T`, dense. For a few short sets, SciPy's own product is nearly all overhead."""
        (owners, rows), matrix = entries(sets), self.matrix
        starts, stops = matrix.indptr[rows], matrix.indptr[rows + 1]
        counts = stops - starts
        places = np.arange(counts.sum()) + (stops - counts.cumsum()).repeat(counts)
        dense = np.zeros((matrix.shape[1], sets.shape[0]), np.float32)
        np.add.at(dense, (matrix.indices[places], owners.repeat(counts)), matrix.data[places])
        return torch.from_numpy(dense)
