"""How an item is shown: its photo, or else its words."""

from dataclasses import dataclass

from explorer.data.dataset import Dataset
from explorer.data.photos import thumbnail


@dataclass(frozen=True)
class ItemLabel:
    id: str
    title: str
    """The title, else the id."""
    category: str
    image: str | None
    """A data URI."""


def item_label(dataset: Dataset, row: int) -> ItemLabel:
    item_id = str(dataset.item_ids[row])
    title, category = (str(dataset.items[field].iat[row]) for field in ("title", "category"))
    return ItemLabel(item_id, title or item_id, category, thumbnail(dataset.photo(row)))
