"""What a command gives back, and where it may write."""

from pathlib import Path

import pandas as pd

from explorer.errors import InputError
from explorer.study import Study

NO_RUNS = (
    "No runs of this data and split in {workspace}. Train some with `bundle-explorer train DATA`.\n"
    "`runs` lists stale ones. Those of another protocol or split seed are listed under that option."
)


def records(table: pd.DataFrame) -> object:
    """JSON has no NaN: what is unknown becomes null."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def spare_the_dataset(study: Study, output: Path, unless_it_starts: str = "") -> None:
    """An output may replace an earlier output, but no file of the dataset."""
    if output.resolve() in study.dataset.files and output.exists():
        unless_it_starts = ""
    if output.is_file() and any(
        map(output.resolve().is_relative_to, (study.dataset.source, *study.dataset.files))
    ):
        with output.open("rb") as file:
            if not (unless_it_starts and file.readline().startswith(unless_it_starts.encode())):
                raise InputError(f"{output} belongs to the dataset, and is not replaced. Name another place.")
