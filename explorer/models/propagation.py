"""LightGCN propagation and mean pooling over fixed sparse graphs, with edge dropout."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from scipy.sparse import block_array, csr_array
from torch import Tensor, nn

from explorer.data.sparse import Matrix, column_counts, entries, incidence, sizes
from explorer.models.layers import unit_rows
from explorer.models.sparse_products import SparseRows


class _Product(torch.autograd.Function):
    """A sparse product whose transpose is ready, so that the backward pass sorts nothing."""

    @staticmethod
    def forward(ctx: Any, dense: Tensor, matrix: SparseRows, transposed: SparseRows) -> Tensor:
        ctx.transposed = transposed
        return matrix.times(dense.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transposed.times(gradients[0].contiguous()), None, None


class Links(nn.Module, ABC):
    """Multiplies by a binary matrix whose entries are weighted by degree. [columns, dim] -> [rows, dim]

    Training sees a thinned copy, which `redraw` renews; degrees are counted after the thinning.
    """

    def __init__(self, edge_dropout: float) -> None:
        super().__init__()
        self.edge_dropout = edge_dropout
        self._matrices: dict[bool, Matrix] = {}
        """By `self.training`."""
        self._ready: dict[tuple[bool, torch.device], tuple[SparseRows, SparseRows]] = {}

    def build(self, links: Matrix) -> None:
        self._matrices, self._ready = {False: links, True: links}, {}

    def redraw(self) -> None:
        if self.edge_dropout:
            links = self._matrices[False]
            kept = (torch.rand(links.nnz) >= self.edge_dropout).numpy()
            rows, columns = entries(links)
            self._matrices[True] = incidence(rows[kept], columns[kept], links.shape)
            self._ready = {key: pair for key, pair in self._ready.items() if not key[0]}

    @abstractmethod
    def weights(self, row_degrees: np.ndarray, column_degrees: np.ndarray) -> np.ndarray:
        """Each entry's value, from the degrees of its row and its column."""

    def multiply(self, dense: Tensor) -> Tensor:
        key = self.training, dense.device
        if key not in self._ready:
            links = self._matrices[self.training]
            rows, columns = entries(links)
            values = self.weights(sizes(links)[rows], column_counts(links)[columns])
            weighted = csr_array((values, links.indices, links.indptr), shape=links.shape)
            self._ready[key] = SparseRows.of(weighted, dense), SparseRows.of(weighted.T.tocsr(), dense)
        product: Tensor = _Product.apply(dense, *self._ready[key])
        return product


class MeanPooling(Links):
    """BunCa Eq. 9-10: each row's mean over its columns; zero for an empty row."""

    def weights(self, row_degrees: np.ndarray, column_degrees: np.ndarray) -> np.ndarray:
        return 1 / row_degrees

    def forward(self, members: Tensor) -> Tensor:
        return self.multiply(members)


class Propagation(Links):
    """BunCa Eq. 1-2: LightGCN over two kinds of node. ([left, dim], [right, dim]) -> the same.

    With `unit_layers`, as in CrossCBR and BunCa, each propagated layer is L2-normalised before the sum.
    Without, as in LightGCN itself, the layers are averaged.
    """

    def __init__(self, layers: int, edge_dropout: float, unit_layers: bool = True) -> None:
        super().__init__(edge_dropout)
        self.layers = layers
        self.unit_layers = unit_layers

    def connect(self, across: Matrix, left: Matrix | None = None, right: Matrix | None = None) -> None:
        """`across` [left, right] links the two kinds; `left` and `right` link nodes of one kind."""
        self.build(block_array([[left, across], [across.T, right]], format="csr"))

    def weights(self, row_degrees: np.ndarray, column_degrees: np.ndarray) -> np.ndarray:
        return (row_degrees * column_degrees) ** -0.5

    def forward(self, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        total = layer = torch.cat([left, right])
        for _ in range(self.layers):
            layer = self.multiply(layer)
            total = unit_rows(layer, onto=total) if self.unit_layers else total + layer
        if not self.unit_layers:
            total = total / (self.layers + 1)
        first, second = total.split([len(left), len(right)])
        return first, second
