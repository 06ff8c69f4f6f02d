"""Which of a shop's files and columns are which, from their names and from the values that they share."""

import re
from collections.abc import Mapping
from itertools import permutations, product
from pathlib import Path

import pandas as pd

from explorer.data.found_tables import SAMPLED, Found
from explorer.data.photos import PHOTO_SUFFIXES, match_photos, photo_files
from explorer.data.readers.cells import column_key
from explorer.data.readers.columns import listed
from explorer.data.readers.description import Description

SOME, MOST = 0.3, 0.7


def guess(folder: Path, tables: list[Found], given: Description) -> Description:
    """To be shown to the user. It goes by the tables that are `given`. `bundles` is empty if none fits."""
    catalogue, key, mentions = _catalogue(tables, given.items)
    found = Description(name=folder.name, root=str(folder), encoding=given.encoding, skip_blanks=True)
    bundled = pd.Series(dtype=str)
    for table in sorted(
        (one for one in tables if one is not catalogue),
        key=lambda one: (not one.is_in(given.bundles), one not in mentions, one.subject != "bundle_id"),
    ):
        named = given.bundles if table.is_in(given.bundles) else {}
        item = column_key(named.get("item_id") or named.get("items", ""))
        item = item if item in table.rows else mentions.get(table) or table.hinted("item_id") or ""
        rest = [name for name in table.possible_ids if name != item]
        bundle, user = table.hinted("bundle_id", rest), table.hinted("user_id", rest)
        if not bundle and (not user or named or table.subject == "bundle_id"):
            unique = [] if item and table.holds_lists(item) else table.keys
            bundle = next((name for name in rest if name not in (user, *unique)), None)
        if user and item and not bundle:
            found.user_items = found.user_items or table.place | {"user_id": user, "item_id": item}
        elif user and bundle == table.hinted("bundle_id") and bundle and not item:
            found.user_bundles = found.user_bundles or table.place | {"user_id": user, "bundle_id": bundle}
        elif item and not found.bundles and (section := _bundles(table, item, bundle)):
            found.bundles = section
            bundled = listed(table.rows[item]) if "items" in section else table.rows[item]
            if not catalogue and "item_id" in section and _content(table, item):
                catalogue, key = table, item
    images = pd.Series("", bundled.unique())
    if catalogue:
        found.items = catalogue.place | {"item_id": key} | _content(catalogue, key)
        rows = catalogue.rows.drop_duplicates(key).set_index(key, drop=False)
        named_images = rows[found.items["image"]] if "image" in found.items else pd.Series("", rows.index)
        images = named_images.reindex(rows.index.union(images.index), fill_value="")
    found.photos = _photo_folder(folder, images)
    return found


def _catalogue(tables: list[Found], given: Mapping[str, str]) -> tuple[Found | None, str, dict[Found, str]]:
    """The table of items, its id column, and the column by which each other table mentions those ids."""
    shares: dict[tuple[Found, str], dict[Found, tuple[float, str]]] = {}
    for table, other in permutations(tables, 2):
        if not (table.is_in(given) if "file" in given else table.subject in (None, "item_id")):
            continue
        keys = [name for name in table.keys if name not in _owners(table)]
        columns = [name for name in other.possible_ids if name not in (*_owners(other), "id")]
        for key, column in product(keys, columns):
            cells, known = other.rows[column][:SAMPLED], _numberless(table.rows[key])
            whole, parts = (
                _numberless(ids).isin(known).mean() for ids in (cells[cells != ""], listed(cells))
            )
            share = max(whole, parts * (parts > MOST))  # a title may hold a number too
            if share >= SOME and (cells.nunique() > 20 or column == other.hinted("item_id")):
                merit = share + (column == other.hinted("item_id")) + (key == table.hinted("item_id")) / 2
                merit += (column not in other.keys or other.holds_lists(column)) + bool(table.subject)
                by_table = shares.setdefault((table, key), {})
                by_table[other] = max(by_table.get(other, (0, "")), (merit, column))
    if not shares:
        return None, "", {}
    best = max(shares, key=lambda one: max(shares[one].values()))
    return *best, {other: column for other, (_, column) in shares[best].items()}


def _owners(table: Found) -> set[str | None]:
    return {table.hinted("bundle_id"), table.hinted("user_id")} - {table.hinted("item_id")}


def _numberless(ids: pd.Series[str]) -> pd.Series[str]:
    """Without what a spreadsheet may have added or taken."""
    return ids.str.replace(r"^0+|\.0$", "", regex=True)


def _bundles(table: Found, item: str, bundle: str | None) -> dict[str, str]:
    if (not bundle or bundle in table.keys) and table.holds_lists(item):
        return table.place | ({"bundle_id": bundle} if bundle else {}) | {"items": item}
    return table.place | {"bundle_id": bundle, "item_id": item} if bundle and bundle not in table.keys else {}


def _content(table: Found, key: str) -> dict[str, str]:
    """The columns that describe an item. In order lines, they are those that stay the same for it."""
    rows = table.rows[table.rows[key] != ""][:SAMPLED]
    steady = rows.groupby(key).nunique().mean() < 1.1
    free = list(steady.index[steady])
    chosen: dict[str, str] = {}
    photo = rf"(?i)(?:{'|'.join(map(re.escape, PHOTO_SUFFIXES))})(?:\?.*)?$"
    for name in free:
        if rows[name].str.contains(photo).mean() > SOME or re.search("image|photo|picture|bild", name):
            chosen.setdefault("image", name)
    free = [name for name in free if name not in chosen.values() and not re.search("file|url", name)]
    for role in ("category", "title", "description"):
        if column := table.hinted(role, (name for name in free if name not in chosen.values())):
            chosen[role] = column
    if "title" not in chosen and "description" in chosen:
        chosen["title"] = chosen.pop("description")
    return chosen


def _photo_folder(folder: Path, images: pd.Series[str]) -> str | None:
    """Where the items' photos lie, unless their paths lead there already. `images` is by item id."""
    photos = photo_files(folder)
    if images.str.replace("\\", "/").isin(photos).mean() > SOME:
        return None
    matched = match_photos(folder, images)
    homes = {path.rpartition("/")[0] or "." for path in matched[matched.isin(photos)]}
    return None if not homes else homes.pop() if len(homes) == 1 else "."
