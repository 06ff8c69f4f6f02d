"""Twins: bundles so alike that seeing one in training gives away the other."""

import numpy as np
from scipy.sparse import vstack
from scipy.sparse.csgraph import connected_components

from explorer.data.dataset import Dataset
from explorer.data.sparse import Matrix, Rows, column_counts, entries, incidence, overlaps, sizes

TWIN_JACCARD = 0.5
LONGEST_CHAIN = 0.1


def families(dataset: Dataset) -> Rows:
    """Label each bundle so that twins, and twins of twins, share a label.

    Where a chain would pass `LONGEST_CHAIN` of the bundles, ties are given up, the loosest first.
    """
    bundles = dataset.bundle_items
    count = bundles.shape[0]
    first, second, jaccard = similar_pairs(bundles, bundles)
    alike = incidence(first, second, (count, count))
    repeats = incidence(first[jaccard == 1], second[jaccard == 1], (count, count))
    owners = shared_owners(dataset)
    groups = [owners["group"]] if "group" in owners else []
    for ties in ([alike, *owners.values()], [repeats, *owners.values()], [repeats, *groups]):
        labels = _components(vstack(ties, format="csr"))
        if np.bincount(labels).max() <= LONGEST_CHAIN * count:
            break
    return labels


def twinned(dataset: Dataset, held_out: Rows, train: Rows) -> dict[str, Rows]:
    """For each kind of tie, the held-out bundles that have such a twin in training."""
    first, _, _ = similar_pairs(dataset.bundle_items[held_out], dataset.bundle_items[train])
    found = {"items": held_out[np.unique(first)]}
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


def similar_pairs(left: Matrix, right: Matrix) -> tuple[Rows, Rows, np.ndarray]:
    """Rows of `left` and of `right` that reach `TWIN_JACCARD`, and their Jaccard similarity."""
    left_sizes, right_sizes = sizes(left), sizes(right)
    found = []
    for rows, columns, shared in overlaps(left, right):
        jaccard = shared / (left_sizes[rows] + right_sizes[columns] - shared)
        # Sharing one item gives away no pair, so a one-item bundle is nobody's twin.
        keep = (jaccard >= TWIN_JACCARD) & (shared > 1)
        found.append((rows[keep], columns[keep], jaccard[keep]))
    first, second, similarity = map(np.concatenate, zip(*found, strict=True))
    return first, second, similarity


def _components(ties: Matrix) -> Rows:
    """Join the bundles of each row of `ties`."""
    rows, bundles = entries(ties)
    count = ties.shape[1]
    links = incidence(ties.indices[ties.indptr[rows]], bundles, (count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)
