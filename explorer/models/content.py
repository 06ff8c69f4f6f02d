"""Similarity to the seeds by photo, by text and by the words of the title."""

from collections.abc import Sequence
from itertools import product

from pydantic import NonNegativeFloat
from torch import Tensor

from explorer.data.dataset import Modality
from explorer.data.sparse import Matrix
from explorer.data.view import TrainingView
from explorer.models.base import FeatureConfig, lacks_features
from explorer.models.baskets import Baskets
from explorer.models.overlap import OverlapModel

WEIGHTS = (0.0, 0.5, 1.0)


class ContentConfig(FeatureConfig):
    image_weight: NonNegativeFloat | None = None
    text_weight: NonNegativeFloat | None = None
    tfidf_weight: NonNegativeFloat | None = None


class Content(OverlapModel[ContentConfig]):
    """The weighted sum of each signal's mean cosine between the seeds and the item."""

    name = "content"
    title = "Content"
    summary = "Looks or reads like the seeds"
    config_type = ContentConfig

    @classmethod
    def lacks(cls, config: ContentConfig, modalities: Sequence[Modality], history: Matrix) -> str | None:
        return lacks_features(config, modalities)

    @classmethod
    def candidates(cls, config: ContentConfig, view: TrainingView) -> list[ContentConfig]:
        usable = {*view.features, *(["tfidf"] if view.title_tfidf.nnz else [])}
        choices = {
            name: [given] if given is not None else WEIGHTS if signal in usable else [0.0]
            for signal in ("image", "text", "tfidf")
            for name in [f"{signal}_weight"]
            for given in [getattr(config, name)]
        }
        mixes = list(product(*choices.values()))
        # A mix ranks as its multiples do, so only those that reach the top weight are tried.
        mixes = [mix for mix in mixes if max(mix) >= max(WEIGHTS)] or mixes
        return [config.model_copy(update=dict(zip(choices, mix, strict=True))) for mix in mixes]

    def prepare(self, view: TrainingView) -> None:
        self.remember(view.title_tfidf.T.tocsr())
        for modality, features in view.features.items():
            if getattr(self.config, f"{modality}_weight"):
                self.catalogue[modality] = features.centred

    def score(self, seeds: Baskets) -> Tensor:
        scores = (self.config.tfidf_weight or 0) * self.overlap(seeds) / seeds.mask.sum(1, keepdim=True)
        for modality in self.shape.feature_widths:
            if weight := getattr(self.config, f"{modality}_weight"):
                vectors = self.catalogue[modality]
                scores += weight * seeds.mean(seeds.gather(vectors)) @ vectors.T
        return scores
