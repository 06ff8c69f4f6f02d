"""Files of row numbers, which the CLHE and CrossCBR layouts share."""

from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data.readers.files import read_text
from explorer.data.sparse import Matrix, incidence
from explorer.errors import InputError

SEPARATORS = str.maketrans(',;"', "   ")


def numbered_ids(count: int) -> pd.Index:
    return pd.RangeIndex(count).astype(str)


def read_lists(path: Path, shape: tuple[int, int], width: int | None = None) -> Matrix:
    """Read lines of `owner, member, member, ...` into a matrix. `width` fixes how many numbers a line has."""
    lines = [line.split() for line in read_text(path).translate(SEPARATORS).split("\n")]
    lengths = np.array([len(line) for line in lines])
    line_numbers = np.repeat(np.arange(1, len(lines) + 1), lengths)
    words = [word for line in lines for word in line]

    def complaint(position: int, cause: str) -> InputError:
        return InputError(f"{path}, line {line_numbers[position]}: {cause}.")

    try:
        numbers = np.array(words, dtype=np.int64)
    except (ValueError, OverflowError):
        position = next(at for at, word in enumerate(words) if not word.isdecimal() or len(word) > 18)
        raise complaint(position, f"{words[position]!r} is not a row number") from None
    lengths = lengths[lengths > 0]
    starts = np.cumsum(lengths) - lengths
    if width and (lengths != width).any():
        raise complaint(starts[np.argmax(lengths != width)], f"expected {width} numbers")
    limits = np.full(len(numbers), shape[1])
    limits[starts] = shape[0]
    if (outside := (numbers < 0) | (numbers >= limits)).any():
        position = int(outside.argmax())
        raise complaint(
            position,
            f"{numbers[position]} is not between 0 and {limits[position] - 1}, as the stated count requires",
        )
    return incidence(np.repeat(numbers[starts], lengths - 1), np.delete(numbers, starts), shape)
