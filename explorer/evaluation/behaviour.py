"""What a model suggests, apart from whether it is right."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Task
from explorer.data.pair_split import PairSplit
from explorer.data.sparse import Matrix, Rows, column_counts, entries, incidence
from explorer.data.split import Split

HEAD_SHARE = 0.1


class Behaviour:
    """Measures any (query, candidate) pairs, so that the answers can be measured as the suggestions are."""

    def __init__(self, task: Task, dataset: Dataset, split: Split | PairSplit) -> None:
        self._seeds = split.test.seeds
        self._seen = column_counts(split.train)
        self._categories = dataset.categories if task == "completion" and dataset.category_names else None

    def measure(self, queries: Rows, candidates: Rows) -> dict[str, float]:
        """Coverage is a share of the catalogue; the others are shares of the pairs."""
        shares = {
            "coverage": np.count_nonzero(np.bincount(candidates)) / len(self._seen),
            "popular": float(self._head[candidates].mean()),
            "cold": float((self._seen[candidates] == 0).mean()),
        }
        if self._categories is not None:
            # RaMen's section 4.4. An item with no category is neither a substitute nor a complement.
            known = np.asarray(self._categories != "")[candidates]
            alike = self._seed_categories[queries, self._categories.codes[candidates]][known]
            shares["substitutes"] = float(alike.mean()) if len(alike) else np.nan
        return shares

    @cached_property
    def _head(self) -> NDArray[np.bool_]:
        """The most popular tenth. Those that tie at its edge stay out, unless that leaves none."""
        edge = np.quantile(self._seen, 1 - HEAD_SHARE, method="lower")
        return self._seen >= min(edge + 1, self._seen.max())

    @cached_property
    def _seed_categories(self) -> Matrix:
        assert self._categories is not None
        queries, seeds = entries(self._seeds)
        shape = self._seeds.shape[0], len(self._categories.categories)
        return incidence(queries, self._categories.codes[seeds], shape)
