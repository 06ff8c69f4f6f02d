"""Histories that restate the answers: a user's items hold a whole held-out bundle."""

from itertools import count

import numpy as np
from numpy.typing import NDArray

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

HISTORY_LEAK_SHARE = 0.05
# Chance puts a few items in one history, but hardly this many.
BEYOND_CHANCE = 5


def reproducers(dataset: Dataset, history: Matrix, held_out: Rows) -> Matrix:
    """[users, held-out bundles]: whose history holds all of which bundle.

    Where users are linked to bundles, a stranger's history counts only for a bundle too large for chance.
    """
    bundles = dataset.bundle_items[held_out]
    contained = containing(history, bundles)
    if not dataset.user_bundles.nnz:
        return contained
    users, rows = entries(contained)
    large = sizes(bundles)[rows] >= BEYOND_CHANCE
    strangers = incidence(users[large], rows[large], contained.shape)
    return (contained * dataset.user_bundles[:, held_out] + strangers).sign()


def containing(history: Matrix, bundles: Matrix) -> Matrix:
    """[users, bundles]: whose history holds all of which bundle."""
    size, (owners, items) = sizes(bundles), entries(bundles)
    items = items[np.lexsort((column_counts(history)[items], owners))]
    # Only the buyers of a bundle's rarest item can hold it, and each further item rules most of them out.
    filled, found = np.flatnonzero(size), []
    for rows, users, _ in overlaps(incidence(filled, items[bundles.indptr[filled]], bundles.shape), history):
        for place in count(1):
            is_whole = size[rows] == place
            found.append((users[is_whole], rows[is_whole]))
            users, rows = users[~is_whole], rows[~is_whole]
            if not len(rows):
                break
            still = holds(history, users, items[bundles.indptr[rows] + place])
            users, rows = users[still], rows[still]
    users, rows = map(np.concatenate, zip(*found, strict=True))
    return incidence(users, rows, (history.shape[0], bundles.shape[0]))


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


def restated_share(bundle_items: Matrix, history: Matrix, train: Matrix, held_out: Matrix) -> float:
    """The held-out user-bundle pairs whose bundle lies whole in that user's history.

    A bundle that the user's training bundles account for gives nothing away, and is not counted.
    """
    users, bundles = entries(held_out)
    size = sizes(bundle_items)[bundles]
    pairs, items = entries(bundle_items[bundles])

    def wholly_in(holdings: Matrix) -> NDArray[np.bool_]:
        return np.bincount(pairs[holds(holdings, users[pairs], items)], minlength=len(users)) == size

    restated = wholly_in(history) & ~wholly_in(train @ bundle_items)
    return int(restated.sum()) / max(1, len(users))


def withhold_choices(bundle_items: Matrix, history: Matrix, train: Matrix, held_out: Matrix) -> Matrix:
    """The history, less each user's items from held-out bundles if those amount to a leak.

    An item stays if a training bundle of that user holds it too: its absence would be a clue.
    """
    if restated_share(bundle_items, history, train, held_out) <= HISTORY_LEAK_SHARE:
        return history
    restated, trained = ((pairs @ bundle_items).sign() for pairs in (held_out, train))
    return without(history, without(restated, trained))
