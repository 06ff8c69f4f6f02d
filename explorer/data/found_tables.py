"""The tables in a shop's folder, and what their names and their columns' names suggest."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import pandas as pd

from explorer.data.photos import files_under
from explorer.data.readers.cells import SUFFIXES, NoHeaderError, read_cells, sheet_names
from explorer.data.readers.columns import listed, named_columns
from explorer.errors import InputError

# How a word in a name starts or ends, the most telling first.
HINTS = {
    "bundle_id": "bundle|outfit|look|basket|cart|order|kit|combo|playlist|transaction|invoice|receipt"
    "|bestell|auftr|commande|pedido|(?<![a-z])sets?(?![a-z])",
    "user_id": "user|customer|client|buyer|shopper|member|kunde|email",
    "item_id": "sku|item|product|article|variant|asin|track|stock_?code|ean|model|artikel|produ[ki]t",
    "title": "title|name|label|bezeichnung|titel|titre|nombre",
    "category": "categor|kategorie|warengruppe|type|family|class|department",
    "description": "description|details|beschreibung",
}
NO_ID = f"date|datum|time|_at$|status|price|preis|total|qty|quantity|menge|{HINTS['category']}"
MOST_TABLES, DEEPEST, SAMPLED = 20, 3, 2000
NEARLY_ALL = 0.95


@dataclass(frozen=True, eq=False)
class Found:
    """A file, or one sheet of it."""

    file: str
    sheet: str
    rows: pd.DataFrame

    @property
    def title(self) -> str:
        return self.file + f" · {self.sheet}" * bool(self.sheet)

    @property
    def place(self) -> dict[str, str]:
        return {"file": self.file} | ({"sheet": self.sheet} if self.sheet else {})

    def is_in(self, section: Mapping[str, str]) -> bool:
        return section.get("file") == self.file and section.get("sheet", self.sheet) == self.sheet

    @cached_property
    def subject(self) -> str | None:
        """Whose table its name says it is: `bundle_id` for order_items.csv."""
        name = (self.sheet or Path(self.file).stem).lower()
        return next((role for role in HINTS if role.endswith("_id") and _hint(role, name) is not None), None)

    @cached_property
    def filled(self) -> list[str]:
        return [name for name in self.rows.columns if (self.rows[name] != "").mean() >= 0.5]

    @cached_property
    def keys(self) -> list[str]:
        """The columns that differ from row to row."""
        distinct = self.rows.drop_duplicates().replace("", None)
        return [one for one in self.filled if distinct[one].nunique() >= NEARLY_ALL * distinct[one].count()]

    @cached_property
    def possible_ids(self) -> list[str]:
        return [name for name in self.filled if not re.search(NO_ID, name)]

    def hinted(self, role: str, among: Iterable[str] | None = None) -> str | None:
        """The column whose name most suggests the role. For an id, `sku` goes before `item_name`."""
        is_id = role.endswith("_id")
        hints = [
            (
                is_id and bool(re.search(HINTS["title"], name)),
                hint,
                is_id and not re.search(r"(id|no|nr|#)\.?$|code|number", name),
                place,
                name,
            )
            for place, name in enumerate(self.possible_ids if among is None else among)
            if (hint := _hint(role, name)) is not None
        ]
        return min(hints)[-1] if hints else None

    def holds_lists(self, column: str) -> bool:
        cells = self.rows[column][:SAMPLED]
        ids = listed(cells)
        return len(ids) > 1.3 * len(cells) and ids.str.len().mean() < 40


def table_files(folder: Path) -> list[str]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    files = (one for one in files_under(folder, DEEPEST) if one.lower().endswith(SUFFIXES))
    return list(islice(files, MOST_TABLES))


def find_tables(folder: Path, encoding: str) -> tuple[list[Found], list[str]]:
    """Those that can be read, and why each of the others cannot."""
    found, refusals = [], []
    for file in table_files(folder):
        try:
            for sheet in sheet_names(folder / file):
                # An empty sheet says nothing of the others.
                with suppress(*[NoHeaderError] * bool(sheet)):
                    rows = named_columns(read_cells(folder / file, [], encoding, sheet), folder / file, {})
                    found += [Found(file, sheet, rows)] * bool(len(rows))
        except InputError as error:
            refusals.append(str(error))
    if not found:
        raise InputError(" ".join(refusals) or f"{folder} holds no table: no {', '.join(SUFFIXES)} file.")
    return found, refusals


def _hint(role: str, name: str) -> int | None:
    patterns = (rf"(?<![a-z]){hint}|{hint}(?![a-z])" for hint in HINTS[role].split("|"))
    return next((place for place, pattern in enumerate(patterns) if re.search(pattern, name)), None)
