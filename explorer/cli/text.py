"""Results as text for the terminal, and as CSV."""

import re
import textwrap
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import InputError
from explorer.places import replacing

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
FORMULA = r"^(?!-\d+$)(?=[=+\-@\t\r])"
WIDEST_CELL = 70


def table_text(table: pd.DataFrame) -> str:
    """Text to the left, numbers to the right."""
    columns = []
    for name, values in table.items():
        cells = [str(name), *(_cell(value, str(name)) for value in values.tolist())]
        pad = str.rjust if pd.api.types.is_numeric_dtype(values) else str.ljust
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(value: object, column: str) -> str:
    if isinstance(value, float):
        return f"{value:.1f}" if column == "seconds" else f"{value:.4f}"
    text = CONTROL_CHARACTERS.sub(" ", str(value))
    return text[: WIDEST_CELL - 1] + "…" if column == "title" and len(text) > WIDEST_CELL else text


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """An id that a spreadsheet would run as a formula gets a leading apostrophe."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    text = table.select_dtypes(exclude="number")
    guarded = table.assign(
        **{str(name): cells.str.replace(FORMULA, "'", regex=True) for name, cells in text.items()}
    )
    with replacing(path) as draft:
        guarded.to_csv(draft, index=False, lineterminator="\n")


def inspection_text(report: dict[str, Any]) -> str:
    split, audit = report["split"], report["audit"]
    features = [
        f"{modality} for {one['items']:,} items ({one['width']} wide)"
        for modality, one in report["ready_made_features"].items()
    ]
    statistics = {
        "Layout": report["layout"],
        "Items": "{items:,}: {items_with_photo:,} with a photo, {items_with_text:,} with text, "
        "{items_in_no_bundle:,} in no bundle".format(**report),
        "Bundles": "{bundles:,}: {mean_bundle_size:.1f} items on average, {largest_bundle:,} at most, "
        "{one_item_bundles:,} with one item".format(**report),
        "Users": "{users:,}: {user_item_pairs:,} user-item and "
        "{user_bundle_pairs:,} user-bundle pairs".format(**report),
        "Features": "ready-made " + ", ".join(features) if features else "none ready-made",
        "Split": "{train:,} training, {valid:,} validation and {test:,} test bundles".format(**split)
        + (", as supplied" if split["supplied"] else ""),
    }
    counted = audit["copurchase"]
    figures = {
        "Held-out bundles that a user's history reproduces": f"{audit['reproduced_share']:.1%}",
        "Test bundles with a twin in training": f"{audit['twin_share']:.1%}",
        "Hidden test items that are in no training bundle": f"{audit['unseen_share']:.1%}",
        "User-item pairs withheld because they restate answers": f"{audit['withheld_pairs']:,}",
        "Test Recall@20 of plain co-purchase counting": f"{counted['recall@20']:.3f}" if counted else "n/a",
    }
    verdicts = [f"LEAK: {leak['message']}" for leak in report["leaks"]] or ["No leaks found."] * bool(
        split["test"]
    )
    verdicts += [f"Note: {note}" for note in report["notes"]]
    return "\n".join(
        [
            *(f"{name:<10}{value}" for name, value in statistics.items()),
            "\nLeak audit",
            *(f"  {name:<55}{value:>7}" for name, value in figures.items()),
            "",
            *(
                textwrap.fill(
                    line, 100, break_long_words=False, break_on_hyphens=False, subsequent_indent="      "
                )
                for line in verdicts
            ),
        ]
    )
