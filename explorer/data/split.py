"""The completion split under each protocol."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from explorer.data.dataset import Dataset, Partition, Queries
from explorer.data.histories import withhold_answers
from explorer.data.sparse import Matrix, Rows, digest, entries, incidence, sizes
from explorer.data.twins import families, shared_owners
from explorer.data.view import TrainingView

PROTOCOLS = ("strict", "published")
REFIT = "refit on all the data"
"""Stands for the protocol of a run that nothing was held out from."""
TEST_SHARE, VALID_SHARE = 0.2, 0.1


@dataclass(frozen=True, eq=False)
class Split:
    """What models may learn from, and the queries they are judged on."""

    protocol: str
    train: Matrix
    """[training bundles, items]"""
    train_rows: Rows
    history: Matrix
    """[users, items]"""
    valid: Queries
    test: Queries
    groups: Matrix | None
    """[groups and sole buyers, training bundles]"""

    @cached_property
    def view(self) -> TrainingView:
        return TrainingView(self.train, self.history, groups=self.groups)

    @property
    def shortfall(self) -> str | None:
        """Why nothing can be trained on this split, if so."""
        counts = self.train.shape[0], len(self.valid), len(self.test)
        if all(counts):
            return None
        return (
            f"The data splits into {counts[0]} training, {counts[1]} validation and {counts[2]} test "
            "bundles. Each part needs some. There are too few bundles of two or more items, or too few "
            "groups: a group stays whole, and in training if it is large or holds a one-item bundle."
        )

    @cached_property
    def fingerprint(self) -> str:
        held_out = (self.valid.seeds, self.valid.targets, self.test.seeds, self.test.targets)
        return digest([self.train, self.history, *held_out, self.groups])


def split_bundles(dataset: Dataset, protocol: str, seed: int) -> Split:
    """Split bundles 7:1:2, unless the folder brings a split. `strict` also closes both leaks."""
    strict = protocol == "strict"
    parts = dataset.supplied_split or _partition(
        dataset.bundle_items,
        families(dataset) if strict else np.arange(len(dataset.bundle_ids)),
        np.random.default_rng(seed),
    )
    held_out = np.concatenate([parts.valid.owners, parts.test.owners])
    history = withhold_answers(dataset, held_out) if strict else dataset.user_items
    return _split(protocol, dataset, parts, history)


def all_bundles(dataset: Dataset) -> Split:
    """For a refit: nothing is held out."""
    nothing = incidence([], [], (0, len(dataset.items)))
    none = Queries(np.empty(0, np.int64), nothing, nothing)
    return _split(
        REFIT, dataset, Partition(np.flatnonzero(sizes(dataset.bundle_items)), none, none), dataset.user_items
    )


def _split(protocol: str, dataset: Dataset, parts: Partition, history: Matrix) -> Split:
    owners = list(shared_owners(dataset).values())
    groups = vstack(owners, format="csr")[:, parts.train] if owners else None
    train = dataset.bundle_items[parts.train]
    return Split(protocol, train, parts.train, history, parts.valid, parts.test, groups)


def _partition(bundles: Matrix, family: Rows, random: np.random.Generator) -> Partition:
    """Deal whole families, in random order, to the test and validation parts until those are full."""
    size = sizes(bundles)
    family_sizes = np.bincount(family)
    # A one-item bundle cannot be cut in two, so it stays in training, and its family with it.
    movable = np.setdiff1d(family, family[size < 2])
    total = np.count_nonzero(size)
    room = [max(1, round(share * total)) for share in (TEST_SHARE, VALID_SHARE)]
    dealt: list[list[int]] = [[], []]
    for label in random.permutation(movable).tolist():
        count = int(family_sizes[label])
        for part, labels in enumerate(dealt):
            if count <= room[part] or (not labels and count <= total / 3):
                labels.append(label)
                room[part] -= count
                break
    test, valid = (np.isin(family, labels) for labels in dealt)
    return Partition(
        np.flatnonzero(~test & ~valid & (size > 0)),
        hide_half(bundles, np.flatnonzero(valid), random),
        hide_half(bundles, np.flatnonzero(test), random),
    )


def hide_half(bundles: Matrix, chosen: Rows, random: np.random.Generator) -> Queries:
    whole = bundles[chosen]
    rows, items = entries(whole)
    items = items[np.lexsort((random.random(len(items)), rows))]
    hidden = np.arange(len(items)) - whole.indptr[rows] < (sizes(whole) // 2)[rows]
    return Queries(chosen, *(incidence(rows[part], items[part], whole.shape) for part in (~hidden, hidden)))
