"""A table file as a grid of text, from its header on, indexed by row number in the file."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from statistics import median

import pandas as pd
import pyarrow as pa
lazy import pyarrow.parquet as pq

from explorer import limits
from explorer.data.readers.files import read_text, readable
from explorer.errors import InputError, some

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
DELIMITERS = ",;\t|"
TITLE_ROWS = 20
LIST_MARK = "\x1f"
"""Joins the values of a Parquet list."""


class NoHeaderError(InputError):
    """No row names the wanted columns."""


def read_cells(path: Path, wanted: Sequence[str], encoding: str = "utf-8", sheet: str = "") -> pd.DataFrame:
    """The header is the first row that names the `wanted` columns or, with none, the first full row."""
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return _parquet_cells(path, wanted)
    if suffix == ".xlsx":
        return _sheet_cells(path, wanted, sheet)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is in a format that is not read. Save it as .xlsx or .csv.")
    return text_cells(read_text(path, encoding), path, wanted)


def text_cells(text: str, path: Path | str, wanted: Sequence[str]) -> pd.DataFrame:
    starts, delimiters, rows = zip(*sorted(_first_rows(text, bool(wanted)), key=itemgetter(0)), strict=True)
    header = _header_among(rows, path, wanted)
    start, delimiter = starts[header], delimiters[header]
    try:
        cells = pd.read_csv(
            # Blank lines stand in for title rows, so that the parser's messages count lines as the file does.
            io.StringIO("\n" * start + text.split("\n", start)[-1]),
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
    return cells.set_axis(cells.index + start + 1)


def _first_rows(text: str, line_by_line: bool) -> Iterator[tuple[int, str, list[str]]]:
    """Under each delimiter, with the line that each starts on. Else a quoted cell may span lines."""
    lines = text[:100_000].split("\n")
    for mark in DELIMITERS:
        start = 0
        for _ in range(TITLE_ROWS):
            source = lines[start : start + 1 if line_by_line else None]
            reader = csv.reader(source, delimiter=mark, skipinitialspace=True)
            yield start, mark, next(reader, [])
            start += reader.line_num


def sheet_names(path: Path) -> list[str]:
    """A single empty name for a file that is no workbook."""
    if path.suffix.lower() != ".xlsx":
        return [""]
    with _workbook(path) as book:
        return list(map(str, book.sheet_names))


def column_key(name: str) -> str:
    """`Item ID`, `item-id` and `item_id` are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _workbook(path: Path) -> pd.ExcelFile:
    try:
        with zipfile.ZipFile(readable(path)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        limits.within(limits.FILE_BYTES, unpacked, f"Unpacked, {{}} bytes are in {path}")
        return pd.ExcelFile(path, engine="openpyxl")
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise InputError(f"{path} is no Excel workbook, or is damaged or locked with a password.") from error


def _sheet_cells(path: Path, wanted: Sequence[str], sheet: str) -> pd.DataFrame:
    """Of the named sheet, else of the first that has the columns."""
    refusals = []
    with warnings.catch_warnings(action="ignore", category=UserWarning), _workbook(path) as book:  # on styles
        if sheet and sheet not in book.sheet_names:
            raise InputError(f"{path} has no sheet {sheet!r}. Its sheets: {some(book.sheet_names, 20)}.")
        for name in [sheet] if sheet else book.sheet_names:
            cells = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
            cells = cells.fillna("").astype(str)
            try:
                start = _header_among(cells[:TITLE_ROWS].to_numpy().tolist(), path, wanted)
                return cells.set_axis(cells.index + 1)[start:]
            except NoHeaderError as error:
                refusals.append(error)
    raise refusals[0]


def _parquet_cells(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    try:
        with pq.ParquetFile(readable(path)) as file:
            values = file.metadata.num_rows * file.metadata.num_columns
            limits.within(limits.FILE_BYTES // 4, values, f"{{}} cells are in {path}")
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_level")]
            _header_among([names], path, wanted)
            columns = [[name, *map(_as_text, file.read([name])[0].to_pylist())] for name in names]
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is no Parquet file, or is damaged ({error}).") from error
    return pd.DataFrame(dict(enumerate(columns)), dtype=str)


def _as_text(value: object) -> str:
    """A column of whole numbers that has a gap is stored as floats."""
    if isinstance(value, list):
        return LIST_MARK.join(map(_as_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value != value else str(value)


def _header_among(rows: Sequence[Sequence[str]], path: Path | str, wanted: Sequence[str]) -> int:
    keys = [[key for key in map(column_key, row) if key] for row in rows]
    if not any(keys):
        raise NoHeaderError(f"{path} is empty." + f" It needs the columns {some(wanted)}." * bool(wanted))
    if not wanted:
        return _first_full_row(rows)
    for place, row in enumerate(keys):
        if set(map(column_key, wanted)) <= set(row):
            return place
    first = ",".join(next(row for row, filled in zip(rows, keys, strict=True) if filled))
    raise NoHeaderError(
        f"{path} needs a header with the columns {some(wanted)}, but starts with {first[:120]!r}. "
        "For a dataset's own files, `bundle-explorer init` finds columns of other names."
    )


def _first_full_row(rows: Sequence[Sequence[str]]) -> int:
    """A header has as many cells as the rows under it, and no fewer are filled. A title fails one test."""
    filled = {at: sum(bool(cell.strip()) for cell in row) for at, row in enumerate(rows)}
    widths = Counter(len(rows[at]) for at, count in filled.items() if count)
    width = max(widths, key=lambda width: (width > 1, widths[width], width))
    # A column of row numbers may have no name.
    full = {at: n + (not rows[at][0].strip()) for at, n in filled.items() if n and len(rows[at]) == width}
    usual = median(full.values())
    return next(at for at, count in full.items() if count >= usual)
