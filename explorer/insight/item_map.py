"""Item embeddings laid out in the plane."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from torch import Tensor
from torch.nn.functional import normalize
lazy from sklearn.manifold import TSNE
lazy from sklearn.neighbors import KNeighborsRegressor

from explorer.data.sparse import Floats
from explorer.places import replacing

LANDMARKS = 2000
NEIGHBOURS = 4


def item_map(embeddings: Tensor, workspace: Path) -> Floats:
    """[items, 2], by t-SNE of the embeddings' directions. It takes seconds, so the workspace keeps it."""
    vectors = normalize(embeddings).numpy()
    path = workspace / "maps" / f"{hashlib.sha256(vectors.tobytes()).hexdigest()[:32]}.safetensors"
    with suppress(OSError, SafetensorError):
        return load_file(path)["places"]
    places = _lay_out(vectors)
    with suppress(OSError), replacing(path) as draft:  # only a cache
        draft.write_bytes(save({"places": places}))
    return places


def _lay_out(vectors: Floats) -> Floats:
    """t-SNE places a sample of the items, and each of the others goes among its nearest in that sample."""
    order = np.random.default_rng(0).permutation(len(vectors))
    landmarks, others = order[:LANDMARKS], order[LANDMARKS:]
    places = np.zeros((len(vectors), 2), np.float32)
    if np.ptp(vectors, axis=0).any():
        perplexity = min(30, (len(landmarks) - 1) / 3)
        places[landmarks] = TSNE(
            perplexity=perplexity, max_iter=450, angle=0.7, random_state=0
        ).fit_transform(vectors[landmarks])
    if len(others):
        # Steep weights, or an item between two clusters would land in the gap.
        nearest = KNeighborsRegressor(NEIGHBOURS, weights=lambda gaps: (gaps + 1e-3) ** -8.0)
        places[others] = nearest.fit(vectors[landmarks], places[landmarks]).predict(vectors[others])
    return places
