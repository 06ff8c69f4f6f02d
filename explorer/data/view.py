"""All that a model is fitted on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from explorer.data.dataset import Dataset, Modality
from explorer.data.features import Features
from explorer.data.sparse import Matrix, Rows, incidence
from explorer.data.twins import tie_bundles
from explorer.data.words import word_tfidf


@dataclass(frozen=True, eq=False)
class TrainingView:
    """Training bundles, permitted histories and the catalogue's content. It holds no held-out answer."""

    bundles: Matrix
    """[bundles, items]: the training bundles in completion, and all of them in recommendation."""
    history: Matrix
    """[users, items]"""
    titles: list[str] = field(default_factory=list)
    features: Mapping[Modality, Features] = field(default_factory=dict)
    user_bundles: Matrix = field(default_factory=lambda: incidence([], [], (0, 0)))
    """[users, bundles]: the training pairs, in recommendation only."""
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each item's category and attributes."""
    groups: Matrix | None = None
    """[groups, bundles]: those that belong together, such as one buyer's."""

    @property
    def items(self) -> int:
        return self.bundles.shape[1]

    def describing(self, dataset: Dataset, features: Mapping[Modality, Features]) -> Self:
        """With the content of the dataset's items."""
        return replace(self, titles=dataset.titles, attributes=dataset.attributes, features=features)

    @cached_property
    def user_items(self) -> Matrix:
        """The history or, for data that has none, the items of each user's training bundles."""
        return self.history if self.history.nnz else (self.user_bundles @ self.bundles).sign()

    @cached_property
    def title_tfidf(self) -> Matrix:
        """[items, words], with rows of unit length."""
        return word_tfidf(self.titles or [""] * self.items)

    @cached_property
    def families(self) -> Rows:
        """A label for each bundle, which it shares with its twins and its group."""
        return tie_bundles(self.bundles, {} if self.groups is None else {"group": self.groups})
