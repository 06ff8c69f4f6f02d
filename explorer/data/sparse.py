"""Sets of items as rows of binary sparse matrices, and the overlaps between them."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

type Rows = NDArray[np.int64]
type Floats = NDArray[np.float32]
type Matrix = csr_array[np.float32, tuple[int, int]]

PRODUCTS_PER_BLOCK = 10_000_000
THREADS = min(4, os.cpu_count() or 1)


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Matrix:
    """A matrix with a one at each pair, however often the pair is given."""
    pairs = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    matrix = csr_array((np.ones(len(pairs[0]), np.float32), pairs), shape=shape)
    matrix.data[:] = 1
    return matrix


def one_basket(items: Rows | Sequence[int], width: int) -> Matrix:
    return incidence(np.zeros(len(items)), items, (1, width))


def stack(baskets: Sequence[Sequence[int]], width: int) -> Matrix:
    rows = np.repeat(np.arange(len(baskets)), list(map(len, baskets)))
    return incidence(rows, np.concatenate(baskets), (len(baskets), width))


def widened(matrix: Matrix, width: int) -> Matrix:
    return csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(matrix.shape[0], width))


def sizes(matrix: Matrix) -> Rows:
    return np.diff(matrix.indptr).astype(np.int64)


def members(matrix: Matrix, row: int) -> Rows:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].astype(np.int64)


def entries(matrix: Matrix) -> tuple[Rows, Rows]:
    """The row and column of each stored value, in storage order."""
    return np.repeat(np.arange(matrix.shape[0]), sizes(matrix)), matrix.indices.astype(np.int64)


def column_counts(matrix: Matrix) -> Rows:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def holds(matrix: Matrix, rows: Rows, columns: Rows) -> NDArray[np.bool_]:
    """Whether the matrix has an entry at each (row, column)."""
    return matrix[rows.astype(np.int32), columns.astype(np.int32)] != 0 if len(rows) else np.zeros(0, bool)


def digest(matrices: Iterable[Matrix | None]) -> str:
    """A fingerprint of the matrices' shapes and entries."""
    running = hashlib.sha256()
    for matrix in (one for one in matrices if one is not None):
        ordered = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
        for part in (matrix.shape, matrix.indptr, ordered.indices):
            running.update(np.ascontiguousarray(part, "<i8").data)
    return running.hexdigest()


def without(matrix: Matrix, removed: Matrix) -> Matrix:
    """The ones of `matrix` where `removed` has nothing."""
    return (matrix > removed).astype(np.float32)


def overlaps(left: Matrix, right: Matrix, least: int = 1) -> Iterator[tuple[Rows, Rows, Floats]]:
    """Yield (row of left, row of right, items shared), in blocks, since the whole may not fit in memory."""
    transposed = right.T.tocsr()

    def multiply(rows: slice) -> tuple[Rows, Rows, Floats]:
        block = left[rows] @ transposed
        if least > 1:
            block.data[block.data < least] = 0
            block.eliminate_zeros()
        owners, columns = entries(block)
        return owners + rows.start, columns, block.data

    blocks = even_cuts(left @ sizes(transposed).astype(np.float32), PRODUCTS_PER_BLOCK)
    with ThreadPoolExecutor() as pool:  # SciPy multiplies on one thread, but lets others run
        for start in range(0, len(blocks), THREADS):
            yield from pool.map(multiply, blocks[start : start + THREADS])


def even_cuts(work: NDArray[np.number], per_block: int) -> list[slice]:
    cuts = (np.flatnonzero(np.diff(work.cumsum(dtype=np.int64) // per_block)) + 1).tolist()
    return list(map(slice, [0, *cuts], [*cuts, len(work)], strict=True))


def at_least(counts: Matrix, least: int) -> Matrix:
    """Ones where a stored count reaches `least`."""
    rows, columns = (part[counts.data >= least] for part in entries(counts))
    return incidence(rows, columns, counts.shape)
