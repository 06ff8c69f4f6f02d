"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky 2008)."""

import torch
from torch import Tensor

from explorer.data.sparse import Matrix, entries
from explorer.models.sparse_products import SparseRows

PENALTY, CONFIDENCE = 25.0, 8.0
ROUNDS, GRADIENT_STEPS = 6, 2
PAIRS_PER_BLOCK = 4096


def factorise(pairs: Matrix, dim: int) -> tuple[Tensor, Tensor]:
    """Vectors for the rows and for the columns. A pair's value scales the confidence in it."""
    random = torch.Generator().manual_seed(0)  # the same data always gives the same vectors
    rows, columns = (0.1 * torch.randn(count, dim, generator=random) for count in pairs.shape)
    transposed = pairs.T.tocsr()
    for _ in range(ROUNDS):
        rows = _improved(pairs, rows, columns)
        columns = _improved(transposed, columns, rows)
    return rows, columns


def _improved(pairs: Matrix, own: Tensor, others: Tensor) -> Tensor:
    """Conjugate-gradient steps on every row's least squares at once."""
    sparse, owners = SparseRows.of(pairs, others), torch.from_numpy(entries(pairs)[0])
    gram = others.T @ others + PENALTY * torch.eye(others.shape[1])
    confidence = CONFIDENCE * sparse.values

    def normal_matrix(vectors: Tensor) -> Tensor:
        blocks = zip(owners.split(PAIRS_PER_BLOCK), sparse.columns.split(PAIRS_PER_BLOCK), strict=True)
        fits = [
            (vectors.index_select(0, mine) * others.index_select(0, theirs)).sum(1) for mine, theirs in blocks
        ]
        return vectors @ gram + sparse._replace(values=confidence * torch.cat(fits)).times(others)

    direction = residual = sparse._replace(values=confidence + 1).times(others) - normal_matrix(own)
    error = residual.square().sum(1, keepdim=True)
    for _ in range(GRADIENT_STEPS):
        pushed = normal_matrix(direction)
        length = error / ((direction * pushed).sum(1, keepdim=True) + 1e-12)
        own, residual = own + length * direction, residual - length * pushed
        error, before = residual.square().sum(1, keepdim=True), error
        direction = residual + error / (before + 1e-12) * direction
    return own
