"""A grid of cells becomes a table under our names for its columns."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from explorer.data.readers.cells import LIST_MARK, column_key, read_cells
from explorer.errors import InputError, some, tally

LIST_SEPARATORS = (LIST_MARK, "|", ";", ",", "\n")
TOTALS = r"(?i)(grand total|totals?|sum|summe|gesamt|totaal|totale):?( [-\d.,'€$£% ]+)?"
"""A report's last row: such a word, and then nothing but figures."""
ROUNDED_BY_EXCEL = r"\d[.,]\d{1,5}E\+[1-9]\d"


def read_table(
    path: Path,
    ids: Mapping[str, str],
    optional: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str = "",
    skipped: list[str] | None = None,
) -> pd.DataFrame:
    return named_columns(read_cells(path, list(ids.values()), encoding, sheet), path, ids, optional, skipped)


def named_columns(
    cells: pd.DataFrame,
    path: Path | str,
    ids: Mapping[str, str],
    optional: Mapping[str, str] | None = None,
    skipped: list[str] | None = None,
) -> pd.DataFrame:
    """A table of text, indexed by row number in the file.

    `ids` and `optional` map our name for a column to the file's. Every row must fill the `ids` columns;
    but with a `skipped` list, one with no item or no user is left out, and that list gets a note.
    """
    cells = cells.apply(lambda column: column.str.strip())
    header = [column_key(name) for name in cells.iloc[0]]
    table = cells.iloc[1:].set_axis(header, axis="columns").drop(columns="", errors="ignore")
    if table.columns.has_duplicates:
        raise InputError(f"{path} has two columns called {some(table.columns[table.columns.duplicated()])}.")
    # Files that were joined end to end repeat their header.
    repeats_header = (table == cells.iloc[0][[bool(name) for name in header]].to_numpy()).all(axis="columns")
    table = table[(table != "").any(axis="columns") & ~repeats_header]
    if len(table) > 1 and re.fullmatch(TOTALS, " ".join(filter(None, table.iloc[-1]))):
        table = table[:-1]

    theirs = {ours: column_key(name) for ours, name in {**ids, **(optional or {})}.items()}
    named = {ours: table[name] for ours, name in theirs.items() if name in table}
    table = table.drop(columns=list(theirs.values()), errors="ignore").assign(**named)
    for ours, name in sorted(ids.items(), key=lambda one: one[0] == "bundle_id"):
        if len(blank := table.index[table[ours] == ""]):
            if skipped is None or ours == "bundle_id":
                others = f", as in {len(blank) - 1:,} more" * (len(blank) > 1)
                raise InputError(f"{path}, row {blank[0]}: {name} is empty{others}.")
            skipped.append(f"Rows of {Path(path).name} with no {name}, left out: {tally(blank)}.")
            table = table.drop(blank)
        # An accent typed on a Mac is stored apart from its letter.
        table[ours] = table[ours].str.normalize("NFC")
        for row, rounded in table[ours][table[ours].str.fullmatch(ROUNDED_BY_EXCEL)].items():
            raise InputError(
                f"{path}, row {row}: {name} is {rounded}. A spreadsheet has rounded a long id, so that "
                "several may have become one. Export the file again with that column as text, or as .xlsx."
            )
    return table


def listed(cells: pd.Series[str], separator: str = "") -> pd.Series[str]:
    """A row for each id in cells such as `a|b`, `a, b` or `["a", "b"]`. Failing those, spaces separate."""
    if cells.str.fullmatch(r"(?s)[\[({].*[\])}]").all():
        cells = cells.str[1:-1]
    found = (mark for mark in LIST_SEPARATORS if cells.str.contains(mark, regex=False).any())
    ids = cells.str.split(separator or next(found, None), regex=False).explode().dropna().astype(str)
    ids = ids.str.strip().str.replace(r"""^(?:"(.*)"|'(.*)')$""", lambda quoted: quoted[0][1:-1], regex=True)
    return ids[ids != ""]
