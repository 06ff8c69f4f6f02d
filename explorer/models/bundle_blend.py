"""Our own recommender: `blend`'s ranker, over signals about a user and a bundle."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from explorer.data.histories import withhold_choices
from explorer.data.sparse import Matrix, entries, incidence, sizes, without
from explorer.data.twins import pair_families
from explorer.data.view import TrainingView
from explorer.models.blending import Blender, BlendingConfig, Lesson, blocks
from explorer.models.bundle_signals import BundleSignals, count_signals
from explorer.models.recommender import Recommender

FOLDS = 8


class BundleBlendConfig(BlendingConfig):
    queries: PositiveInt = 20_000


class BundleBlend(Blender[BundleBlendConfig], Recommender[BundleBlendConfig]):
    name = "bundle-blend"
    title = "Bundle Blend"
    summary = "Learns to combine similar users, own items and popularity"
    config_type = BundleBlendConfig
    reads_histories = True

    def prepare(self, view: TrainingView) -> None:
        self.catalogue = count_signals(view)

    def lessons(self, view: TrainingView) -> tuple[int, Callable[[], Iterator[Lesson]]]:
        """Each fold of the pairs is hidden in turn, as `strict` hides the test part, and all is recounted."""
        pairs, (users, bundles) = view.user_bundles, entries(view.user_bundles)
        family = pair_families(pairs, view.bundles, view.groups)
        folds = torch.randperm(int(family.max()) + 1).numpy()[family] % FOLDS
        rounds, room = [], self.config.queries
        for fold in range(FOLDS):
            hidden = incidence(users[folds == fold], bundles[folds == fold], pairs.shape)
            asked = np.flatnonzero(sizes(hidden))
            if len(asked := asked[torch.randperm(len(asked)).numpy()][:room]):
                rounds.append((hidden, asked))
                room -= len(asked)

        @lru_cache(maxsize=1)
        def signals(number: int) -> BundleSignals:
            return BundleSignals(count_signals(_without(view, rounds[number][0])))

        def each() -> Iterator[Lesson]:
            for number, (hidden, asked) in enumerate(rounds):
                for block in blocks(len(asked), max(pairs.shape)):
                    yield signals(number).of(asked[block]), hidden[asked[block]]

        return self.config.queries - room, each

    @cached_property
    def _signals(self) -> BundleSignals:
        return BundleSignals(self.catalogue)

    def score(self, users: Tensor) -> Tensor:
        return self.blended(self._signals.of(users.numpy()))

    def score_parts(self, user: int) -> dict[str, Tensor]:
        return {name: one[0] for name, one in self.blended_parts(self._signals.of(np.array([user]))).items()}


def _without(view: TrainingView, hidden: Matrix) -> TrainingView:
    kept = without(view.user_bundles, hidden)
    return replace(
        view, user_bundles=kept, history=withhold_choices(view.bundles, view.history, kept, hidden)
    )
