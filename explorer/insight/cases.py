"""A partial bundle, and what each run makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from explorer.data.dataset import Dataset, Queries
from explorer.data.sparse import Rows, members, one_basket, sizes
from explorer.data.split import Split
from explorer.evaluation.metrics import hits
from explorer.evaluation.ranking import rank_all, top_k
from explorer.training.run import Run

SHORTLIST = 200


@dataclass(frozen=True)
class Case:
    """Seeds and hidden items, as rows: a bundle of the dataset, an edit of one, or the user's own."""

    seeds: tuple[int, ...] = ()
    answers: tuple[int, ...] = ()
    bundle: int | None = None
    part: Literal["test", "validation", "training", "unscored", "own"] = "own"
    edited: bool = False

    @property
    def hidden(self) -> tuple[int, ...]:
        """The answers that have not been added to the seeds."""
        return tuple(item for item in self.answers if item not in self.seeds)

    @property
    def items(self) -> tuple[int, ...]:
        return self.seeds + self.hidden

    def with_seed(self, item: int) -> "Case":
        if item in self.seeds:
            return self
        return replace(self, seeds=(*self.seeds, item), edited=True)

    def without_seed(self, item: int) -> "Case":
        return replace(self, seeds=tuple(seed for seed in self.seeds if seed != item), edited=True)


@dataclass(frozen=True)
class Suggestion:
    item: int
    score: float
    hit: bool
    by_lot: bool
    """The model has no evidence for it: its score ties with the lowest."""


@dataclass(frozen=True)
class Completion:
    suggestions: list[Suggestion]
    hidden_ranks: list[int | None]
    """Best first; None for a hidden item that the model has no evidence for."""


def bundle_case(dataset: Dataset, split: Split, bundle: int) -> Case:
    """A held-out bundle as it was cut for evaluation; any other, whole."""
    for part, queries in (("test", split.test), ("validation", split.valid)):
        for query in np.flatnonzero(queries.owners == bundle).tolist():
            seeds, hidden = (tuple(members(one, query).tolist()) for one in (queries.seeds, queries.targets))
            return Case(seeds, hidden, bundle, "test" if part == "test" else "validation")
    whole = tuple(members(dataset.bundle_items, bundle).tolist())
    return Case(whole, (), bundle, "training" if bundle in split.train_rows else "unscored")


def complete_case(run: Run, case: Case, k: int) -> Completion:
    seeds = one_basket(np.array(case.seeds), run.model.shape.items)
    ranking = rank_all(run.model, seeds)
    return Completion(
        [Suggestion(item, score, item in case.hidden, by_lot) for item, score, by_lot in ranking.best(k)],
        ranking.ranks_of(case.hidden, k),
    )


def telling_bundle(split: Split, runs: Sequence[Run]) -> int:
    """A test bundle of handy size on which the runs score hits, but not all alike. No average case."""
    return telling_query(split.test, np.abs(sizes(split.test.seeds) - 3), runs, k=10)


def telling_query(test: Queries, awkwardness: Rows, runs: Sequence[Run], k: int) -> int:
    """The owner of the query with the most varied hits in the top k, among the least awkward to show."""
    shortlist = np.argsort(awkwardness, kind="stable")[:SHORTLIST]
    seeds, targets, owners = test.seeds[shortlist], test.targets[shortlist], test.owners[shortlist]
    if not runs:
        return int(owners[0])
    found = np.stack([hits(top_k(run.model, seeds, k, owners).items, targets).sum(1) for run in runs])
    return int(owners[np.argmax(np.sqrt(found).sum(0) + found.std(0))])
