"""Histories that restate the answers: a user's items hold a whole held-out bundle."""

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.sparse import Matrix, Rows, column_counts, incidence, overlaps, sizes, without

HISTORY_LEAK_SHARE = 0.05
# Chance puts a few items in one history, but hardly this many.
BEYOND_CHANCE = 5


def reproducers(dataset: Dataset, history: Matrix, held_out: Rows) -> Matrix:
    """[users, held-out bundles]: whose history holds all of which bundle.

    Where users are linked to bundles, a stranger's history counts only for a bundle too large for chance.
    """
    bundles = dataset.bundle_items[held_out]
    size = sizes(bundles)
    found = [
        (users[whole], rows[whole])
        for rows, users, shared in overlaps(bundles, history)
        for whole in [shared == size[rows]]
    ]
    users, rows = map(np.concatenate, zip(*found, strict=True))
    shape = history.shape[0], len(held_out)
    contained = incidence(users, rows, shape)
    if not dataset.user_bundles.nnz:
        return contained
    large = size[rows] >= BEYOND_CHANCE
    return (
        contained * dataset.user_bundles[:, held_out] + incidence(users[large], rows[large], shape)
    ).sign()


def reproduced_share(holders: Matrix) -> float:
    return int(np.count_nonzero(column_counts(holders))) / max(1, holders.shape[1])


def withhold_answers(dataset: Dataset, held_out: Rows) -> Matrix:
    """The history, less the pairs that restate held-out bundles if those amount to a leak."""
    holders = reproducers(dataset, dataset.user_items, held_out)
    if reproduced_share(holders) <= HISTORY_LEAK_SHARE:
        return dataset.user_items
    buyers = dataset.user_bundles[:, held_out]
    if reproduced_share(holders * buyers) > HISTORY_LEAK_SHARE:
        holders = holders + buyers
    return without(dataset.user_items, (holders @ dataset.bundle_items[held_out]).sign())
