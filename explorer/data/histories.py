"""Histories that restate the answers: a user's items hold a whole held-out bundle."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, PairParts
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


def restated_share(dataset: Dataset, history: Matrix, parts: PairParts) -> float:
    """The held-out user-bundle pairs whose bundle lies whole in that user's history.

    A bundle that the user's training bundles account for gives nothing away, and is not counted.
    """
    users, bundles = entries((parts.valid + parts.test).sign())
    size = sizes(dataset.bundle_items)[bundles]
    pairs, items = entries(dataset.bundle_items[bundles])

    def wholly_in(holdings: Matrix) -> NDArray[np.bool_]:
        return np.bincount(pairs[holds(holdings, users[pairs], items)], minlength=len(users)) == size

    restated = wholly_in(history) & ~wholly_in(parts.train @ dataset.bundle_items)
    return int(restated.sum()) / max(1, len(users))


def withhold_choices(dataset: Dataset, parts: PairParts) -> Matrix:
    """The history, less each user's items from held-out bundles if those amount to a leak.

    An item stays if a training bundle of that user holds it too: its absence would be a clue.
    """
    if restated_share(dataset, dataset.user_items, parts) <= HISTORY_LEAK_SHARE:
        return dataset.user_items
    held_out, trained = (
        (pairs @ dataset.bundle_items).sign() for pairs in (parts.valid + parts.test, parts.train)
    )
    return without(dataset.user_items, without(held_out, trained))
