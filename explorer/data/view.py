"""All that a model is fitted on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from explorer.data.dataset import Modality
from explorer.data.features import Features
from explorer.data.sparse import Matrix, incidence

# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
WORD = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+"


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

    @property
    def items(self) -> int:
        return self.bundles.shape[1]

    @cached_property
    def user_items(self) -> Matrix:
        """The history or, for data that has none, the items of each user's training bundles."""
        return self.history if self.history.nnz else (self.user_bundles @ self.bundles).sign()

    @cached_property
    def title_tfidf(self) -> Matrix:
        """[items, words], with rows of unit length."""
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

        vectorizer = TfidfVectorizer(token_pattern=WORD, sublinear_tf=True, dtype=np.float32)
        if not any(map(vectorizer.build_analyzer(), self.titles)):
            return incidence([], [], (self.items, 1))
        return csr_array(vectorizer.fit_transform(self.titles))
