"""Reading a file in `predict`'s format, and holding it to the test part of a split."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data.dataset import QUERIES, Dataset, Queries, Task
from explorer.data.readers.columns import read_table
from explorer.data.readers.numbered import numbered_ids
from explorer.data.sparse import Rows, holds, sizes
from explorer.errors import InputError, some, tally
from explorer.evaluation.ranking import NO_ITEM, TopK
from explorer.tables import unguarded

COLUMNS = ("query_id", "rank", "candidate_id")
SAME_SPLIT = (
    "The predictions must match the --task, --protocol and --split-seed given here, and use your ids or, "
    "with --numbered, the numbers of `export`."
)

logger = logging.getLogger(__name__)


def read_predictions(path: Path, task: Task, dataset: Dataset, test: Queries, numbered: bool) -> TopK:
    """In the order of the test queries. The ranks decide; a score is only shown, and NaN if not given."""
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
    places = np.arange(len(queries)) - np.searchsorted(queries, queries)
    if (broken := ranks != places + 1).any():
        raise InputError(
            f"{path}, row {lines[broken.argmax()]}: the ranks of {asked[queries[broken.argmax()]]!r} should "
            "count 1, 2, 3 and so on, with no gap and no repeat."
        )
    if (twice := pd.Index(queries * len(candidate_ids) + items).duplicated()).any():
        raise InputError(f"{path}, row {lines[twice.argmax()]}: this candidate is in its list twice.")

    if (given_away := holds(test.seeds, queries, items)).any():
        raise InputError(
            f"{path}, row {lines[int(given_away.argmax())]}: this candidate is one that its query already "
            f"holds, a seed or a training bundle; {given_away.sum():,} are. Leave those out of the lists. "
            f"{SAME_SPLIT}"
        )

    lengths = np.bincount(queries)
    depth = int(np.quantile(lengths, 0.5, method="higher"))
    if short := np.count_nonzero(lengths < np.minimum(depth, len(candidate_ids) - sizes(test.seeds))):
        logger.warning(
            "%s has %d lists shorter than %d. What they lack counts as missed.", path, short, depth
        )
    if (np.diff(scores) > 0)[places[1:] > 0].any():
        logger.warning("%s has scores that rise down a list. Its ranks decide the order.", path)
    lists = TopK(np.full((len(test), depth), NO_ITEM), np.full((len(test), depth), np.nan, np.float32))
    kept = places < depth
    lists.items[queries[kept], places[kept]] = items[kept]
    lists.scores[queries[kept], places[kept]] = scores[kept]
    return lists


def _rows(path: Path, cells: pd.Series[str], ids: pd.Index, where: str) -> Rows:
    rows = ids.get_indexer(pd.Index(cells))
    rows[rows < 0] = ids.get_indexer(pd.Index(unguarded(cells[rows < 0])))
    if len(strays := cells[rows < 0]):
        raise InputError(
            f"{path}, row {strays.index[0]}: {cells.name} {some(strays.unique(), 3)} is not {where}"
        )
    return rows.astype(np.int64)


def _numbers(path: Path, cells: pd.Series[str]) -> np.ndarray:
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    if len(bad := cells[numbers.isna() & (cells != "")]):
        raise InputError(f"{path}, row {bad.index[0]}: the {cells.name} {bad.iloc[0]!r} is not a number.")
    return numbers.to_numpy(float)
