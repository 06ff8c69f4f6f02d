"""Text, JSON and tables from files as people save them."""

import csv
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import InputError, some

DELIMITERS = ",;\t|"
TITLE_ROWS = 20


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        return path.read_text(encoding=encoding).removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding} text ({error}). Save it as UTF-8; for our own layout, "
            'dataset.toml can name another, such as encoding = "cp1252".'
        ) from error
    except LookupError as error:
        raise InputError(f"There is no text encoding called {encoding!r}.") from error


def read_json_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} should hold one JSON object.")
    return content


def read_table(
    path: Path, ids: Mapping[str, str], optional: Mapping[str, str] | None = None, encoding: str = "utf-8"
) -> pd.DataFrame:
    return parse_table(read_text(path, encoding), path, ids, optional)


def parse_table(
    text: str, path: Path | str, ids: Mapping[str, str], optional: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A table of text, indexed by row number in the file.

    `ids` and `optional` map our name for a column to the file's. Every row must fill the `ids` columns.
    """
    lines = text.split("\n")
    start, delimiter = _find_header(path, lines[:TITLE_ROWS], list(ids.values()))
    try:
        cells = pd.read_csv(
            # Blank lines stand in for title rows, so that the parser's messages count lines as the file does.
            io.StringIO("\n".join([""] * start + lines[start:])),
            sep=delimiter,
            header=None,
            skiprows=start,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).split("error:")[-1].strip()
        raise InputError(f"{path}: {cause}. Check the quotes and delimiters there.") from error
    cells = cells.apply(lambda column: column.str.strip())
    cells.index += start + 1
    header = [column_key(name) for name in cells.iloc[0]]
    table = cells.iloc[1:].set_axis(header, axis="columns").drop(columns="", errors="ignore")
    if table.columns.has_duplicates:
        raise InputError(f"{path} has two columns called {some(table.columns[table.columns.duplicated()])}.")
    # Files that were joined end to end repeat their header.
    repeats_header = (table == cells.iloc[0][[bool(name) for name in header]].to_numpy()).all(axis="columns")
    table = table[(table != "").any(axis="columns") & ~repeats_header]

    theirs = {ours: column_key(name) for ours, name in {**ids, **(optional or {})}.items()}
    named = {ours: table[name] for ours, name in theirs.items() if name in table}
    table = table.drop(columns=list(theirs.values()), errors="ignore").assign(**named)
    for ours, name in ids.items():
        # An accent typed on a Mac is stored apart from its letter.
        table[ours] = table[ours].str.normalize("NFC")
        if (table[ours] == "").any():
            raise InputError(f"{path}, row {(table[ours] == '').idxmax()}: {name} is empty.")
    return table


def column_key(name: str) -> str:
    """`Item ID`, `item-id` and `item_id` are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _find_header(path: Path | str, lines: list[str], wanted: list[str]) -> tuple[int, str]:
    """The line that names the wanted columns, and the delimiter under which it does."""
    keys = set(map(column_key, wanted))
    for number, line in enumerate(lines):
        for delimiter in DELIMITERS:
            names = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            if keys <= set(map(column_key, names)):
                return number, delimiter
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise InputError(f"{path} is empty. It needs the columns {some(wanted)}.")
    raise InputError(
        f"{path} needs a header with the columns {some(wanted)}, but starts with {first[:120]!r}. "
        "For a dataset's own files, a dataset.toml can name other columns."
    )
