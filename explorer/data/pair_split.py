"""The recommendation split, of user-bundle pairs, under each protocol."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.data.dataset import Dataset, PairParts, Queries
from explorer.data.histories import withhold_choices
from explorer.data.sparse import Matrix, Rows, digest, entries, incidence, sizes
from explorer.data.split import REFIT, TEST_SHARE, VALID_SHARE
from explorer.data.twins import pair_families
from explorer.data.view import TrainingView


@dataclass(frozen=True, eq=False)
class PairSplit:
    """What recommenders may learn from, and the users they are judged on."""

    protocol: str
    bundle_items: Matrix
    """Every bundle's items. What a bundle holds is no secret in this task."""
    history: Matrix
    """[users, items]"""
    parts: PairParts
    groups: Matrix | None

    @property
    def train(self) -> Matrix:
        return self.parts.train

    @cached_property
    def valid(self) -> Queries:
        return self._queries(self.parts.valid)

    @cached_property
    def test(self) -> Queries:
        return self._queries(self.parts.test)

    @cached_property
    def view(self) -> TrainingView:
        return TrainingView(self.bundle_items, self.history, user_bundles=self.train, groups=self.groups)

    @property
    def shortfall(self) -> str | None:
        """Why nothing can be trained on this split, if so."""
        counts = [part.nnz for part in self.parts]
        if all(counts):
            return None
        return (
            f"The user-bundle pairs split into {counts[0]} training, {counts[1]} validation and {counts[2]} "
            "test pairs. Each part needs some."
        )

    @cached_property
    def fingerprint(self) -> str:
        return digest([self.bundle_items, self.history, *self.parts, self.groups])

    def _queries(self, held_out: Matrix) -> Queries:
        users = np.flatnonzero(sizes(held_out))
        return Queries(users, self.train[users], held_out[users])


def split_pairs(dataset: Dataset, protocol: str, seed: int) -> PairSplit:
    """Split user-bundle pairs 7:1:2, unless the folder brings a split. `strict` also closes both leaks."""
    strict = protocol == "strict"
    pairs, bundles, groups = dataset.user_bundles, dataset.bundle_items, dataset.group_bundles
    parts = dataset.supplied_pairs or _deal(
        pairs,
        pair_families(pairs, bundles, groups) if strict else np.arange(pairs.nnz),
        np.random.default_rng(seed),
    )
    history = dataset.user_items
    if strict:
        history = withhold_choices(bundles, history, parts.train, parts.held_out)
    return PairSplit(protocol, bundles, history, parts, groups)


def all_pairs(dataset: Dataset) -> PairSplit:
    """For a refit: nothing is held out."""
    nothing = incidence([], [], dataset.user_bundles.shape)
    parts = PairParts(dataset.user_bundles, nothing, nothing)
    return PairSplit(REFIT, dataset.bundle_items, dataset.user_items, parts, dataset.group_bundles)


def _deal(pairs: Matrix, family: Rows, random: np.random.Generator) -> PairParts:
    """Line the families up in random order, and cut the line where the test and validation parts are full."""
    family_sizes = np.bincount(family)
    order = random.permutation(len(family_sizes))
    ahead = np.empty_like(order)
    ahead[order] = family_sizes[order].cumsum() - family_sizes[order]
    part = np.digitize(ahead[family], np.cumsum([TEST_SHARE, VALID_SHARE]).round(9) * pairs.nnz)
    users, bundles = entries(pairs)
    test, valid, train = (incidence(users[part == at], bundles[part == at], pairs.shape) for at in range(3))
    return PairParts(train, valid, test)
