"""A trained model, spoken to in the user's own ids."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Task
from explorer.data.pair_split import PairSplit
from explorer.data.sparse import one_basket
from explorer.data.split import Split
from explorer.errors import InputError, whole_number
from explorer.evaluation.metrics import Values, target_ranks
from explorer.evaluation.ranking import NO_ITEM, Pick, Ranking, TopK, rank_all, top_k
from explorer.evaluation.shortlist import Rules, shortlist, step_by_step
from explorer.models import MODELS
from explorer.models.base import Model
from explorer.models.capabilities import ShowsScoreParts
from explorer.models.own import OwnModel
from explorer.models.recommender import Recommender
from explorer.training.pictured import PicturedTable
from explorer.training.record import Record, settings_text
from explorer.training.store import load_model

Illustrate: TypeAlias = Callable[["Run", Sequence[int], dict[int, int]], bytes]
"""From a run, what it was given, and the rank of each of its answers: a picture."""

KEPT_DEPTH = 50
DOES = {"completion": "completes partial bundles", "recommendation": "recommends bundles to users"}


class Run:
    def __init__(
        self,
        folder: Path | None,
        record: Record,
        task: Task,
        dataset: Dataset,
        split: Split | PairSplit,
        illustrate: Illustrate,
    ) -> None:
        self.folder = folder
        self.record = record
        self.name = record.name
        self.task = task
        self.is_own = record.model not in MODELS
        self.model_type = MODELS.get(record.model, OwnModel)
        self._dataset = dataset
        self._split = split
        self._illustrate = illustrate
        self._deepest: tuple[int, TopK, Values] | None = None

    def __repr__(self) -> str:
        return f"<Run {self.name!r} on {self._dataset.label}>"

    @property
    def title(self) -> str:
        """The model's proper name for its plain run or that of a preset, and the run's name for any other."""
        model, preset = self.record.model, self.record.settings.get("preset")
        if self.name == f"{model}-preset={preset}" and not self.is_own:
            return f"{self.model_type.title} ({preset})"
        return self.model_type.title if self.name == model and not self.is_own else self.name

    @property
    def description(self) -> str:
        changed = settings_text(self.record.settings, ", ")
        return (
            f"{self.model_type.title} with {changed}"
            if changed and not self.is_own
            else self.model_type.summary
        )

    @property
    def depth(self) -> float:
        """How far down its lists are known."""
        return math.inf

    @property
    def family(self) -> str:
        """The same for runs that differ in their seed alone."""
        return f"{self.record.model} {sorted(self.record.settings.items())}"

    @cached_property
    def model(self) -> Model[Any]:
        assert self.folder
        return load_model(self.folder, self.record)

    def rank(self, seeds: Sequence[int], owner: int | None = None) -> Ranking:
        """All candidates but the seeds, which are rows. A recommender needs the user as `owner`."""
        basket = one_basket(seeds, self._split.train.shape[1])
        return rank_all(self.model, basket, None if owner is None else np.array([owner]))

    def can_rank(self, seeds: Sequence[int], owner: int | None) -> bool:
        return True

    def suggest(self, seeds: tuple[int, ...], k: int, rules: Rules) -> list[Pick]:
        self.require("completion")
        k = whole_number("k", k, least=1)
        if not seeds:
            raise InputError("Name at least one item of the partial bundle.")
        if rules.one_per_category and not self._dataset.category_names:
            raise InputError(f"The items of {self._dataset.name} have no categories.")
        if rules.step_by_step:
            return step_by_step(self.rank, seeds, k, rules, self._dataset)
        return shortlist(self.rank(seeds), k, rules, self._dataset)

    def complete(
        self,
        items: Iterable[str],
        k: int = 10,
        categories: Iterable[str] = (),
        one_per_category: bool = False,
        step_by_step: bool = False,
    ) -> pd.DataFrame:
        """The k best items to add to a partial bundle: rank, item_id, title, score."""
        rules = Rules(tuple(map(str, several(categories))), one_per_category, step_by_step)
        seeds = tuple(self._dataset.item_rows(several(items)).tolist())
        picks = self.suggest(seeds, k, rules)
        return self._pictured(self.table(picks), seeds, [pick.item for pick in picks])

    def _pictured(self, table: pd.DataFrame, given: Sequence[int], rows: Iterable[int]) -> pd.DataFrame:
        return PicturedTable.of(
            table, partial(self._illustrate, self, given, dict(zip(rows, table["rank"], strict=True)))
        )

    def table(self, picks: Sequence[Pick]) -> pd.DataFrame:
        rows = np.array([pick.item for pick in picks], np.int64)
        return pd.DataFrame(
            {
                "rank": np.array([pick.rank for pick in picks], np.int64),
                "item_id": self._dataset.item_ids[rows],
                "title": self._dataset.items["title"].array[rows],
                "score": np.array([pick.score for pick in picks], np.float32),
            }
        )

    def recommend(self, user: str, k: int = 10) -> pd.DataFrame:
        """The k best bundles that the user does not have yet: rank, bundle_id, score."""
        users = np.array([self.known_user(user)])
        top = top_k(self.model, self._dataset.user_bundles[users], k, users)
        rows = top.items[top.items != NO_ITEM]
        table = pd.DataFrame(
            {
                "rank": np.arange(1, len(rows) + 1),
                "bundle_id": self._dataset.bundle_ids[rows],
                "score": top.scores[top.items != NO_ITEM],
            }
        )
        return self._pictured(table, self._dataset.user_bundles[users].indices.tolist(), rows.tolist())

    def score_parts(self, user: str, bundles: Iterable[str]) -> pd.DataFrame:
        """A row for each bundle: bundle_id, the parts of its score for this user, and their sum, score."""
        row = self.known_user(user)
        if not isinstance(self.model, ShowsScoreParts):
            raise InputError(f"The scores of {self.title} have no parts.")
        rows = self._dataset.bundle_rows(several(bundles))
        parts = {name: part.numpy()[rows] for name, part in self.model.score_parts(row).items()}
        return pd.DataFrame(
            {"bundle_id": self._dataset.bundle_ids[rows], **parts, "score": sum(parts.values())}
        )

    def top(self, k: int) -> TopK:
        """The top k for every test query."""
        top = self._tested(k)[0]
        return TopK(top.items[:, :k], top.scores[:, :k])

    def answer_ranks(self, k: int) -> Values:
        """The rank of each test answer, as `target_ranks` gives it. Those beyond k may be infinite."""
        return self._tested(k)[1]

    def _tested(self, k: int) -> tuple[TopK, Values]:
        k = whole_number("k", k, least=1)
        deepest = self._deepest
        if deepest is None or deepest[0] < k:
            top = self._rank_tests(depth := max(k, KEPT_DEPTH))
            deepest = self._deepest = depth, top, target_ranks(top.items, self._split.test.targets)
        return deepest[1:]

    def _rank_tests(self, k: int) -> TopK:
        return top_k(self.model, self._split.test.seeds, k, self._split.test.owners)

    def predict(self, k: int = 20) -> pd.DataFrame:
        """The top k for every test bundle, or test user: query_id, rank, candidate_id, score."""
        (owners, candidates), test, top = self._dataset.task_ids(self.task), self._split.test, self.top(k)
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

    def require_depth(self, k: int) -> None:
        if self.depth < k:
            raise InputError(f"{self.title} lists only its top {self.depth}. Choose a K that is no larger.")

    @cached_property
    def known_users(self) -> NDArray[np.bool_]:
        """For each user, whether this recommender had anything of theirs to learn from."""
        if issubclass(self.model_type, Recommender):
            return self.model_type.known_users(self._split.view)
        return np.ones(len(self._dataset.user_ids), bool)

    def known_user(self, user: str) -> int:
        self.require("recommendation")
        row = self._dataset.user_row(user)
        if not self.known_users[row]:
            raise InputError(
                f"{self.title} knows nothing of user {str(user)!r}, who has no bundle in the training part, "
                "so its list would be random. bundle-popularity serves any user."
            )
        return row


def several(ids: object) -> Iterable[Any]:
    """One id given alone is not taken for its letters."""
    return [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids
