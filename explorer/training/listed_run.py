"""A run that is a user's file of predictions: a list for each test query, and no model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from explorer.data.sparse import members
from explorer.errors import InputError
from explorer.evaluation.ranking import NO_ITEM, Ranking, TopK
from explorer.models.base import Model
from explorer.training.run import Run
from explorer.training.store import load_lists


class ListedRun(Run):
    @property
    def depth(self) -> float:
        return self.record.facts["depth"]

    @property
    def description(self) -> str:
        return f"Your file of top-{self.depth} predictions; what made them is not checked"

    @cached_property
    def model(self) -> Model[Any]:
        raise InputError(
            f"{self.name} is a file of predictions: it has lists for unedited test queries, and offers no "
            "what-if."
        )

    def can_rank(self, seeds: Sequence[int], owner: int | None) -> bool:
        test = self.split.test
        query = test.place_of(owner)
        return query is not None and set(seeds) == set(members(test.seeds, query).tolist())

    def rank(self, seeds: Sequence[int], owner: int | None = None) -> Ranking:
        if not self.can_rank(seeds, owner):
            return super().rank(seeds, owner)  # which says why not
        query = self.split.test.place_of(owner)
        listed = self._lists.items[query] != NO_ITEM
        return Ranking.of_list(
            self._lists.items[query, listed], self._lists.scores[query, listed], self.split.train.shape[1]
        )

    def _rank_tests(self, k: int) -> TopK:
        return self._lists

    @cached_property
    def _lists(self) -> TopK:
        assert self.folder
        return load_lists(self.folder)
