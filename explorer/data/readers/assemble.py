"""Tables of text ids become a Dataset."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from explorer.data.dataset import ITEM_FIELDS, Dataset
from explorer.data.readers.spellings import respelled, respellings
from explorer.data.sparse import Matrix, incidence
from explorer.errors import InputError, tally


def item_table(ids: pd.Index, known: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row for each id, with the standard fields first and no missing values."""
    known = pd.DataFrame() if known is None else known
    columns = ITEM_FIELDS + [name for name in known.columns if name not in ITEM_FIELDS]
    return (
        known.reindex(index=ids, columns=columns).astype(object).fillna("").astype(str).rename_axis("item_id")
    )


def one_row_per_item(items: pd.DataFrame, path: Path | str) -> pd.DataFrame:
    """Index by item id. Exact repeats merge; rows that disagree are refused."""
    items = items.drop_duplicates()
    for row, item_id in items["item_id"][items["item_id"].duplicated()].items():
        raise InputError(f"{path}, row {row}: item {item_id!r} is already described otherwise.")
    return items.set_index("item_id")


def assemble(
    source: Path,
    layout: str,
    bundles: pd.DataFrame,
    items: pd.DataFrame | None,
    user_items: pd.DataFrame | None,
    user_bundles: pd.DataFrame | None,
) -> Dataset:
    """Join the tables. Ids are sorted, so the order of a file's rows changes no split and no result."""
    if bundles.empty:
        raise InputError(f"{source} has no bundles: its table of bundles has a header and no rows.")
    no_pairs = pd.DataFrame(columns=["user_id", "item_id", "bundle_id"], dtype=str)
    user_items = no_pairs if user_items is None else user_items
    user_bundles = no_pairs if user_bundles is None else user_bundles
    tables = [
        bundles,
        user_items,
        user_bundles,
        *([] if items is None else [items.reset_index(names="item_id")]),
    ]
    notes = []
    for name in ("item_id", "bundle_id", "user_id"):
        if spellings := respellings([table[name] for table in tables if name in table]):
            tables = [
                one.assign(**{name: respelled(one[name], spellings)}) if name in one else one
                for one in tables
            ]
            pairs_read = [f"{number} as {text}" for number, text in spellings.items()]
            notes.append(f"Ids that one file holds as a number, matched to their text: {tally(pairs_read)}.")
    bundles, user_items, user_bundles = tables[:3]
    items = None if items is None else tables[3].set_index("item_id")
    described = [] if items is None else [items.index.to_series()]
    item_ids = _sorted_ids([bundles["item_id"], user_items["item_id"], *described])
    bundle_ids = _sorted_ids([bundles["bundle_id"]])
    user_ids = _sorted_ids([user_items["user_id"], user_bundles["user_id"]])
    ids = {"item_id": item_ids, "bundle_id": bundle_ids, "user_id": user_ids}

    def pairs(table: pd.DataFrame, row: str, column: str) -> Matrix:
        rows, columns = (ids[name].get_indexer(pd.Index(table[name])) for name in (row, column))
        return incidence(rows, columns, (len(ids[row]), len(ids[column])))

    if items is not None and len(undescribed := item_ids.difference(items.index)):
        notes.append(f"Items with no row in the item table, kept with their id alone: {tally(undescribed)}.")
    known = user_bundles["bundle_id"].isin(bundle_ids)
    if not known.all():
        unknown = pd.Index(user_bundles["bundle_id"][~known].unique())
        notes.append(f"Bundles that have users but no items, left out: {tally(unknown)}.")
    bundle_items = pairs(bundles, "bundle_id", "item_id")
    if repeats := len(bundles) - bundle_items.nnz:
        notes.append(f"Repeated bundle-item pairs, counted once: {repeats:,}.")
    group_bundles = None
    if "group" in bundles:
        grouped = bundles[bundles["group"] != ""]
        ids["group"] = _sorted_ids([grouped["group"]])
        group_bundles = pairs(grouped, "group", "bundle_id")
    return Dataset(
        name=source.name,
        layout=layout,
        source=source,
        items=item_table(item_ids, items),
        bundle_ids=bundle_ids,
        user_ids=user_ids,
        bundle_items=bundle_items,
        user_items=pairs(user_items, "user_id", "item_id"),
        user_bundles=pairs(user_bundles[known], "user_id", "bundle_id"),
        photo_folder=source,
        group_bundles=group_bundles,
        notes=tuple(notes),
    )


def _sorted_ids(columns: Iterable[pd.Series[str]]) -> pd.Index:
    """Shorter ids first, so that 9 comes before 10."""
    return pd.Index(sorted(pd.concat(columns).unique().tolist(), key=lambda one: (len(one), one)), dtype=str)
