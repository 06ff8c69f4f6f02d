"""Our own completion model: it learns how much to trust each of many signals, query by query."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from scipy.sparse import diags_array, hstack
from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.histories import containing
from explorer.data.sparse import column_counts, incidence, sizes
from explorer.data.split import hide_half
from explorer.data.view import TrainingView
from explorer.data.words import letter_tfidf, word_tfidf
from explorer.models.base import FeatureConfig
from explorer.models.baskets import Baskets
from explorer.models.blending import Blender, BlendingConfig, Lesson, blocks
from explorer.models.completer import Completer
from explorer.models.item_signals import ItemSignals
from explorer.models.sparse_products import pack

LEAST_BUNDLES = 20
MOST_ATTRIBUTES = 8
CUTS_PER_BUNDLE = 3
SCORES_IN_TRAINING, LEAST_QUERIES = 100_000_000, 2000
LEAST_NEW_SHARE = 0.05
LANDMARKS, NEIGHBOURS = 4096, 10


class BlendConfig(BlendingConfig, FeatureConfig):
    pass


class Blend(Blender[BlendConfig], Completer[BlendConfig]):
    name = "blend"
    title = "Blend"
    summary = "Learns to combine content, co-occurrence and popularity"
    config_type = BlendConfig
    parts_legend = "Each is what a signal adds or takes, against the average item of this bundle's shortlist."

    @classmethod
    def lacks(cls, config: BlendConfig, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        is_enough = (sizes(view.bundles) > 1).sum() >= LEAST_BUNDLES
        return None if is_enough else f"{LEAST_BUNDLES} training bundles of two or more items"

    def prepare(self, view: TrainingView) -> None:
        table = view.attributes[self.facts.setdefault("attributes", _telling_columns(view.attributes))]
        codes = [pd.factorize(values.replace("", None))[0] + 1 for _, values in table.items()]
        labels = list(map(" ".join, table.to_numpy())) if codes else [""] * view.items
        titles = view.titles or [""] * view.items
        tables = {"history": view.history, "words": word_tfidf(titles), "labels": word_tfidf(labels)}
        self.catalogue = {
            **pack("bundles", view.bundles),
            **pack("letters", letter_tfidf(titles)),
            "attributes": torch.tensor(np.reshape(codes, (-1, view.items)), dtype=torch.int64),
            # Twins repeat one decision, so a family shares one vote.
            "votes": 1 / torch.tensor(np.bincount(view.families)[view.families]),
        }
        # What was empty in training has no weight, whatever a refit or a new item brings.
        empty = self.facts.setdefault("empty", [name for name, one in tables.items() if not one.nnz])
        for name, one in tables.items():
            self.catalogue |= pack(name, incidence([], [], one.shape) if name in empty else one)
        for kind, features in view.features.items():
            vectors, spreads = features.whitened
            self.catalogue |= {
                f"{kind}.vectors": vectors,
                f"{kind}.spreads": spreads,
                f"{kind}.crowding": torch.stack(
                    [_crowding(vectors), (vectors * spreads).norm(dim=1).clamp(min=1e-6)]
                ),
            }

    def lessons(self, view: TrainingView) -> tuple[int, Callable[[], Iterator[Lesson]]]:
        """Halves of training bundles. Each does without its family, and the users who hold all of it."""
        random = np.random.default_rng(int(torch.randint(2**62, ())))
        most = min(self.config.queries, max(LEAST_QUERIES, SCORES_IN_TRAINING // view.items))
        cuttable = np.flatnonzero(sizes(view.bundles) > 1)
        rows = np.concatenate([random.permutation(cuttable) for _ in range(CUTS_PER_BUNDLE)])[:most]
        cuts, count = hide_half(view.bundles, rows, random), len(view.families)
        holders = containing(view.history, view.bundles).T.tocsr()
        ties = hstack([incidence(np.arange(count), view.families, (count, count)), holders], format="csr")
        tied = ties.T.tocsr()
        signals = ItemSignals(self._with_some_new(view, random), list(view.features))

        def each() -> Iterator[Lesson]:
            for block in blocks(len(rows), max(view.items, count, view.history.shape[0])):
                hidden = (ties[rows[block]] @ tied).sign(), holders[rows[block]]
                yield signals.of(cuts.seeds[block], hidden), cuts.targets[block]

        return len(rows), each

    def _with_some_new(self, view: TrainingView, random: np.random.Generator) -> dict[str, Tensor]:
        """Where nearly every item is in a bundle, some pass for new, so that it learns to rank those."""
        short_by = LEAST_NEW_SHARE - np.mean(column_counts(view.bundles) == 0)
        known = diags_array(random.random(view.items) >= short_by, dtype=np.float32)
        return self.catalogue | pack("bundles", view.bundles @ known) | pack("history", view.history @ known)

    @cached_property
    def _signals(self) -> ItemSignals:
        return ItemSignals(self.catalogue, list(self.shape.feature_widths))

    def score(self, seeds: Baskets) -> Tensor:
        return self.blended(self._signals.of(seeds.as_matrix(self.shape.items)))

    def item_parts(self, seeds: Baskets) -> dict[str, Tensor]:
        return self.blended_parts(self._signals.of(seeds.as_matrix(self.shape.items)))


def _telling_columns(attributes: pd.DataFrame) -> list[str]:
    """Those whose values repeat. A column of ids is left out: their order may give bundles away."""
    filled = attributes.replace("", None)
    repeating = filled.nunique().between(1, filled.count() / 2) & (attributes.nunique() > 1)
    return list(attributes.columns[repeating][:MOST_ATTRIBUTES])


def _crowding(vectors: Tensor) -> Tensor:
    """Each item's mean cosine to its nearest others. Being alike says less where many are."""
    landmarks = vectors[:: 1 + len(vectors) // LANDMARKS]
    nearest = [
        (block @ landmarks.T).topk(min(NEIGHBOURS + 1, len(landmarks))) for block in vectors.split(512)
    ]
    return torch.cat([one.values[:, 1:].mean(1) for one in nearest])
