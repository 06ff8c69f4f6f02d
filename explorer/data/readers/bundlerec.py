"""The BundleRec layout (Sun et al., SIGIR 2022): Electronic, Food and Clothing."""

import html
import re
from pathlib import Path

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.readers.assemble import assemble, one_row_per_item
from explorer.data.readers.columns import read_table
from explorer.errors import InputError


def read_bundlerec(folder: Path) -> Dataset:
    def table(name: str, *ids: str) -> pd.DataFrame | None:
        path = folder / name
        return read_table(path, {column: column for column in ids}) if path.exists() else None

    def item_column(name: str, column: str) -> pd.Series[str]:
        found = table(name, "item_id")
        if found is None:
            return pd.Series(dtype=str)
        if column not in found:
            raise InputError(f"{folder / name} has no column {column!r}.")
        return one_row_per_item(found, folder / name)[column].map(html.unescape)

    levels = item_column("item_categories.csv", "categories").map(_first_path)
    items = pd.DataFrame(
        {
            "title": item_column("item_titles.csv", "titles"),
            "category": levels.map(lambda path: path[-1]),
            "category_path": levels.map(" > ".join),
        }
    )
    return assemble(
        folder,
        "BundleRec",
        read_table(folder / "bundle_item.csv", {"bundle_id": "bundle ID", "item_id": "item ID"}),
        items,
        table("user_item.csv", "user_id", "item_id"),
        table("user_bundle.csv", "user_id", "bundle_id"),
    )


def _first_path(paths: str) -> list[str]:
    """The levels of the first path in `[[A,B, C],[D]]`. A comma before a space is part of a name."""
    return re.split(r",(?! )", paths.lstrip("[").split("]")[0])
