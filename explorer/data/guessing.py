"""Which of a shop's files and columns are which, from their names and from the values that they share."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations, product
from pathlib import Path

import pandas as pd

from explorer.data.photos import PHOTO_SUFFIXES, files_under
from explorer.data.readers.cells import SUFFIXES, read_cells, sheet_names
from explorer.data.readers.columns import listed, named_columns
from explorer.data.readers.description import Description
from explorer.errors import InputError

# Parts of a column's name, the most telling first.
HINTS = {
    "bundle_id": "bundle|outfit|look|basket|cart|order|kit|combo|playlist|transaction|invoice|receipt|set",
    "item_id": "item|sku|product|article|variant|asin|track|stock_?code|ean|model",
    "user_id": "user|customer|client|buyer|shopper|member",
    "title": "title|name|label",
    "category": "category|type|family|class|department",
    "description": "description|details",
}
MOST_TABLES, DEEPEST, SAMPLED = 20, 3, 2000
NEARLY_ALL, SOME = 0.95, 0.3


@dataclass(frozen=True, eq=False)
class Found:
    """A table in the folder: a file, or one sheet of it."""

    file: str
    sheet: str
    rows: pd.DataFrame

    @property
    def title(self) -> str:
        return self.file + f" · {self.sheet}" * bool(self.sheet)

    @property
    def place(self) -> dict[str, str]:
        return {"file": self.file} | ({"sheet": self.sheet} if self.sheet else {})

    @cached_property
    def filled(self) -> list[str]:
        return [name for name in self.rows.columns if (self.rows[name] != "").mean() >= NEARLY_ALL]

    @cached_property
    def keys(self) -> list[str]:
        """The columns that differ from row to row."""
        distinct = self.rows.drop_duplicates()
        return [name for name in self.filled if distinct[name].nunique() >= NEARLY_ALL * len(distinct)]

    def hinted(self, role: str, among: Iterable[str] | None = None) -> str | None:
        """The column whose name most suggests the role. For an id, `order_id` goes before `order_date`."""
        names = list(self.rows.columns if among is None else among)
        if role.endswith("_id"):
            names = [
                name
                for name in names
                if not re.search(f"date|time|price|qty|quantity|{HINTS['category']}", name)
            ]
            names.sort(
                key=lambda name: (
                    bool(re.search(HINTS["title"], name)),
                    not re.search("id$|no$|code|number", name),
                )
            )
        found = (
            name
            for hint in HINTS[role].split("|")
            for name in names
            if re.search(rf"(?<![a-z]){hint}|{hint}(?![a-z])", name)
        )
        return next(found, None)

    def holds_lists(self, column: str) -> bool:
        cells = self.rows[column][:SAMPLED]
        ids = listed(cells)
        return len(ids) > 1.3 * len(cells) and ids.str.len().mean() < 40


def table_files(folder: Path) -> list[str]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    return list(
        islice((one for one in files_under(folder, DEEPEST) if one.lower().endswith(SUFFIXES)), MOST_TABLES)
    )


def find_tables(folder: Path, encoding: str) -> tuple[list[Found], list[str]]:
    """Those that can be read, and why each of the others cannot."""
    found, refusals = [], []
    for file in table_files(folder):
        try:
            for sheet in sheet_names(folder / file):
                rows = named_columns(read_cells(folder / file, [], encoding, sheet), folder / file, {})
                found += [Found(file, sheet, rows)] * bool(len(rows))
        except InputError as error:
            refusals.append(str(error))
    if not found:
        raise InputError(" ".join(refusals) or f"{folder} holds no table: no {', '.join(SUFFIXES)} file.")
    return found, refusals


def guess(folder: Path, tables: list[Found], encoding: str) -> Description:
    """A guess to be shown to the user. `bundles` is empty if no table looks like bundles."""
    catalogue, key, mentions = _catalogue(tables)
    description = Description(name=folder.name, root=str(folder), encoding=encoding)
    others = [table for table in tables if table is not catalogue]
    for table in sorted(
        others, key=lambda one: (one not in mentions, not re.search(HINTS["bundle_id"], one.title.lower()))
    ):
        item = mentions.get(table) or table.hinted("item_id", table.filled)
        rest = [name for name in table.filled if name != item]
        bundle, user = table.hinted("bundle_id", rest), table.hinted("user_id", rest)
        if user and item and not bundle:
            description.user_items = description.user_items or table.place | {
                "user_id": user,
                "item_id": item,
            }
        elif user and bundle and not item:
            description.user_bundles = description.user_bundles or table.place | {
                "user_id": user,
                "bundle_id": bundle,
            }
        elif item and not description.bundles:
            description.bundles = _bundles(table, item, bundle or next(iter(rest), None))
            if not catalogue and "item_id" in description.bundles and _content(table, item):
                catalogue, key = table, item
    if catalogue:
        description.items = catalogue.place | {"item_id": key} | _content(catalogue, key)
    ids = (
        catalogue.rows[description.items.get("image", key)]
        if catalogue
        else _bundled_ids(tables, description)
    )
    description.photos = _photo_folder(folder, ids)
    return description


def _catalogue(tables: list[Found]) -> tuple[Found | None, str, dict[Found, str]]:
    """The table of items, its id column, and the column by which each other table mentions those ids."""
    shares: dict[tuple[Found, str], dict[Found, tuple[float, str]]] = {}
    for table, other in permutations(tables, 2):
        keys = [
            name
            for name in table.keys
            if name not in (table.hinted("bundle_id"), table.hinted("user_id"))
            or name == table.hinted("item_id")
        ]
        owners = {other.hinted("bundle_id"), other.hinted("user_id")} - {other.hinted("item_id")}
        for key, column in product(keys, (name for name in other.filled if name not in owners)):
            cells = other.rows[column][:SAMPLED]
            share = max(
                _numberless(ids).isin(_numberless(table.rows[key])).mean() for ids in (cells, listed(cells))
            )
            if share >= SOME and (cells.nunique() > 20 or column == other.hinted("item_id")):
                merit = share + (column == other.hinted("item_id")) + (key == table.hinted("item_id")) / 2
                merit += column not in other.keys or other.holds_lists(column)
                by_table = shares.setdefault((table, key), {})
                by_table[other] = max(by_table.get(other, (0, "")), (merit, column))
    if not shares:
        return None, "", {}
    best = max(shares, key=lambda one: max(shares[one].values()))
    return *best, {other: column for other, (_, column) in shares[best].items()}


def _numberless(ids: "pd.Series[str]") -> "pd.Series[str]":
    """Without what a spreadsheet may have added or taken."""
    return ids.str.replace(r"^0+|\.0$", "", regex=True)


def _bundles(table: Found, item: str, bundle: str | None) -> dict[str, str]:
    if (not bundle or bundle in table.keys) and table.holds_lists(item):
        return table.place | ({"bundle_id": bundle} if bundle else {}) | {"items": item}
    return table.place | {"bundle_id": bundle, "item_id": item} if bundle and bundle not in table.keys else {}


def _content(table: Found, key: str) -> dict[str, str]:
    """The columns that describe an item. In order lines, they are those that stay the same for it."""
    steady = table.rows[:SAMPLED].groupby(key).nunique().mean() < 1.1
    free = list(steady.index[steady])
    chosen: dict[str, str] = {}
    photo = rf"(?i)(?:{'|'.join(map(re.escape, PHOTO_SUFFIXES))})(?:\?.*)?$"
    for name in free:
        if table.rows[name][:SAMPLED].str.contains(photo).mean() > SOME or re.search(
            "image|photo|picture", name
        ):
            chosen.setdefault("image", name)
    free = [name for name in free if name not in chosen.values() and not re.search("file|url", name)]
    for role in ("category", "title", "description"):
        if column := table.hinted(role, (name for name in free if name not in chosen.values())):
            chosen[role] = column
    if "title" not in chosen and "description" in chosen:
        chosen["title"] = chosen.pop("description")
    return chosen


def _bundled_ids(tables: list[Found], description: Description) -> "pd.Series[str]":
    section = description.bundles
    for table in tables:
        if table.place.items() <= section.items():
            return (
                listed(table.rows[section["items"]]) if "items" in section else table.rows[section["item_id"]]
            )
    return pd.Series(dtype=str)


def _photo_folder(folder: Path, names: "pd.Series[str]") -> str | None:
    """Where the files lie that these paths, file names or item ids stand for."""
    paths = names[:SAMPLED].str.replace("\\", "/")
    photos = [file for file in files_under(folder, DEEPEST + 1) if file.lower().endswith(PHOTO_SUFFIXES)]
    if paths.isin(photos).mean() > SOME:
        return None
    wanted = {*paths, *(Path(one).name for one in paths)}
    homes = Counter(one.parent for one in map(Path, photos) if one.name in wanted or one.stem in wanted)
    if not homes:
        return None
    return next(iter(homes)).as_posix() if len(homes) == 1 else "."
