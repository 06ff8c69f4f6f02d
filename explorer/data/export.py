"""A split for training a model elsewhere: as tables of the user's ids, or in the CLHE or CrossCBR layout."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from explorer.data.dataset import Dataset, Modality
from explorer.data.features import Features
from explorer.data.pair_split import PairSplit
from explorer.data.readers.clhe import FEATURE_FILES
from explorer.data.sparse import Matrix, Rows, entries, members
from explorer.data.split import Split
from explorer.errors import InputError
from explorer.places import replacing
from explorer.tables import csv_text, write_text


def training_tables(dataset: Dataset, split: Split | PairSplit) -> dict[str, pd.DataFrame]:
    """All that a model may learn from, under the names of our own layout's files."""
    view = split.view
    bundle_ids = dataset.bundle_ids[split.train_rows] if isinstance(split, Split) else dataset.bundle_ids
    ids = {"item_id": dataset.item_ids, "bundle_id": bundle_ids, "user_id": dataset.user_ids}

    def pairs(matrix: Matrix, *names: str) -> pd.DataFrame:
        return pd.DataFrame(
            {name: ids[name][rows] for name, rows in zip(names, entries(matrix), strict=True)}
        )

    return {
        "items": dataset.items.reset_index(),
        "bundles": pairs(view.bundles, "bundle_id", "item_id"),
        "user_items": pairs(view.history, "user_id", "item_id"),
        "user_bundles": pairs(view.user_bundles, "user_id", "bundle_id"),
    }


def write_split(
    folder: Path,
    dataset: Dataset,
    split: Split | PairSplit,
    features: Callable[[], Mapping[Modality, Features]],
) -> None:
    """`features` may take long, and is called only once the folder is known to be free."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Name a new one.")
    with replacing(folder) as draft:
        draft.mkdir()
        _write_id_maps(draft, dataset)
        if isinstance(split, Split):
            _write_clhe(draft, dataset, split, features())
        else:
            _write_crosscbr(draft, folder.name, split)


def _write_id_maps(folder: Path, dataset: Dataset) -> None:
    for noun, ids in (("item", dataset.item_ids), ("bundle", dataset.bundle_ids), ("user", dataset.user_ids)):
        table = pd.DataFrame({"number": np.arange(len(ids)), f"{noun}_id": ids})
        write_text(csv_text(table), folder / f"{noun}_ids.csv")


def _write_clhe(folder: Path, dataset: Dataset, split: Split, features: Mapping[Modality, Features]) -> None:
    users, (bundles, items) = len(dataset.user_ids), dataset.bundle_items.shape
    write_text(json.dumps({"#U": users, "#B": bundles, "#I": items}), folder / "count.json")
    _write_lists(folder / "bi_train.txt", split.train_rows, split.train)
    _write_lists(folder / "ui_full.txt", np.arange(users), split.history)
    for part, queries in (("valid", split.valid), ("test", split.test)):
        _write_lists(folder / f"bi_{part}_input.txt", queries.owners, queries.seeds)
        _write_lists(folder / f"bi_{part}_gt.txt", queries.owners, queries.targets)
    info = dataset.items.drop(columns="image").assign(id=dataset.item_ids).reset_index(drop=True)
    write_text(info.to_json(orient="index"), folder / "item_info.json")
    for modality, one in features.items():
        torch.save(one.vectors.clone(), folder / FEATURE_FILES[modality])


def _write_crosscbr(folder: Path, name: str, split: PairSplit) -> None:
    """CrossCBR's code looks for a size file that is named after the folder."""
    counts = split.history.shape[0], *split.bundle_items.shape
    write_text("\t".join(map(str, counts)) + "\n", folder / f"{name}_data_size.txt")
    files = ("bundle_item", "user_item", "user_bundle_train", "user_bundle_tune", "user_bundle_test")
    for file, matrix in zip(files, (split.bundle_items, split.history, *split.parts), strict=True):
        pairs = pd.DataFrame(np.column_stack(entries(matrix)))
        pairs.to_csv(folder / f"{file}.txt", sep="\t", header=False, index=False, lineterminator="\n")


def _write_lists(path: Path, owners: Rows, matrix: Matrix) -> None:
    lists = ([owner, *members(matrix, row).tolist()] for row, owner in enumerate(owners.tolist()))
    write_text("".join(", ".join(map(str, line)) + "\n" for line in lists if len(line) > 1), path)
