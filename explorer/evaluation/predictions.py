"""Reading a file in `predict`'s format, and holding it to the test part of a split."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data.dataset import QUERIES, Dataset, Queries, Task
from explorer.data.readers.files import read_table
from explorer.data.readers.numbered import numbered_ids
from explorer.data.sparse import Rows, holds, sizes
from explorer.errors import InputError, some, tally
from explorer.evaluation.ranking import NO_ITEM, TopK
from explorer.tables import unguarded

COLUMNS = ("query_id", "rank", "candidate_id")
SAME_SPLIT = (
    "The predictions must be for this task, protocol and split seed; `export` writes the split. "
    "If they use its numbers in place of your ids, say `numbered`."
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Predictions:
    lists: TopK
    """In the order of the test queries. A score is NaN where the file gives none."""
    depth: int
    """The K up to which metrics can be told."""


def read_predictions(path: Path, task: Task, dataset: Dataset, test: Queries, numbered: bool) -> Predictions:
    """The ranks decide the order; the scores are only shown."""
    table = read_table(path, {name: name for name in COLUMNS})
    owner_ids, candidate_ids = (numbered_ids(len(ids)) if numbered else ids for ids in dataset.task_ids(task))
    asked = owner_ids[test.owners]
    queries = _rows(path, table["query_id"], asked, f"among the {QUERIES[task]}. {SAME_SPLIT}")
    items = _rows(path, table["candidate_id"], candidate_ids, f"in {dataset.name}.")
    if len(missing := asked[np.bincount(queries, minlength=len(test)) == 0]):
        raise InputError(f"{path} has no list for some {QUERIES[task]}: {tally(missing)}. {SAME_SPLIT}")
    ranks = _numbers(path, table["rank"])
    scores = _numbers(path, table["score"]) if "score" in table else np.full(len(table), np.nan)

    order = np.lexsort((ranks, queries))
    queries, items, ranks, scores = queries[order], items[order], ranks[order], scores[order]
    lines = table.index[order]
    if (broken := ranks != _places(queries) + 1).any():
        raise InputError(
            f"{path}, row {lines[broken.argmax()]}: the ranks of {asked[queries[broken.argmax()]]!r} should "
            "count 1, 2, 3 and so on, with no gap and no repeat."
        )
    if (twice := pd.Index(queries * len(candidate_ids) + items).duplicated()).any():
        raise InputError(f"{path}, row {lines[twice.argmax()]}: this candidate is in its list twice.")

    kept = ~holds(test.seeds, queries, items)
    given, left = (np.bincount(one, minlength=len(test)) for one in (queries, queries[kept]))
    # A list that is shorter than the longest has said all it has to say.
    cut_off = (given == given.max()) & (left < len(candidate_ids) - sizes(test.seeds))
    depth = int(left[cut_off].min(initial=given.max()))
    if not depth:
        raise InputError(f"{path} has a list of nothing but what its query already holds. {SAME_SPLIT}")
    if not kept.all():
        logger.warning(
            "%s has %d candidates that their query already holds. They are left out, as for every model, "
            "so metrics are known up to K = %d.",
            *(path, (~kept).sum(), depth),
        )
    lists = TopK(np.full((len(test), depth), NO_ITEM), np.full((len(test), depth), np.nan, np.float32))
    places = _places(queries[kept])
    at, used = (queries[kept][places < depth], places[places < depth]), np.flatnonzero(kept)[places < depth]
    lists.items[at], lists.scores[at] = items[used], scores[used]
    return Predictions(lists, depth)


def _places(sorted_queries: Rows) -> Rows:
    return np.arange(len(sorted_queries)) - np.searchsorted(sorted_queries, sorted_queries)


def _rows(path: Path, cells: "pd.Series[str]", ids: pd.Index, where: str) -> Rows:
    rows = ids.get_indexer(pd.Index(cells))
    rows[rows < 0] = ids.get_indexer(pd.Index(unguarded(cells[rows < 0])))
    if len(strays := cells[rows < 0]):
        raise InputError(
            f"{path}, row {strays.index[0]}: {cells.name} {some(strays.unique(), 3)} is not {where}"
        )
    return rows.astype(np.int64)


def _numbers(path: Path, cells: "pd.Series[str]") -> np.ndarray:
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    if len(bad := cells[numbers.isna() & (cells != "")]):
        raise InputError(f"{path}, row {bad.index[0]}: the {cells.name} {bad.iloc[0]!r} is not a number.")
    return numbers.to_numpy(float)
