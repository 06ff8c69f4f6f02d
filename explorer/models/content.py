"""Similarity to the seeds by photo, by text and by the words of the title."""

from collections.abc import Sequence
from functools import reduce
from typing import ClassVar, Self

from pydantic import NonNegativeFloat
from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.view import TrainingView
from explorer.models.base import FeatureConfig, Shape, lacks_features
from explorer.models.baskets import Baskets
from explorer.models.experiments import Space, Span
from explorer.models.overlap import OverlapModel

WEIGHTS = (0.0, 0.5, 1.0)


class ContentConfig(FeatureConfig):
    image_weight: NonNegativeFloat | None = None
    text_weight: NonNegativeFloat | None = None
    tfidf_weight: NonNegativeFloat | None = None

    space: ClassVar[Space] = {f"{one}_weight": Span(0.0, 1.0, 0.1) for one in ("image", "text", "tfidf")}


class Content(OverlapModel[ContentConfig]):
    """The weighted sum of each signal's mean cosine between the seeds and the item."""

    name = "content"
    title = "Content"
    summary = "Looks or reads like the seeds"
    config_type = ContentConfig
    parts_legend = "Each is a likeness to the seeds, times its weight."

    @classmethod
    def lacks(cls, config: ContentConfig, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        return lacks_features(config, modalities)

    @classmethod
    def candidates(cls, config: ContentConfig, view: TrainingView) -> list[ContentConfig]:
        usable = {*view.features, *(["tfidf"] if view.title_tfidf.nnz else [])}
        choices = {f"{one}_weight": WEIGHTS if one in usable else [0.0] for one in ("image", "text", "tfidf")}
        mixes = config.grid(**choices)
        # A mix ranks as its multiples do, so only those that reach the top weight are tried.
        return [mix for mix in mixes if max(getattr(mix, name) for name in choices) >= max(WEIGHTS)] or mixes

    def prepare(self, view: TrainingView) -> None:
        self.remember(view.title_tfidf.T.tocsr())
        for modality, features in view.features.items():
            if getattr(self.config, f"{modality}_weight"):
                self.catalogue[modality] = features.centred

    def carried_to(self, view: TrainingView) -> Self:
        model = type(self)(self.config, Shape.of(view))
        model.prepare(view)
        return model

    def score(self, seeds: Baskets) -> Tensor:
        return reduce(Tensor.add, self.item_parts(seeds).values())

    def item_parts(self, seeds: Baskets) -> dict[str, Tensor]:
        words = (self.config.tfidf_weight or 0) * self.overlap(seeds) / seeds.mask.sum(1, keepdim=True)
        parts = {"Title words": words}
        for modality in self.shape.feature_widths:
            if weight := getattr(self.config, f"{modality}_weight"):
                vectors = self.catalogue[modality]
                parts[modality.capitalize()] = weight * seeds.mean(seeds.gather(vectors)) @ vectors.T
        return parts
