"""Results as text for the terminal."""

import re
import textwrap

import pandas as pd

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
WIDEST_CELL = 70

type Result = tuple[object, str]
"""What a command gives back: for --json, and for reading."""


def table_text(table: pd.DataFrame, missing: str = "unknown") -> str:
    """Text to the left, numbers to the right."""
    columns = []
    for name, values in table.items():
        cells = [str(name), *(_cell(value, str(name), missing) for value in values.tolist())]
        pad = str.rjust if pd.api.types.is_numeric_dtype(values) else str.ljust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(value: object, column: str, missing: str) -> str:
    if value is None or value != value:
        return missing
    if isinstance(value, float):
        return f"{value:.1f}" if column == "seconds" else f"{value:.4f}"
    text = CONTROL_CHARACTERS.sub(" ", str(value))
    return text[: WIDEST_CELL - 1] + "…" if column in ("title", "items") and len(text) > WIDEST_CELL else text


def paragraph(text: str) -> str:
    indent = " " * 6 * text.startswith(("LEAK: ", "Note: "))
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False, subsequent_indent=indent)
