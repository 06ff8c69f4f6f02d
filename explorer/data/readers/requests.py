"""Tables that come with a question, not with the dataset: partial bundles, a list of stock, new items."""

import logging
from dataclasses import replace
from pathlib import Path

import pandas as pd

from explorer.data.dataset import ITEM_FIELDS, Dataset
from explorer.data.photos import open_photo
from explorer.data.readers.assemble import item_table, one_row_per_item
from explorer.data.readers.cells import column_key, text_cells
from explorer.data.readers.columns import named_columns, read_table
from explorer.data.readers.spellings import respelled, respellings
from explorer.data.sparse import Matrix, incidence, widened
from explorer.errors import InputError, some
from explorer.tables import unguarded

type Table = str | Path | pd.DataFrame
"""A table file, or the same columns in memory."""

logger = logging.getLogger(__name__)


def read_partial_bundles(source: Table, dataset: Dataset) -> tuple[pd.Index, Matrix]:
    """Their ids, in the table's order, and their items."""
    name, table = _read(source, ["bundle_id", "item_id"])
    items = dataset.item_ids.get_indexer(pd.Index(_as_catalogued(table["item_id"], dataset)))
    if len(unknown := table["item_id"][items < 0]):
        raise InputError(
            f"{name}, row {unknown.index[0]}: {dataset.name} has no item {some(unknown.unique())}. "
            f"Its ids look like {some(dataset.item_ids[:3])}."
        )
    rows, ids = pd.factorize(table["bundle_id"])
    return ids, incidence(rows, items, (len(ids), len(dataset.items)))


def read_item_ids(source: Table, dataset: Dataset) -> list[str]:
    return _as_catalogued(_read(source, ["item_id"])[1]["item_id"], dataset).tolist()


def _as_catalogued(ids: pd.Series[str], dataset: Dataset) -> pd.Series[str]:
    """An unknown id may have been through a spreadsheet, or have the guard of our own CSV files."""
    ids = ids.where(ids.isin(dataset.item_ids), unguarded(ids))
    if ids.isin(dataset.item_ids).all():
        return ids
    return respelled(ids, respellings([ids, dataset.item_ids.to_series()]))


def with_new_items(dataset: Dataset, source: Table) -> Dataset:
    """The dataset with these items at its end. They are in no bundle and no history."""
    name, table = _read(source, ["item_id"])
    table = table.rename(columns={column_key(str(column)): column for column in dataset.items})
    for row, item_id in table["item_id"][table["item_id"].isin(dataset.item_ids)].items():
        raise InputError(f"{name}, row {row}: {dataset.name} has an item {item_id!r} already.")
    if len(unread := table.columns.difference(["item_id", *dataset.items])):
        logger.warning(
            "Note: columns of new items that are not read: %s. The catalogue has %s.",
            some(unread),
            some(dataset.items.columns, 20),
        )
    lines = table.index.to_series().groupby(table["item_id"]).first()
    added = one_row_per_item(table, name)
    added = item_table(added.index, added).reindex(columns=dataset.items.columns, fill_value="")
    for item_id in added.index[(added[ITEM_FIELDS] == "").all(axis="columns")]:
        raise InputError(
            f"{name}, row {lines[item_id]}: there is nothing to go by. A new item needs one of the columns "
            f"{some(ITEM_FIELDS)} filled."
        )
    folders = [Path() if isinstance(source, pd.DataFrame) else Path(name).parent, dataset.photo_folder]
    photos = {
        str(item_id): _find_photo(image, folders, f"{name}, row {lines[str(item_id)]}")
        for item_id, image in added["image"][added["image"] != ""].items()
    }
    items = pd.concat([dataset.items, added])
    return replace(
        dataset,
        items=items,
        bundle_items=widened(dataset.bundle_items, len(items)),
        user_items=widened(dataset.user_items, len(items)),
        added_photos={**dataset.added_photos, **photos},
    )


def _read(source: Table, ids: list[str]) -> tuple[Path | str, pd.DataFrame]:
    """What to call it in a message, and its cells as text."""
    columns = {name: name for name in ids}
    name: Path | str
    if isinstance(source, pd.DataFrame):
        name, text = "The table", source.to_csv(index=source.index.name is not None, lineterminator="\n")
        table = named_columns(text_cells(text, name, ids), name, columns)
    elif isinstance(source, str | Path):
        table = read_table(name := Path(source).expanduser(), columns)
    else:
        raise InputError(f"Give a CSV file or a DataFrame with the columns {some(ids)}.")
    if table.empty:
        raise InputError(f"{name} has a header and no rows.")
    return name, table


def _find_photo(image: str, folders: list[Path], where: str) -> Path:
    for folder in folders:
        if open_photo(path := folder / image.replace("\\", "/")):
            return path.resolve()
    raise InputError(
        f"{where}: {image!r} is not a photo that can be opened, in {folders[0].resolve()} or in {folders[1]}."
    )
