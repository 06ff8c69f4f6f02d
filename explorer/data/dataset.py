"""A dataset in memory, whichever layout it was read from."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.sparse import Matrix, Rows, column_counts
from explorer.errors import InputError, some

type Modality = Literal["image", "text"]
MODALITIES: tuple[Modality, ...] = ("image", "text")
type Task = Literal["completion", "recommendation"]
TASKS: tuple[Task, ...] = ("completion", "recommendation")
QUERIES = {"completion": "test bundles", "recommendation": "users with a test bundle"}
ITEM_FIELDS = ["title", "category", "description", "image"]


@dataclass(frozen=True, eq=False)
class Queries:
    """Seeds that are known, and targets to find: a bundle's items, or in recommendation a user's bundles."""

    owners: Rows
    """The bundle or the user of each query."""
    seeds: Matrix
    targets: Matrix

    def __len__(self) -> int:
        return len(self.owners)

    def place_of(self, owner: int | None) -> int | None:
        """Which query is this bundle's or user's, if any."""
        return next(iter(np.flatnonzero(self.owners == owner).tolist()), None)


@dataclass(frozen=True, eq=False)
class Partition:
    """The rows of the training bundles, and the held-out queries."""

    train: Rows
    valid: Queries
    test: Queries


class PairParts(NamedTuple):
    """User-bundle pairs in three parts, each [users, bundles]."""

    train: Matrix
    valid: Matrix
    test: Matrix

    @property
    def held_out(self) -> Matrix:
        return (self.valid + self.test).sign()


@dataclass(frozen=True, eq=False)
class EarlierVersion:
    name: str
    fingerprint: str
    """Of its items and their features, which are not kept."""
    withdrawn: dict[Task, Rows]
    """Each task's candidates, items or bundles, that the data no longer has."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Items, bundles and users. Matrices use row numbers; the indexes map them to the user's own ids."""

    name: str
    layout: str
    source: Path
    items: pd.DataFrame
    """Indexed by item id. Text columns: `ITEM_FIELDS`, then attributes. Empty where unknown."""
    bundle_ids: pd.Index
    user_ids: pd.Index
    bundle_items: Matrix
    user_items: Matrix
    user_bundles: Matrix
    photo_folder: Path
    group_bundles: Matrix | None = None
    supplied_split: Partition | None = None
    supplied_pairs: PairParts | None = None
    ready_features: dict[Modality, Path] = field(default_factory=dict)
    encoders: dict[Modality, str] = field(default_factory=dict)
    synthetic: bool = False
    notes: tuple[str, ...] = ()
    """What the reader added, merged or left out."""
    added_photos: dict[str, Path] = field(default_factory=dict)
    """By id: those that were downloaded, or that came with new items. These may lie anywhere."""
    files: tuple[Path, ...] = ()
    """Those that a dataset.toml names, which may lie outside `source`."""
    version: EarlierVersion | None = None
    """Set if this is the data as it was before a change."""

    @property
    def item_ids(self) -> pd.Index:
        return self.items.index

    @property
    def label(self) -> str:
        return f"{self.name} (synthetic)" if self.synthetic else self.name

    def item_rows(self, ids: Iterable[object]) -> Rows:
        when = ", as it was when its stale runs were trained," * bool(self.version)
        return _rows(self.item_ids, ids, f"{self.name}{when} has no item")

    def known_item_rows(self, ids: Iterable[object]) -> tuple[Rows, pd.Index]:
        """The rows of those that the catalogue has, and the other ids."""
        wanted = _as_ids(ids)
        rows = self.item_ids.get_indexer(wanted)
        return rows[rows >= 0].astype(np.int64), wanted[rows < 0].unique()

    def bundle_rows(self, ids: Iterable[object]) -> Rows:
        return _rows(self.bundle_ids, ids, f"{self.name} has no bundle")

    def bundle_row(self, bundle_id: object) -> int:
        return int(self.bundle_rows([bundle_id])[0])

    def user_row(self, user_id: object) -> int:
        return int(_rows(self.user_ids, [user_id], f"{self.name} has no user")[0])

    @cached_property
    def item_popularity(self) -> Rows:
        """Each item's users or, with no histories, its bundles. For display only: it knows no split."""
        return column_counts(self.user_items if self.user_items.nnz else self.bundle_items)

    @cached_property
    def titles(self) -> list[str]:
        return self.items["title"].tolist()

    @cached_property
    def attributes(self) -> pd.DataFrame:
        """The category, and the columns beyond `ITEM_FIELDS`."""
        return self.items.drop(columns=[name for name in ITEM_FIELDS if name != "category"])

    @cached_property
    def categories(self) -> pd.Categorical[str]:
        """Each item's category; the empty one where it has none."""
        return pd.Categorical(self.items["category"])

    @cached_property
    def category_names(self) -> list[str]:
        return [name for name in self.categories.categories if name]

    def in_categories(self, names: Collection[str]) -> NDArray[np.bool_]:
        if unknown := [name for name in names if name not in self.category_names]:
            known = some(self.category_names) or "none"
            raise InputError(f"{self.name} has no category {some(unknown)}. Its categories: {known}.")
        return np.asarray(self.categories.isin(list(names)))

    @property
    def tasks(self) -> tuple[Task, ...]:
        return TASKS if self.user_bundles.nnz else TASKS[:1]

    def task_ids(self, task: Task) -> tuple[pd.Index, pd.Index]:
        """The ids of those who own a task's queries, and of its candidates."""
        return (self.bundle_ids, self.item_ids) if task == "completion" else (self.user_ids, self.bundle_ids)

    @cached_property
    def texts(self) -> list[str]:
        """What the text encoder reads for each item."""
        columns = (self.items[name].tolist() for name in ("title", "category", "description"))
        return [". ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]

    @cached_property
    def _image_names(self) -> list[str]:
        return self.items["image"].str.replace("\\", "/").tolist()

    def photo(self, row: int) -> Path | None:
        """The item's photo, if it names a file inside the photo folder."""
        if not self._image_names[row]:
            return None
        if self.added_photos and (added := self.added_photos.get(self.item_ids[row])):
            return added
        try:
            path = (self.photo_folder / self._image_names[row]).resolve()
            return path if path.is_relative_to(self.photo_folder) and path.is_file() else None
        except OSError, ValueError:  # not a possible file name, such as a very long URL
            return None

    @cached_property
    def _searchable(self) -> pd.Series[str]:
        return self.item_ids.to_series().str.cat(self.items.drop(columns="image"), sep=" ").str.lower()

    def search(self, words: str) -> Rows:
        """Rows of the items whose id, text or attributes hold every word.

        An exact id comes first, then whole words before parts of words, and titles before the rest.
        """
        wanted = words.lower().split()
        rows = np.arange(len(self.items))
        for word in wanted:
            rows = rows[self._searchable.iloc[rows].str.contains(word, regex=False).to_numpy()]
        merit = np.zeros(len(rows), np.int64)
        for word, text in product(wanted, (self._searchable, self.items["title"])):
            merit += text.iloc[rows].str.contains(rf"\b{re.escape(word)}s?\b", case=False).to_numpy()
        return rows[np.lexsort((-merit, self.item_ids[rows] != words.strip()))]


def _as_ids(ids: Iterable[object]) -> pd.Index:
    return pd.Index([unicodedata.normalize("NFC", str(one)) for one in ids], dtype=str)


def _rows(index: pd.Index, ids: Iterable[object], complaint: str) -> Rows:
    wanted = _as_ids(ids)
    rows = index.get_indexer(wanted)
    if (rows < 0).any():
        raise InputError(f"{complaint} {some(wanted[rows < 0])}. Its ids look like {some(index[:3])}.")
    return rows.astype(np.int64)
