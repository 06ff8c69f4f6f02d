"""Files of row numbers, which the CLHE and CrossCBR layouts share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer import limits
from explorer.data.readers.files import read_text
from explorer.data.sparse import Matrix, incidence
from explorer.errors import InputError

SEPARATORS = str.maketrans(',;"\N{NO-BREAK SPACE}', "    ")


def numbered_ids(count: int) -> pd.Index:
    return pd.RangeIndex(count).astype(str)


def checked_counts(path: Path, counts: list[int]) -> list[int]:
    limits.within(limits.ROWS, max(counts), f"A count of {{}} is in {path}")
    return counts


def read_lists(path: Path, shape: tuple[int, int], width: int | None = None) -> Matrix:
    """Read lines of `owner, member, member, ...` into a matrix. `width` fixes how many numbers a line has."""
    # Arrow keeps the words in one buffer. As Python strings, a large history takes gigabytes.
    text = pa.array([read_text(path).translate(SEPARATORS)], pa.large_string())
    lines = pc.ascii_trim_whitespace(pc.split_pattern(text, "\n").flatten())
    filled = np.flatnonzero(pc.binary_length(lines))
    by_line = pc.ascii_split_whitespace(lines.take(filled))
    lengths, words = by_line.value_lengths().to_numpy(), by_line.flatten()
    starts = np.cumsum(lengths) - lengths

    def complaint(position: int, cause: str) -> InputError:
        return InputError(f"{path}, line {filled[starts.searchsorted(position, 'right') - 1] + 1}: {cause}.")

    try:
        numbers = words.cast(pa.int32()).to_numpy()
    except pa.ArrowInvalid:
        position = pc.index(pc.match_substring_regex(words, r"^-?[0-9]{1,9}$"), False).as_py()
        raise complaint(position, f"{words[position].as_py()!r} is not a row number") from None
    if width and (lengths != width).any():
        raise complaint(starts[np.argmax(lengths != width)], f"expected {width} numbers")
    bounds = np.full(len(numbers), shape[1], np.int32)
    bounds[starts] = shape[0]
    if (outside := (numbers < 0) | (numbers >= bounds)).any():
        position = int(outside.argmax())
        raise complaint(
            position,
            f"{numbers[position]} is not between 0 and {bounds[position] - 1}, as the stated count requires",
        )
    return incidence(np.repeat(numbers[starts], lengths - 1), np.delete(numbers, starts), shape)
