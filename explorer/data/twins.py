"""Twins: bundles so alike that seeing one in training gives away the other."""

import numpy as np
from scipy.sparse import vstack
from scipy.sparse.csgraph import connected_components

from explorer.data.dataset import Dataset
from explorer.data.sparse import (
    Matrix,
    Rows,
    column_counts,
    entries,
    holds,
    incidence,
    overlaps,
    sizes,
    without,
)

TWIN_JACCARD = 0.5
LONGEST_CHAIN = 0.1
SPARED_ITEMS = 3


def families(dataset: Dataset) -> Rows:
    return tie_bundles(dataset.bundle_items, shared_owners(dataset))


def tie_bundles(bundles: Matrix, owners: dict[str, Matrix]) -> Rows:
    """Label each bundle so that twins, and twins of twins, share a label.

    Where a chain would pass `LONGEST_CHAIN` of the bundles, ties are given up, the loosest first.
    """
    count = bundles.shape[0]
    originals, kinds = _distinct(bundles)
    several = np.flatnonzero(sizes(bundles) > 1)
    repeats = incidence(kinds[several], several, (len(originals), count))
    first, second = similar_pairs(bundles[originals], bundles[originals])
    alike = incidence(first, originals[second], repeats.shape) + repeats
    groups = [owners["group"]] if "group" in owners else []
    for ties in ([alike, *owners.values()], [repeats, *owners.values()], [repeats, *groups]):
        labels = _components(vstack(ties, format="csr"))
        if np.bincount(labels).max() <= LONGEST_CHAIN * count:
            break
    return labels


def pair_families(user_bundles: Matrix, bundle_items: Matrix, group_bundles: Matrix | None) -> Rows:
    """Label each user-bundle pair so that one user's twins, by items or by group, share a label."""
    users, bundles = entries(user_bundles)
    if not len(users):
        return users
    originals, kinds = _distinct(bundle_items)
    distinct = bundle_items[originals]
    filled = np.flatnonzero(sizes(distinct))
    first, second = (np.append(rows, filled) for rows in similar_pairs(distinct, distinct))
    alike = incidence(first, second, (len(originals), len(originals)))
    taken = incidence(users, kinds[bundles], (user_bundles.shape[0], len(originals)))
    pairs, others = entries(alike[kinds[bundles]])
    mine = holds(taken, users[pairs], others)
    pairs, marks = pairs[mine], others[mine]
    if group_bundles is not None:
        grouped, groups = entries(group_bundles.T.tocsr()[bundles])
        pairs, marks = np.append(pairs, grouped), np.append(marks, len(originals) + groups)
    _, ties = np.unique(marks * taken.shape[0] + users[pairs], return_inverse=True)
    return _components(incidence(ties, pairs, (len(ties), len(users))))


def twinned(dataset: Dataset, held_out: Rows, train: Rows) -> dict[str, Rows]:
    """For each kind of tie, the held-out bundles that have such a twin in training."""
    asked, known = dataset.bundle_items[held_out], dataset.bundle_items[train]
    originals, kinds = _distinct(asked)
    first, _ = similar_pairs(asked[originals], known[_distinct(known)[0]])
    found = {"items": held_out[np.isin(kinds, first)]}
    for kind, owned in shared_owners(dataset).items():
        in_training = np.flatnonzero(sizes(owned[:, train]))
        found[kind] = held_out[column_counts(owned[in_training])[held_out] > 0]
    return found


def shared_owners(dataset: Dataset) -> dict[str, Matrix]:
    """Owner-by-bundle matrices: groups, and buyers where no bundle has more than one."""
    owners = {} if dataset.group_bundles is None else {"group": dataset.group_bundles}
    if column_counts(dataset.user_bundles).max() == 1:
        owners["buyer"] = dataset.user_bundles
    return owners


def similar_pairs(left: Matrix, right: Matrix) -> tuple[Rows, Rows]:
    """Rows of `left` and of `right` that reach `TWIN_JACCARD` and share two items; one gives away no pair."""
    left_sizes, right_sizes = sizes(left), sizes(right)

    def alike(rows: Rows, columns: Rows, shared: np.ndarray) -> np.ndarray:
        return (shared > 1) & (shared >= TWIN_JACCARD * (left_sizes[rows] + right_sizes[columns] - shared))

    # A carrier bag in every order would pair every bundle with every other. Twins share more than a bundle's
    # few commonest items, so those are left out of the search and counted only for the likely pairs.
    spared = (np.ceil(TWIN_JACCARD * left_sizes).astype(np.int64) - 1).clip(1, SPARED_ITEMS)
    owners, items = entries(left)
    items = items[np.lexsort((-column_counts(right)[items], owners))]
    searched = np.arange(len(items)) - left.indptr[owners] >= spared[owners]
    common = incidence(owners[~searched], items[~searched], left.shape)
    found = []
    for rows, columns, shared in overlaps(without(left, common), right):
        likely = alike(rows, columns, shared + spared[rows])
        rows, columns = rows[likely], columns[likely]
        keep = alike(rows, columns, shared[likely] + (common[rows] * right[columns]).sum(1))
        found.append((rows[keep], columns[keep]))
    first, second = map(np.concatenate, zip(*found, strict=True))
    return first, second


def _distinct(bundles: Matrix) -> tuple[Rows, Rows]:
    """The first row of each distinct bundle, and which of those each row is, by sums of 64-bit hashes."""
    hashes = np.random.default_rng(0).integers(2**64, size=bundles.shape[1], dtype=np.uint64)
    running = np.cumulative_sum(hashes[bundles.indices], include_initial=True)
    _, originals, kinds = np.unique(np.diff(running[bundles.indptr]), return_index=True, return_inverse=True)
    return originals, kinds


def _components(ties: Matrix) -> Rows:
    """Join the bundles of each row of `ties`."""
    rows, bundles = entries(ties)
    count = ties.shape[1]
    links = incidence(ties.indices[ties.indptr[rows]], bundles, (count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)
