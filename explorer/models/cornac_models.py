"""Cornac's BundleGT, MultiCBR and DCBR. Cornac takes the steps; the split, stopping and scoring are ours."""

from collections import OrderedDict
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.sparse import csr_matrix
from torch import Tensor
lazy import cornac
lazy from cornac.data import BundleDataset, Dataset

from explorer.data.dataset import Modality
from explorer.data.sparse import entries, sizes
from explorer.data.view import TrainingView
from explorer.models.base import EpochConfig, IsLast, SelfTrainedModel
from explorer.models.experiments import Space, Span
from explorer.models.recommender import Recommender


class CornacConfig(EpochConfig):
    """What is not here keeps Cornac's default."""

    batch_size: PositiveInt = 2048
    learning_rate: PositiveFloat = 1e-3
    regularisation: NonNegativeFloat = 1e-5
    """Cornac's lambda_reg."""

    space: ClassVar[Space] = {"learning_rate": Span(1e-3, 3e-2), "regularisation": Span(1e-7, 1e-3)}


class DCBRConfig(CornacConfig):
    epochs: PositiveInt = 50
    regularisation: NonNegativeFloat = 1e-6
    """Cornac's lambda_reg."""


class CornacModel(Recommender[CornacConfig], SelfTrainedModel[CornacConfig]):
    """`title` is the class's name in Cornac. A run keeps only the final vectors, so it opens without it."""

    config_type = CornacConfig
    in_first_set = False
    is_slow = True
    reads_histories = True

    @classmethod
    def missing_extra(cls) -> str | None:
        return None if find_spec("cornac") else "cornac"

    @classmethod
    def lacks(cls, config: CornacConfig, modalities: Sequence[Modality], view: TrainingView) -> str | None:
        if view.user_bundles.nnz and sizes(view.user_bundles).max() == view.user_bundles.shape[1]:
            return "for each user a bundle that they did not take"
        return super().lacks(config, modalities, view)

    def prepare(self, view: TrainingView) -> None:
        self.facts = {"cornac": cornac.__version__}

    def descend(self, view: TrainingView, device: torch.device, is_last: IsLast) -> None:
        config, data = self.config, bundle_dataset(view)
        theirs = getattr(cornac.models, self.title)(
            emb_size=config.dim,
            num_epochs=config.epochs,
            batch_size=config.batch_size,
            learning_rate=config.learning_rate,
            lambda_reg=config.regularisation,
            early_stopping={},
            use_gpu=device.type == "cuda",
            seed=int(torch.randint(2**31, ())),
        )

        def after_epoch(*_: object) -> bool:
            self.catalogue = {"users": torch.tensor(theirs.U), "bundles": torch.tensor(theirs.V)}
            loss = getattr(theirs, "loss_history", [None])[-1]  # DCBR keeps none
            return is_last(loss if np.isfinite(theirs.U).all() else np.nan)

        # Cornac asks this after each epoch, but only with a validation set. The training pairs stand in.
        theirs.early_stop = after_epoch
        with torch.sparse.check_sparse_tensor_invariants(False):  # torch warns unless this is chosen
            theirs.fit(data, data)

    def score(self, users: Tensor) -> Tensor:
        return self.catalogue["users"][users] @ self.catalogue["bundles"].T


class BundleGT(CornacModel):
    name = "bundlegt"
    title = "BundleGT"
    summary = "A graph transformer over items, bundles and users, from Cornac"


class MultiCBR(CornacModel):
    name = "multicbr"
    title = "MultiCBR"
    summary = "Three graph views fused, then contrasted, from Cornac"


class DCBR(CornacModel):
    name = "dcbr"
    title = "DCBR"
    summary = "Graph views contrasted with a denoised user-bundle graph, from Cornac"
    config_type = DCBRConfig


def bundle_dataset(view: TrainingView) -> Any:
    """Cornac's numbers are our rows."""
    users, bundles, items = (
        OrderedDict((row, row) for row in range(count)) for count in (*view.user_bundles.shape, view.items)
    )
    triples = (*entries(view.user_bundles), np.ones(view.user_bundles.nnz))
    pairs = Dataset(len(users), len(bundles), users, bundles, triples)
    return BundleDataset(pairs, csr_matrix(view.bundles), items, csr_matrix(view.user_items))
