"""A trained model, spoken to in the user's own ids."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Task
from explorer.data.pair_split import PairSplit
from explorer.data.readers.requests import Table, read_item_ids, read_partial_bundles
from explorer.data.sparse import members, one_basket
from explorer.data.split import Split
from explorer.errors import InputError, some, tally, whole_number
from explorer.evaluation.metrics import Values, target_ranks
from explorer.evaluation.ranking import NO_ITEM, Pick, Ranking, TopK, rank_all, rankings, top_k
from explorer.evaluation.shortlist import Rules, shortlist, step_by_step
from explorer.models import MODELS
from explorer.models.base import Model
from explorer.models.capabilities import ShowsScoreParts
from explorer.models.own import OwnModel
from explorer.models.recommender import Recommender
from explorer.training.pictured import PicturedTable
from explorer.training.record import Record, settings_text, summary
from explorer.training.store import load_lists, load_model

type Illustrate = Callable[["Run", Sequence[int], dict[int, int]], bytes]
"""From a run, what it was given, and the rank of each of its answers: a picture."""

KEPT_DEPTH = 50
DOES = {"completion": "completes partial bundles", "recommendation": "recommends bundles to users"}

logger = logging.getLogger(__name__)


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
        self.dataset = dataset
        self.split = split
        self.illustrate = illustrate
        self._deepest: tuple[int, TopK, Values] | None = None

    def __repr__(self) -> str:
        return f"<Run {self.name!r} on {self.dataset.label}>"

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
        basket = one_basket(seeds, self.split.train.shape[1])
        return rank_all(self.model, basket, None if owner is None else np.array([owner]))

    def can_rank(self, seeds: Sequence[int], owner: int | None) -> bool:
        return True

    def rules(
        self,
        categories: Iterable[str],
        one_per_category: bool,
        step_by_step: bool,
        only: Iterable[str] | Table | None,
    ) -> Rules:
        """A list of stock may name items that the catalogue lacks: they are counted, and passed over."""
        allowed = None
        if only is not None:
            ids = (
                read_item_ids(only, self.dataset)
                if isinstance(only, str | Path | pd.DataFrame)
                else several(only)
            )
            rows, unknown = self.dataset.known_item_rows(ids)
            if not len(rows):
                raise InputError(
                    f"None of the items to suggest from is in {self.dataset.name}. "
                    f"Its ids look like {some(self.dataset.item_ids[:3])}."
                )
            if len(unknown):
                logger.warning(
                    "Note: items to suggest from that are not in the catalogue: %s.", tally(unknown)
                )
            allowed = frozenset(rows.tolist())
        return Rules(
            tuple(map(str, several(categories))), one_per_category, step_by_step, allowed, self._withdrawn
        )

    @cached_property
    def _withdrawn(self) -> tuple[int, ...]:
        """A stale run offers nothing that the data no longer has."""
        return tuple(self.dataset.version.withdrawn[self.task].tolist()) if self.dataset.version else ()

    def suggest(self, seeds: tuple[int, ...], k: int, rules: Rules) -> list[Pick]:
        k = self._checked(k, rules)
        if not seeds:
            raise InputError("Name at least one item of the partial bundle.")
        if rules.step_by_step:
            return step_by_step(self.rank, seeds, k, rules, self.dataset)
        return shortlist(self.rank(seeds), k, rules, self.dataset)

    def _checked(self, k: int, rules: Rules) -> int:
        self.require("completion")
        if rules.one_per_category and not self.dataset.category_names:
            raise InputError(f"The items of {self.dataset.name} have no categories.")
        return whole_number("k", k, least=1)

    def complete(
        self,
        items: Iterable[str],
        k: int = 10,
        categories: Iterable[str] = (),
        one_per_category: bool = False,
        step_by_step: bool = False,
        only: Iterable[str] | Table | None = None,
    ) -> pd.DataFrame:
        """The k best items to add to a partial bundle: rank, item_id, title, score."""
        seeds = tuple(self.dataset.item_rows(several(items)).tolist())
        picks = self.suggest(seeds, k, self.rules(categories, one_per_category, step_by_step, only))
        return self._pictured(self.table(picks), seeds, [pick.item for pick in picks])

    def complete_many(
        self,
        bundles: Table,
        k: int = 10,
        categories: Iterable[str] = (),
        one_per_category: bool = False,
        step_by_step: bool = False,
        only: Iterable[str] | Table | None = None,
    ) -> pd.DataFrame:
        """The same for each partial bundle in a file or table of bundle_id and item_id."""
        rules = self.rules(categories, one_per_category, step_by_step, only)
        k, (ids, seeds) = self._checked(k, rules), read_partial_bundles(bundles, self.dataset)
        if step_by_step:
            lists = [self.suggest(tuple(members(seeds, row).tolist()), k, rules) for row in range(len(ids))]
        else:
            lists = [shortlist(one, k, rules, self.dataset) for one in rankings(self.model, seeds)]
        # Nobody reads such a table row by row, so an item that was drawn by lot would pass for a suggestion.
        kept = [[pick for pick in picks if not pick.by_lot] for picks in lists]
        if len(short := ids[[len(picks) < k for picks in kept]]):
            logger.warning(
                "Note: bundles with fewer than %d suggestions, for want of evidence or of allowed items: %s.",
                k,
                tally(short),
            )
        table = self.table(list(chain.from_iterable(kept)))
        table.insert(0, "bundle_id", ids.repeat(list(map(len, kept))))
        return table

    def _pictured(self, table: pd.DataFrame, given: Sequence[int], rows: Iterable[int]) -> pd.DataFrame:
        return PicturedTable.of(
            table, partial(self.illustrate, self, given, dict(zip(rows, table["rank"], strict=True)))
        )

    def table(self, picks: Sequence[Pick]) -> pd.DataFrame:
        rows = np.array([pick.item for pick in picks], np.int64)
        return pd.DataFrame(
            {
                "rank": np.array([pick.rank for pick in picks], np.int64),
                "item_id": self.dataset.item_ids[rows],
                "title": self.dataset.items["title"].array[rows],
                "score": np.array([pick.score for pick in picks], np.float32),
            }
        )

    def recommend(self, user: str, k: int = 10) -> pd.DataFrame:
        """The k best bundles that the user does not have yet: rank, bundle_id, score."""
        users = np.array([self.known_user(user)])
        had = self.dataset.user_bundles[users]
        top = top_k(self.model, had + one_basket(self._withdrawn, had.shape[1]), k, users)
        rows = top.items[top.items != NO_ITEM]
        table = pd.DataFrame(
            {
                "rank": np.arange(1, len(rows) + 1),
                "bundle_id": self.dataset.bundle_ids[rows],
                "score": top.scores[top.items != NO_ITEM],
            }
        )
        return self._pictured(table, had.indices.tolist(), rows.tolist())

    def score_parts(self, user: str, bundles: Iterable[str]) -> pd.DataFrame:
        """A row for each bundle: bundle_id, the parts of its score for this user, and their sum, score."""
        row = self.known_user(user)
        if not isinstance(self.model, ShowsScoreParts):
            raise InputError(f"The scores of {self.title} have no parts.")
        rows = self.dataset.bundle_rows(several(bundles))
        parts = {name: part.numpy()[rows] for name, part in self.model.score_parts(row).items()}
        return pd.DataFrame(
            {"bundle_id": self.dataset.bundle_ids[rows], **parts, "score": sum(parts.values())}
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
            deepest = self._deepest = depth, top, target_ranks(top.items, self.split.test.targets)
        return deepest[1:]

    def _rank_tests(self, k: int) -> TopK:
        if self.folder and k == KEPT_DEPTH:
            return load_lists(self.folder)
        return top_k(self.model, self.split.test.seeds, k, self.split.test.owners)

    def predict(self, k: int = 20) -> pd.DataFrame:
        """The top k for every test bundle, or test user: query_id, rank, candidate_id, score."""
        (owners, candidates), test, top = self.dataset.task_ids(self.task), self.split.test, self.top(k)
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
        return summary(self.record, self.task)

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
            return self.model_type.known_users(self.split.view)
        return np.ones(len(self.dataset.user_ids), bool)

    def known_user(self, user: str) -> int:
        self.require("recommendation")
        row = self.dataset.user_row(user)
        if not self.known_users[row]:
            raise InputError(
                f"{self.title} knows nothing of user {str(user)!r}, who has no bundle in the training part, "
                "so its list would be random. bundle-popularity serves any user."
            )
        return row


class UnrankedRun(Run):
    """A refit, or a run with new items. It answers questions, but has no test part to be judged on."""

    def _rank_tests(self, k: int) -> TopK:
        raise InputError(
            f"{self.name} is for use, not for testing: it has seen the test part, or has items that the test "
            "part lacks. Choose the run that it was made from."
        )


def several(ids: object) -> Iterable[Any]:
    """One id given alone is not taken for its letters."""
    return [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids
