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


def item_title(dataset: Dataset, row: int, longest: int = 300) -> str:
    return shortened(dataset.titles[row] or str(dataset.item_ids[row]), longest)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def item_label(dataset: Dataset, row: int, size: int = 240) -> ItemLabel:
    photo = thumbnail(dataset.photo(row), size)
    return ItemLabel(
        str(dataset.item_ids[row]), item_title(dataset, row), str(dataset.categories[row]), photo
    )


def cover_items(dataset: Dataset, bundle: int, count: int) -> Rows:
    """The items that stand for a bundle: all if they fit, else the best known."""
    items = members(dataset.bundle_items, bundle)
    return (
        items[np.argsort(-dataset.item_popularity[items], kind="stable")[:count]]
        if len(items) > count
        else items
    )
