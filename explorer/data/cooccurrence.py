"""The graph of items that share enough baskets: RaMen section 3.1.3, BunCa Eq. 3-4."""

import numpy as np
from scipy.sparse import csr_array

from explorer import limits
from explorer.data.sparse import Matrix, Rows, even_cuts, overlaps, sizes

EDGES_PER_ITEM = 20
# However many counts tie, a graph with no given threshold stays below the larger of these.
HUGE_EDGES, HUGE_BUDGETS = 1_000_000, 5
BANDS, LEAST_BAND = 16, 100_000


def cooccurrence_graph(
    baskets: Matrix, min_count: int | None, budget: int | None = None
) -> tuple[Matrix, int]:
    counts, threshold = cooccurrence_counts(baskets, min_count, budget)
    return counts.sign(), threshold


def cooccurrence_counts(
    baskets: Matrix, min_count: int | None, budget: int | None = None
) -> tuple[Matrix, int]:
    """Link items that share `min_count` baskets.

    With no `min_count`, take the one that comes nearest to `budget` arrows, by default `EDGES_PER_ITEM` an
    item. Returns the graph, with the baskets that each pair shares, and the threshold.

    Items come in bands, the commonest first, and meet only commoner ones. So each pair is counted once, the
    threshold rises early, and the many items that are rarer than it are never multiplied.
    """
    by_item = baskets.T.tocsr()
    order, items = np.argsort(-sizes(by_item), kind="stable"), baskets.shape[1]
    by_item, budget, threshold = (
        by_item[order],
        min(budget or EDGES_PER_ITEM * items, limits.GRAPH_ARROWS // 4),
        min_count or 1,
    )
    found, unchecked = [np.empty((3, 0), np.int64)], 0
    for band in even_cuts(sizes(by_item), max(LEAST_BAND, baskets.nnz // BANDS)):
        stop = min(band.stop, int((sizes(by_item) >= threshold).sum()))
        if stop <= band.start:
            break
        for rows, columns, counts in overlaps(by_item[:stop], by_item[band.start : stop], threshold):
            keep = (rows < columns + band.start) & (counts >= threshold)
            found.append(np.stack([rows[keep], columns[keep] + band.start, counts[keep].astype(np.int64)]))
            unchecked += found[-1].shape[1]
            if min_count is None and unchecked > budget // 4:
                pairs, threshold = _within(budget, np.hstack(found), threshold)
                found, unchecked = [pairs], 0
            what = f"At least {{}} arrows are in the graph at a count of {threshold}"
            limits.within(limits.GRAPH_ARROWS, 2 * unchecked, what, "Raise that setting, or leave it out.")
    pairs = np.hstack(found)
    if min_count is None:
        pairs, threshold = _within(budget, pairs, threshold)
        stronger = pairs[2] > threshold
        # The budget lies between this threshold and the next; compare the two by ratio.
        if 4 * pairs.shape[1] * int(stronger.sum()) > budget**2:
            threshold, pairs = threshold + 1, pairs[:, stronger]
    ends = order[pairs[:2]].astype(np.int32)
    half = csr_array((pairs[2].astype(np.float32), (ends[0], ends[1])), shape=(items, items))
    return (half + half.T).tocsr(), threshold


def _within(budget: int, pairs: Rows, threshold: int) -> tuple[Rows, int]:
    """Those that reach the count of the last one in the budget. A pair (item, item, count) is two arrows."""
    if 2 * pairs.shape[1] > budget:
        last = -budget // 2
        threshold = int(np.partition(pairs[2], last)[last])
        threshold += int(2 * (pairs[2] >= threshold).sum() > max(HUGE_EDGES, HUGE_BUDGETS * budget))
    return pairs[:, pairs[2] >= threshold], threshold
