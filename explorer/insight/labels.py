"""How an item is shown: its photo, or else its words. A bundle is shown by a few of its items."""

from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.photos import thumbnail
from explorer.data.sparse import Rows, members


@dataclass(frozen=True)
class ItemLabel:
    id: str
    title: str
    """The title, else the id."""
    category: str
    image: str | None
    """A data URI."""


def item_label(dataset: Dataset, row: int, size: int = 240) -> ItemLabel:
    item_id = str(dataset.item_ids[row])
    title, category = (str(dataset.items[field].iat[row]) for field in ("title", "category"))
    return ItemLabel(item_id, title or item_id, category, thumbnail(dataset.photo(row), size))


def cover_items(dataset: Dataset, bundle: int, count: int) -> Rows:
    """The items that stand for a bundle: all if they fit, else the best known."""
    items = members(dataset.bundle_items, bundle)
    return (
        items[np.argsort(-dataset.item_popularity[items], kind="stable")[:count]]
        if len(items) > count
        else items
    )
