"""The CLHE layout, also RaMen's: POG and Spotify. It brings its own split and features."""

import html
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset, Modality, Partition, Queries
from explorer.data.readers.assemble import item_table
from explorer.data.readers.files import read_json_object
from explorer.data.readers.numbered import checked_counts, numbered_ids, read_lists
from explorer.data.sparse import incidence, sizes, without
from explorer.errors import InputError, some

FEATURE_FILES: dict[Modality, str] = {"image": "content_feature.pt", "text": "description_feature.pt"}
# The keys of item_info.json that can fill each of our fields, best first.
FIELD_KEYS = {
    "title": ["title", "track_name"],
    "category": ["category", "cate", "cate_id", "artist_name"],
    "image": ["image", "pic", "pic_url"],
}


def read_clhe(folder: Path) -> Dataset:
    users, bundles, items = _read_counts(folder / "count.json")
    bundle_items = read_lists(folder / "bi_train.txt", (bundles, items))
    train = np.flatnonzero(sizes(bundle_items))
    if not len(train):
        raise InputError(f"{folder / 'bi_train.txt'} is empty.")
    queries, notes = [], []
    for part in ("valid", "test"):
        seeds, targets = (
            read_lists(folder / f"bi_{part}_{kind}.txt", (bundles, items)) for kind in ("input", "gt")
        )
        whole = (seeds + targets).sign()
        if len(twice := np.flatnonzero(sizes(whole) * sizes(bundle_items))):
            raise InputError(
                f"{folder}: bundle {some(twice)} is in bi_{part}_*.txt and in an earlier part too."
            )
        bundle_items = bundle_items + whole
        if given_away := seeds.nnz + targets.nnz - whole.nnz:
            notes.append(f"Hidden {part} items that are also seeds, not scored: {given_away:,}.")
            targets = without(targets, seeds)
        rows = np.flatnonzero(sizes(seeds) * sizes(targets))
        if unusable := np.count_nonzero(sizes(whole)) - len(rows):
            notes.append(
                f"Bundles of the {part} part with no seed or no hidden item, not scored: {unusable:,}."
            )
        queries.append(Queries(rows, seeds[rows], targets[rows]))
    history = folder / "ui_full.txt"
    return Dataset(
        name=folder.name,
        layout="CLHE",
        source=folder,
        items=_read_items(folder, numbered_ids(items)),
        bundle_ids=numbered_ids(bundles),
        user_ids=numbered_ids(users),
        bundle_items=bundle_items,
        user_items=read_lists(history, (users, items))
        if history.exists()
        else incidence([], [], (users, items)),
        user_bundles=incidence([], [], (users, bundles)),
        photo_folder=folder,
        supplied_split=Partition(train, *queries),
        ready_features={
            kind: folder / name for kind, name in FEATURE_FILES.items() if (folder / name).exists()
        },
        notes=tuple(notes),
    )


def _read_counts(path: Path) -> list[int]:
    counts = read_json_object(path)
    for key in ("#U", "#B", "#I"):
        if not isinstance(counts.get(key), int) or counts[key] < 0:
            raise InputError(f"{path} needs a whole number under {key!r}.")
    return checked_counts(path, [counts["#U"], counts["#B"], counts["#I"]])


def _read_items(folder: Path, ids: pd.Index) -> pd.DataFrame:
    path = folder / "item_info.json"
    info = read_json_object(path) if path.exists() else {}
    if strays := [key for key, fields in info.items() if key not in ids or not isinstance(fields, dict)]:
        raise InputError(f"{path} should map item numbers below {len(ids)} to objects; see {some(strays)}.")
    known = pd.DataFrame(list(info.values()), index=list(info), dtype=object).rename(
        columns={"item_id": "id"}
    )
    for field, keys in FIELD_KEYS.items():
        if key := next((key for key in keys if key in known), None):
            known = known.rename(columns={key: field})
    items = item_table(ids, known)
    items["title"] = items["title"].map(html.unescape)
    # Photos kept as images/<item number>.<ext> take the place of a URL.
    local = pd.Series(
        {photo.stem: f"images/{photo.name}" for photo in sorted(folder.glob("images/*.*"))}, dtype=str
    )
    remote = (items["image"] == "") | items["image"].str.contains("//", regex=False)
    items["image"] = items["image"].mask(remote & ids.isin(local.index), local.reindex(ids))
    return items
