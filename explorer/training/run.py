"""A trained model, spoken to in the user's own ids."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset, Queries
from explorer.data.sparse import one_basket
from explorer.errors import InputError
from explorer.evaluation.ranking import NO_ITEM, top_k
from explorer.models import model_type
from explorer.models.base import Model
from explorer.training.record import Record
from explorer.training.store import load_model


class Run:
    def __init__(self, folder: Path, record: Record, dataset: Dataset, test: Queries) -> None:
        self.folder = folder
        self.record = record
        self.name = record.name
        self.model_type = model_type(record.model)
        self._dataset = dataset
        self._test = test

    def __repr__(self) -> str:
        return f"<Run {self.name!r} on {self._dataset.label}>"

    @property
    def title(self) -> str:
        """The model's proper name for its plain run, and the run's name for any other."""
        return self.model_type.title if self.name == self.record.model else self.name

    @cached_property
    def model(self) -> Model[Any]:
        return load_model(self.folder, self.record)

    def complete(self, items: Iterable[str], k: int = 10) -> pd.DataFrame:
        """The k best items to add to a partial bundle: rank, item_id, title, score."""
        seeds = self._dataset.item_rows(
            [items] if isinstance(items, str) or not np.iterable(items) else items
        )
        if not len(seeds):
            raise InputError("Name at least one item of the partial bundle.")
        top = top_k(self.model, one_basket(seeds, len(self._dataset.items)), k)
        rows = top.items[top.items != NO_ITEM]
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(rows) + 1),
                "item_id": self._dataset.item_ids[rows],
                "title": self._dataset.items["title"].array[rows],
                "score": top.scores[top.items != NO_ITEM],
            }
        )

    def predict(self, k: int = 20) -> pd.DataFrame:
        """The top k for every test bundle: query_id, rank, candidate_id, score."""
        top = top_k(self.model, self._test.seeds, k)
        queries, places = np.nonzero(top.items != NO_ITEM)
        return pd.DataFrame(
            {
                "query_id": self._dataset.bundle_ids[self._test.bundles[queries]],
                "rank": places + 1,
                "candidate_id": self._dataset.item_ids[top.items[queries, places]],
                "score": top.scores[queries, places],
            }
        )

    def summary(self) -> dict[str, Any]:
        """How it was trained and what it scored. `seconds_per_epoch` counts training steps only."""
        record = self.record
        return {
            "run": record.name,
            "model": record.model,
            "seed": record.seed,
            "settings": record.settings,
            "epochs": len(record.history),
            "best_epoch": record.best_epoch,
            "seconds": record.seconds,
            "seconds_per_epoch": fmean([epoch["seconds"] for epoch in record.history] or [0]),
            "valid": record.valid,
            "test": record.test,
        }
