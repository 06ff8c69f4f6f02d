"""What a group of items has in common: the categories, attributes and title words over-represented in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from explorer.data.dataset import ITEM_FIELDS, Dataset
from explorer.data.sparse import Rows, column_counts, incidence
from explorer.data.words import WORD

LEAST_SHARE, LEAST_LIFT, LEAST_ITEMS = 0.05, 1.5, 5
FALSE_NAMES = 0.01
"""The chance that a random group gets a name, however many traits are tried."""
LEAST_GAIN = 0.15
"""Of the most telling trait's."""
LONGEST_VALUE = 40
SAME_ITEMS = 0.6
FILLERS = ("and", "the", "with", "for", "from")


@dataclass(frozen=True)
class Trait:
    name: str
    share: float
    """Of the group's items."""
    overall: float
    """Of the catalogue's."""


class Traits:
    def __init__(self, dataset: Dataset) -> None:
        items = dataset.items.reset_index(drop=True)
        words = items["title"].str.lower().str.findall(WORD).explode().dropna().astype(str)
        words = words[~words.str.fullmatch(r"\d.*|[a-z]{1,2}") & ~words.isin(FILLERS)]
        attributes = (
            f"{name} " + values[values.str.len().between(1, LONGEST_VALUE)]
            for name, values in items.drop(columns=ITEM_FIELDS).items()
        )
        found = pd.concat([items["category"][items["category"] != ""], *attributes, "“" + words + "”"])
        codes, self._names = pd.factorize(found)
        self._items = incidence(found.index, codes, (len(items), len(self._names)))
        self._overall = column_counts(self._items) / len(items)

    def of(self, group: Rows, most: int = 3) -> list[Trait]:
        """The most telling first. One that repeats an earlier one, in name or items, is passed over."""
        held = self._items[group]
        counts, overall = column_counts(held), self._overall
        shares = counts / max(1, len(group))
        gain = shares * np.log(np.maximum(shares / overall, 1))
        # In standard deviations, from the Poisson deviance: a plain z-score overrates rare traits.
        surprise = np.sqrt(2 * len(group) * np.maximum(gain - shares + overall, 0))
        telling = (shares >= np.maximum(LEAST_SHARE, LEAST_LIFT * overall)) & (counts >= LEAST_ITEMS)
        candidates = np.flatnonzero(telling & (ndtr(-surprise) * len(counts) < FALSE_NAMES))
        candidates = candidates[gain[candidates] >= LEAST_GAIN * gain[candidates].max(initial=0)]
        marks = held[:, candidates].toarray().T > 0
        names = self._names[candidates]
        chosen: list[int] = []
        for at in np.argsort(-gain[candidates], kind="stable"):
            overlaps = [(marks[at] & marks[one]).sum() / (marks[at] | marks[one]).sum() for one in chosen]
            repeats = _stem(names[at]) in map(_stem, names[chosen])
            if len(chosen) < most and max(overlaps, default=0) < SAME_ITEMS and not repeats:
                chosen.append(at)
        return [Trait(self._names[at], float(shares[at]), float(overall[at])) for at in candidates[chosen]]


def _stem(name: str) -> str:
    """The same for the category Dresses and the word “dress”."""
    return name.rpartition(" ")[2].strip("“”").casefold().rstrip("es")
