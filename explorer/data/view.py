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
    """Training bundles, permitted histories and the catalogue's content. It holds no held-out bundle."""

    bundles: Matrix
    history: Matrix
    titles: list[str]
    features: Mapping[Modality, Features] = field(default_factory=dict)

    @property
    def items(self) -> int:
        return self.bundles.shape[1]

    @cached_property
    def title_tfidf(self) -> Matrix:
        """[items, words], with rows of unit length."""
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

        vectorizer = TfidfVectorizer(token_pattern=WORD, sublinear_tf=True, dtype=np.float32)
        if not any(map(vectorizer.build_analyzer(), self.titles)):
            return incidence([], [], (self.items, 1))
        return csr_array(vectorizer.fit_transform(self.titles))
