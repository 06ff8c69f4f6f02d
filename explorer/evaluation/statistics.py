"""BunCa's Figure 3: how many items of a bundle stand out from the rest."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.sparse import entries, sizes

BIN_STARTS = np.array([0, 1, 2, 3, 4, 5, 10, 20, 50])


@dataclass(frozen=True)
class HighInfluenceItems:
    """Items that are more popular than the mean of their own bundle."""

    popularity: str
    """What was counted for each item: its users or, with no histories, its bundles."""
    mean: float
    one_or_two_share: float
    bundles: dict[str, int]
    """How many bundles have 0, 1, 2, ... of them."""


def high_influence_items(dataset: Dataset) -> HighInfluenceItems:
    bundles, items = entries(dataset.bundle_items)
    popularity = dataset.item_popularity[items]
    size = sizes(dataset.bundle_items)
    above = popularity * size[bundles] > np.bincount(bundles, popularity)[bundles]
    counts = np.bincount(bundles[above], minlength=len(size))[size > 0]
    tallies = np.bincount(np.digitize(counts, BIN_STARTS) - 1)
    names = [
        str(start) if stop == start + 1 else f"{start}–{stop - 1}" for start, stop in pairwise(BIN_STARTS)
    ]
    return HighInfluenceItems(
        "users" if dataset.user_items.nnz else "bundles",
        float(counts.mean()),
        float(np.isin(counts, (1, 2)).mean()),
        dict(zip([*names, f"{BIN_STARTS[-1]}+"], tallies.tolist(), strict=False)),
    )
