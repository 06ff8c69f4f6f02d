"""Slices of the test answers: by the size of their query, by category, by popularity, cold or seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Task
from explorer.data.pair_split import PairSplit
from explorer.data.sparse import Rows, column_counts, entries, sizes
from explorer.data.split import Split

BANDS = 4
CATEGORIES = 12

Masks = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True, eq=False)
class Slice:
    kind: str
    name: str
    answers: NDArray[np.bool_]
    """Which of `entries(test.targets)` it holds."""
    queries: Rows
    """The test queries that have such an answer."""

    @property
    def key(self) -> str:
        return f"{self.kind}: {self.name}"


def cut_slices(task: Task, dataset: Dataset, split: Split | PairSplit) -> list[Slice]:
    """Within a kind, each answer is in one slice at most. No slice is empty."""
    test = split.test
    queries, answers = entries(test.targets)
    seen = column_counts(split.train)[answers]
    if task == "completion":
        size = sizes(test.seeds) + sizes(test.targets)
        kinds = {
            "Bundle size": _bands(size[queries], size, "item"),
            "Category": _categories(dataset, answers),
            "Popularity": _bands(seen, seen[seen > 0], "training bundle"),
            "Cold items": {"In no training bundle": seen == 0, "Seen in training": seen > 0},
        }
    else:
        size, history = sizes(dataset.bundle_items)[answers], sizes(test.seeds)
        kinds = {
            "Bundle size": _bands(size, size, "item"),
            "History": _bands(history[queries], history, "training bundle"),
            "Popularity": _bands(seen, seen[seen > 0], "training user"),
            "Cold bundles": {"With no training user": seen == 0, "Seen in training": seen > 0},
        }
    return [
        Slice(kind, name, mask, np.unique(queries[mask]))
        for kind, masks in kinds.items()
        for name, mask in masks.items()
        if mask.any()
    ]


def _bands(values: Rows, spread: Rows, noun: str) -> Masks:
    """Ranges that cut `spread` into nearly equal parts, and which of the values lie in each."""
    if not len(spread):
        return {}
    masks, start = {}, spread.min()
    for stop in np.unique(np.quantile(spread, np.arange(1, BANDS + 1) / BANDS, method="lower")):
        span = f"{stop:,}" if start == stop else f"{start:,}–{stop:,}"
        masks[f"{span} {noun}{'s' * (span != '1')}"] = (values >= start) & (values <= stop)
        start = stop + 1
    return masks


def _categories(dataset: Dataset, answers: Rows) -> Masks:
    names = dataset.items["category"].iloc[answers]
    commonest = names[names != ""].value_counts().index[:CATEGORIES]
    masks = {name: (names == name).to_numpy() for name in commonest}
    return masks | {"All other items": ~names.isin(commonest).to_numpy()} if masks else {}
