"""Sets of items as rows of binary sparse matrices, and the overlaps between them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Rows: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Matrix: TypeAlias = csr_array[np.float32, tuple[int, int]]

PRODUCTS_PER_BLOCK = 20_000_000
EDGES_PER_ITEM = 20
# However many counts tie, a graph with no given threshold stays below the larger of these.
HUGE_EDGES, HUGE_BUDGETS = 1_000_000, 5


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Matrix:
    """A matrix with a one at each pair, however often the pair is given."""
    pairs = np.asarray(rows, np.int64), np.asarray(columns, np.int64)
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
    own_rows, own_columns = entries(matrix)
    own, wanted = np.sort(own_rows * matrix.shape[1] + own_columns), rows * matrix.shape[1] + columns
    return np.searchsorted(own, wanted, "right") > np.searchsorted(own, wanted)  # far faster than np.isin


def digest(matrices: Iterable[Matrix | None]) -> str:
    """A fingerprint of the matrices' shapes and entries."""
    running = hashlib.sha256()
    for matrix in (one for one in matrices if one is not None):
        for part in (matrix.shape, matrix.indptr, matrix.sorted_indices().indices):
            running.update(np.asarray(part, "<i8").tobytes())
    return running.hexdigest()


def without(matrix: Matrix, removed: Matrix) -> Matrix:
    """The ones of `matrix` where `removed` has nothing."""
    return incidence(*(matrix > removed).nonzero(), matrix.shape)


def overlaps(left: Matrix, right: Matrix) -> Iterator[tuple[Rows, Rows, Floats]]:
    """Yield (row of left, row of right, items shared), in blocks, since the whole may not fit in memory."""
    transposed = right.T.tocsr()
    work = np.cumsum(left @ sizes(transposed))
    cuts = np.flatnonzero(np.diff(work // PRODUCTS_PER_BLOCK)) + 1
    for start, stop in zip([0, *cuts], [*cuts, left.shape[0]], strict=True):
        block = left[start:stop] @ transposed
        rows, columns = entries(block)
        yield rows + start, columns, block.data


def at_least(counts: Matrix, least: int) -> Matrix:
    """Ones where a stored count reaches `least`."""
    rows, columns = (part[counts.data >= least] for part in entries(counts))
    return incidence(rows, columns, counts.shape)


def cooccurrence_graph(
    baskets: Matrix, min_count: int | None, budget: int | None = None
) -> tuple[Matrix, int]:
    counts, threshold = cooccurrence_counts(baskets, min_count, budget)
    return counts.sign(), threshold


def cooccurrence_counts(
    baskets: Matrix, min_count: int | None, budget: int | None = None
) -> tuple[Matrix, int]:
    """Link items that share `min_count` baskets (RaMen section 3.1.3, BunCa Eq. 3-4).

    With no `min_count`, take the one that comes nearest to `budget` arrows, by default `EDGES_PER_ITEM` an
    item. Returns the graph, with the baskets that each pair shares, and the threshold.
    """
    by_item = baskets.T.tocsr()
    items = by_item.shape[0]
    budget = budget or EDGES_PER_ITEM * items
    threshold = min_count or 1
    edges = np.empty((3, 0), np.int64)
    for rows, columns, counts in overlaps(by_item, by_item):
        keep = (counts >= threshold) & (rows != columns)
        edges = np.hstack([edges, np.stack([rows[keep], columns[keep], counts[keep].astype(np.int64)])])
        if min_count is None and edges.shape[1] > budget:
            threshold = int(np.partition(edges[2], -budget)[-budget])
            threshold += int((edges[2] >= threshold).sum() > max(HUGE_EDGES, HUGE_BUDGETS * budget))
            edges = edges[:, edges[2] >= threshold]
    stronger = edges[2] > threshold
    # The budget lies between this threshold and the next; compare the two by ratio.
    if min_count is None and edges.shape[1] * int(stronger.sum()) > budget**2:
        threshold, edges = threshold + 1, edges[:, stronger]
    return csr_array((edges[2].astype(np.float32), (edges[0], edges[1])), shape=(items, items)), threshold
