"""A trained model, spoken to in the user's own ids."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Task
from explorer.data.pair_split import PairSplit
from explorer.data.sparse import one_basket
from explorer.data.split import Split
from explorer.errors import InputError
from explorer.evaluation.ranking import NO_ITEM, top_k
from explorer.models import model_type
from explorer.models.base import Model
from explorer.models.capabilities import ShowsScoreParts
from explorer.models.recommender import Recommender
from explorer.training.record import Record
from explorer.training.store import load_model

DOES = {"completion": "completes partial bundles", "recommendation": "recommends bundles to users"}


class Run:
    def __init__(self, folder: Path, record: Record, dataset: Dataset, split: Split | PairSplit) -> None:
        self.folder = folder
        self.record = record
        self.name = record.name
        self.model_type = model_type(record.model)
        self.task = self.model_type.task
        self._dataset = dataset
        self._split = split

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
        self.require("completion")
        seeds = self._dataset.item_rows(_several(items))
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

    def recommend(self, user: str, k: int = 10) -> pd.DataFrame:
        """The k best bundles that the user does not have yet: rank, bundle_id, score."""
        users = np.array([self._known_user(user)])
        top = top_k(self.model, self._dataset.user_bundles[users], k, users)
        rows = top.items[top.items != NO_ITEM]
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(rows) + 1),
                "bundle_id": self._dataset.bundle_ids[rows],
                "score": top.scores[top.items != NO_ITEM],
            }
        )

    def score_parts(self, user: str, bundles: Iterable[str]) -> pd.DataFrame:
        """A row for each bundle: bundle_id, the parts of its score for this user, and their sum, score."""
        row = self._known_user(user)
        if not isinstance(self.model, ShowsScoreParts):
            raise InputError(f"The scores of {self.title} have no parts.")
        rows = self._dataset.bundle_rows(_several(bundles))
        parts = {name: part.numpy()[rows] for name, part in self.model.score_parts(row).items()}
        return pd.DataFrame(
            {"bundle_id": self._dataset.bundle_ids[rows], **parts, "score": sum(parts.values())}
        )

    def predict(self, k: int = 20) -> pd.DataFrame:
        """The top k for every test bundle, or test user: query_id, rank, candidate_id, score."""
        dataset, test = self._dataset, self._split.test
        owners, candidates = {
            "completion": (dataset.bundle_ids, dataset.item_ids),
            "recommendation": (dataset.user_ids, dataset.bundle_ids),
        }[self.task]
        top = top_k(self.model, test.seeds, k, test.owners)
        queries, places = np.nonzero(top.items != NO_ITEM)
        return pd.DataFrame(
            {
                "query_id": owners[test.owners[queries]],
                "rank": places + 1,
                "candidate_id": candidates[top.items[queries, places]],
                "score": top.scores[queries, places],
            }
        )

    def summary(self) -> dict[str, Any]:
        """How it was trained and what it scored. `seconds_per_epoch` counts training steps only."""
        record = self.record
        return {
            "run": record.name,
            "model": record.model,
            "task": self.task,
            "seed": record.seed,
            "settings": record.settings,
            "epochs": len(record.history),
            "best_epoch": record.best_epoch,
            "seconds": record.seconds,
            "seconds_per_epoch": fmean([epoch["seconds"] for epoch in record.history] or [0]),
            "valid": record.valid,
            "test": record.test,
        }

    def require(self, task: Task) -> None:
        if self.task != task:
            raise InputError(f"{self.title} {DOES[self.task]}. Choose a model that {DOES[task]}.")

    @cached_property
    def known_users(self) -> NDArray[np.bool_]:
        """For each user, whether this recommender had anything of theirs to learn from."""
        return cast(type[Recommender[Any]], self.model_type).known_users(self._split.view)

    def _known_user(self, user: str) -> int:
        self.require("recommendation")
        row = self._dataset.user_row(user)
        if not self.known_users[row]:
            raise InputError(
                f"{self.title} knows nothing of user {str(user)!r}, who has no bundle in the training part, "
                "so its list would be random. bundle-popularity serves any user."
            )
        return row


def _several(ids: Iterable[str]) -> Iterable[object]:
    return [ids] if isinstance(ids, str) or not np.iterable(ids) else ids
