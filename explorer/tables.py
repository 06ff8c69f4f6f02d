"""Tables as CSV, Markdown and LaTeX, in which users' text stays text."""

import re
from pathlib import Path

import pandas as pd

from explorer.errors import InputError
from explorer.places import replacing

FORMULA = r"(?!-\d+$)[=+\-@\t\r]"
LATEX_NAMES = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}


def csv_text(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = table.select_dtypes(exclude=["number", "bool"])
    guarded = {
        str(name): cells.astype(str).str.replace(f"^(?={FORMULA})", "'", regex=True)
        for name, cells in text.items()
    }
    return table.assign(**guarded).to_csv(index=False, lineterminator="\n")


def unguarded(cells: pd.Series[str]) -> pd.Series[str]:
    return cells.str.replace(f"^'(?={FORMULA})", "", regex=True)


def latex_text(text: str) -> str:
    """Braces also keep brackets and stars from joining the row end before them, and hyphens apart."""

    def escaped(match: re.Match[str]) -> str:
        mark = match[0]
        if mark in LATEX_NAMES:
            return f"\\text{LATEX_NAMES[mark]}{{}}"
        return f"{{{mark}}}" if mark in "[]*-" else f"\\{mark}"

    return re.sub(r"[\\~^<>|&%$#_{}\[\]*]|-(?=-)", escaped, " ".join(text.split()))


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_<|&$~]|(?<=\])[(\[]", r"\\\g<0>", " ".join(text.split()))


def write_text(text: str, path: Path) -> None:
    write_bytes(text.encode(), path)


def write_bytes(content: bytes, path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    with replacing(path) as draft:
        draft.write_bytes(content)
