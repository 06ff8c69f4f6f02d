"""A user's own model: any object with a `score` method that speaks in their ids."""

import traceback
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from explorer.data.dataset import Dataset, Task
from explorer.data.sparse import Floats, Matrix, Rows, members
from explorer.data.view import TrainingView
from explorer.errors import InputError, some
from explorer.models.base import Config, Model, Shape

LARGEST = 1e30
"""Scores beyond this stand for infinity, as the least float does in a mask."""


class Scorer(Protocol):
    def score(self, query: Any, /) -> Any:
        """From a list of seed ids, or a user's id: scores by candidate id, or one for every candidate."""


class OwnModel(Model[Config]):
    name = "own"
    title = "Your model"
    summary = "Your own model; what it was trained on is not checked"

    def __init__(self, scorer: Scorer, label: str, task: Task, dataset: Dataset) -> None:
        super().__init__(Config(), Shape(len(dataset.items), {}))
        if isinstance(scorer, type) or not callable(getattr(scorer, "score", None)):
            raise InputError(f"{label} should be an object with a `score` method, not {scorer!r:.80}.")
        self._score = scorer.score
        self._label = label
        self._by_user = task == "recommendation"
        self._owners, self._candidates = dataset.task_ids(task)

    def prepare(self, view: TrainingView) -> None:
        """It comes trained."""

    def answer(self, seeds: Matrix, users: Rows | None) -> Tensor:
        if self._by_user:
            queries = self._owners[np.asarray(users)].tolist()
        else:
            queries = [self._candidates[members(seeds, row)].tolist() for row in range(seeds.shape[0])]
        return torch.from_numpy(np.stack([self._scores(query) for query in queries]))

    def _scores(self, query: object) -> Floats:
        complaint = f"{self._label}.score({query!r:.200})"
        try:
            given = self._score(query)
        except Exception as error:  # the user's code may raise anything
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise InputError(
                f"{complaint} raised {error!r} in {place.filename}, line {place.lineno}."
            ) from error
        try:
            scores = self._in_order(given)
        except (TypeError, ValueError) as error:
            raise InputError(f"{complaint} cannot be used: {error}.") from error
        # What has no score ties for the lowest, and so counts as having no evidence.
        scored = scores > -LARGEST
        return np.where(scored, scores.clip(max=LARGEST), 2 * scores[scored].min(initial=0) - 1)

    def _in_order(self, given: object) -> Floats:
        scores = np.full(len(self._candidates), -np.inf, np.float32)
        if isinstance(given, Mapping | pd.Series):
            by_id = pd.Series(given, dtype=np.float32)
            ids = by_id.index.astype(str)
            rows = self._candidates.get_indexer(ids)
            if (rows < 0).any():
                raise ValueError(
                    f"it scores {some(ids[rows < 0])}; ids look like {some(self._candidates[:3])}"
                )
            if ids.has_duplicates:
                raise ValueError(f"it scores {some(ids[ids.duplicated()])} twice")
            scores[rows] = by_id
        else:
            array = np.asarray(given.detach().cpu() if isinstance(given, Tensor) else given, np.float32)
            if array.shape != scores.shape:
                raise ValueError(
                    f"it should give a dict of scores by id, or all {len(scores):,} scores in the "
                    f"catalogue's order, and gave {type(given).__name__} of shape {array.shape}"
                )
            scores[:] = array
        if not (scores < np.inf).all():
            raise ValueError("a score is NaN or infinite")
        return scores
