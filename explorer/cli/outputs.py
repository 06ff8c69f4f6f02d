"""What a command gives back, and where it may write."""

from pathlib import Path
from typing import TypeAlias

import pandas as pd

from explorer.errors import InputError
from explorer.study import Study

Result: TypeAlias = tuple[object, str]
"""For --json, and for reading."""

NO_RUNS = (
    "No runs of this data and split in {workspace}. Train some with `bundle-explorer train DATA`.\n"
    "Runs from before a change to the data, or from another protocol or split seed, are kept but not listed."
)


def records(table: pd.DataFrame) -> object:
    """JSON has no NaN: what is unknown becomes null."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def spare_the_dataset(study: Study, output: Path, unless_it_starts: str = "") -> None:
    """An output may replace an earlier output, but no file of the dataset."""
    if output.is_file() and output.resolve().is_relative_to(study.dataset.source):
        with output.open("rb") as file:
            if not (unless_it_starts and file.readline().startswith(unless_it_starts.encode())):
                raise InputError(f"{output} belongs to the dataset, and is not replaced. Name another place.")
