"""A partial bundle, and what each run makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from explorer.data.dataset import Dataset, Queries
from explorer.data.sparse import Rows, entries, members, sizes
from explorer.data.split import Split
from explorer.evaluation.metrics import target_ranks
from explorer.evaluation.ranking import Pick, Ranking
from explorer.evaluation.shortlist import Rules, shortlist
from explorer.training.run import Run

SHORTLIST = 200


@dataclass(frozen=True)
class Case:
    """Seeds and hidden items, as rows: a bundle of the dataset, an edit of one, or the user's own."""

    given: tuple[int, ...] = ()
    """The seeds before any edit."""
    answers: tuple[int, ...] = ()
    bundle: int | None = None
    part: Literal["test", "validation", "training", "unscored", "own"] = "own"
    added: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    changed: int | None = None
    """The item that the last edit added or removed."""

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(item for item in self.given if item not in self.dropped) + self.added

    @property
    def hidden(self) -> tuple[int, ...]:
        """The answers that have not been added to the seeds."""
        return tuple(item for item in self.answers if item not in self.added)

    @property
    def items(self) -> tuple[int, ...]:
        return self.seeds + self.hidden

    @property
    def edited(self) -> bool:
        return bool(self.added or self.dropped)

    def toggled(self, item: int) -> Case:
        """With the item added to the seeds or, if it is one, removed."""
        edits = self.dropped if item in self.given else self.added
        edits = tuple(one for one in edits if one != item) if item in edits else (*edits, item)
        edited = replace(self, dropped=edits) if item in self.given else replace(self, added=edits)
        return replace(edited, changed=item)

    def with_seed(self, item: int) -> Case:
        return self if item in self.seeds else self.toggled(item)

    def without_seed(self, item: int) -> Case:
        return self.toggled(item) if item in self.seeds else self


@dataclass(frozen=True)
class Completion:
    ranking: Ranking
    suggestions: list[Pick]
    earlier: dict[int, Pick | None] = field(default_factory=dict)
    """Where each suggestion stood before the last edit; None if it was a seed."""
    fallen: list[Pick] = field(default_factory=list)
    """Those that the last edit pushed out of the list, where they stand now."""


def bundle_case(dataset: Dataset, split: Split, bundle: int) -> Case:
    """A held-out bundle as it was cut for evaluation; any other, whole."""
    for part, queries in (("test", split.test), ("validation", split.valid)):
        if (query := queries.place_of(bundle)) is not None:
            seeds, hidden = (tuple(members(one, query).tolist()) for one in (queries.seeds, queries.targets))
            return Case(seeds, hidden, bundle, "test" if part == "test" else "validation")
    whole = tuple(members(dataset.bundle_items, bundle).tolist())
    return Case(whole, (), bundle, "training" if bundle in split.train_rows else "unscored")


def complete_case(run: Run, dataset: Dataset, case: Case, k: int, rules: Rules) -> Completion:
    ranking = _ranking(run, frozenset(case.seeds), case.bundle)
    if rules.step_by_step:
        return Completion(ranking, run.suggest(case.seeds, k, rules))
    suggestions = shortlist(ranking, k, rules, dataset)
    seeds = () if case.changed is None else case.toggled(case.changed).seeds
    if not (seeds and ranking.whole):
        return Completion(ranking, suggestions)
    before = _ranking(run, frozenset(seeds), case.bundle)
    items = [pick.item for pick in suggestions]
    gone = [
        pick.item for pick in shortlist(before, k, rules, dataset) if not (pick.by_lot or pick.item in items)
    ]
    earlier = dict(zip(items, before.find(items), strict=True))
    return Completion(ranking, suggestions, earlier, list(filter(None, ranking.find(gone))))


@lru_cache(maxsize=32)
def _ranking(run: Run, seeds: frozenset[int], bundle: int | None) -> Ranking:
    """Most clicks ask again for a ranking that the last one drew."""
    return run.rank(list(seeds), bundle)


def missing_items(split: Split, case: Case) -> int:
    """How many would make the bundle whole: its hidden items, else up to the median size. One at least."""
    return len(case.hidden) or max(1, int(np.median(sizes(split.train))) - len(case.seeds))


def telling_bundle(split: Split, runs: Sequence[Run]) -> int:
    """A test bundle of handy size on which the runs score hits, but not all alike. No average case."""
    return telling_query(split.test, np.abs(sizes(split.test.seeds) - 3), runs, k=10)


def telling_query(test: Queries, awkwardness: Rows, runs: Sequence[Run], k: int) -> int:
    """The owner of the query with the most varied hits in the top k, among the least awkward to show."""
    handy = np.argsort(awkwardness, kind="stable")[:SHORTLIST]
    targets, owners = test.targets[handy], test.owners[handy]
    ranks = [target_ranks(run.top(k).items[handy], targets) for run in runs if not run.is_own]
    if not ranks:
        return int(owners[0])
    found = np.stack([np.bincount(entries(targets)[0], one <= k) for one in ranks])
    return int(owners[np.argmax(np.sqrt(found).sum(0) + found.std(0))])
