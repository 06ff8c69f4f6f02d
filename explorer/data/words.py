"""Texts as sparse TF-IDF rows of unit length."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
lazy from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.data.sparse import Matrix, incidence

# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
WORD = r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+"


def word_tfidf(texts: Sequence[str]) -> Matrix:
    return _tfidf(texts, token_pattern=WORD)


def letter_tfidf(texts: Sequence[str]) -> Matrix:
    """Runs of three characters, which match across plurals, compounds and model numbers."""
    return _tfidf(texts, analyzer="char_wb", ngram_range=(3, 3))


def _tfidf(texts: Sequence[str], **terms: Any) -> Matrix:
    vectorizer = TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **terms)
    if not any(map(vectorizer.build_analyzer(), texts)):
        return incidence([], [], (len(texts), 1))
    return csr_array(vectorizer.fit_transform(texts))
