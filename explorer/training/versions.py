"""The data as it was when runs were trained on it, so that they still answer once it has changed.

A version keeps the tables, but neither photos nor features: a stored run scores without them.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from safetensors import SafetensorError
from safetensors.numpy import load, save
from scipy.sparse import csr_array

from explorer.data.dataset import Dataset, EarlierVersion, PairParts, Partition, Queries, Task
from explorer.data.sparse import Matrix, digest
from explorer.errors import InputError, some
from explorer.places import replacing
from explorer.tables import write_text
from explorer.training.record import Record
from explorer.training.store import RunStore
from explorer.training.track import AnyTrack

FORMAT_VERSION = 1
ABOUT, ITEMS, MATRICES = "version.json", "items.parquet", "matrices.safetensors"


@dataclass(frozen=True)
class StaleRun:
    version: str
    task: Task
    folder: Path
    record: Record

    def answers_to(self, name: str) -> bool:
        return name in (self.record.name, f"{self.record.name}-refit")


class Versions:
    """Of the dataset at one path."""

    def __init__(self, workspace: Path, data: Path) -> None:
        home = data.parent if data.name == "dataset.toml" else data
        self._workspace = workspace
        self._folder = workspace / "versions" / hashlib.sha256(bytes(home)).hexdigest()[:16]

    def keep(self, track: AnyTrack, fingerprint: str) -> None:
        """Note that the track's runs belong to its data as it is now."""
        dataset, matrices = track.dataset, _matrices(track.dataset)
        about = {
            "format_version": FORMAT_VERSION,
            "fingerprint": fingerprint,
            "name": dataset.name,
            "synthetic": dataset.synthetic,
            "bundle_ids": dataset.bundle_ids.tolist(),
            "user_ids": dataset.user_ids.tolist(),
        }
        text, photos = json.dumps(about), "\n".join(dataset.items["image"].tolist())
        folder = (
            self._folder
            / hashlib.sha256((text + photos + digest(matrices.values())).encode()).hexdigest()[:8]
        )
        if not folder.exists():
            try:
                with replacing(folder) as draft:
                    write_text(text, draft / ABOUT)
                    dataset.items.to_parquet(draft / ITEMS)
                    (draft / MATRICES).write_bytes(save(_arrays(dataset, matrices)))
            except OSError:
                if not folder.exists():  # else another process was first
                    raise
        split = f"{track.task}-{track.split.protocol}-{track.split_seed}"
        write_text(json.dumps({"store": track.store.folder.name}), folder / f"{split}.json")

    def stale_runs(self, track: AnyTrack) -> list[StaleRun]:
        """Those of the track's protocol and split seed, the newest first."""
        found: dict[Path, StaleRun] = {}
        for note in sorted(
            self._folder.glob(f"[!.]*/{track.task}-{track.split.protocol}-{track.split_seed}.json")
        ):
            with suppress(OSError, ValueError, LookupError, TypeError):
                store = RunStore(
                    self._workspace / "runs", track.task, *json.loads(note.read_bytes())["store"].split("-")
                )
                if (
                    store.folder != track.store.folder
                    and store.folder.resolve().parent == store.folder.parent.resolve()
                ):
                    found |= {
                        one[0]: StaleRun(note.parent.name, track.task, *one)
                        for one in store.records().items()
                    }
        return sorted(found.values(), key=lambda run: run.record.created, reverse=True)

    def open(self, name: str, now: Dataset) -> Dataset:
        """Its photos are those of the dataset `now`."""
        known = sorted(path.name for path in self._folder.glob("[!.]*/"))
        if name not in known:
            raise InputError(
                f"{now.name} has no version {name!r} here. Its versions: {some(known, 20) or 'none'}."
            )
        folder = self._folder / name
        try:
            about = json.loads((folder / ABOUT).read_bytes())
            if about["format_version"] <= FORMAT_VERSION:
                return _dataset(
                    name, about, pd.read_parquet(folder / ITEMS), load((folder / MATRICES).read_bytes()), now
                )
        except (OSError, ValueError, LookupError, TypeError, SafetensorError, pa.ArrowException) as error:
            raise InputError(f"The version in {folder} is damaged ({str(error).splitlines()[0]}).") from error
        raise InputError(f"The version in {folder} needs a newer Bundle Explorer.")


def _matrices(dataset: Dataset) -> dict[str, Matrix]:
    names = ("bundle_items", "user_items", "user_bundles", "group_bundles")
    matrices = {name: one for name in names if (one := getattr(dataset, name)) is not None}
    if pairs := dataset.supplied_pairs:
        matrices |= {f"pairs.{part}": one for part, one in pairs._asdict().items()}
    if split := dataset.supplied_split:
        for part, queries in (("valid", split.valid), ("test", split.test)):
            matrices |= {f"{part}.seeds": queries.seeds, f"{part}.targets": queries.targets}
    return matrices


def _arrays(dataset: Dataset, matrices: dict[str, Matrix]) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for name, one in matrices.items():
        arrays |= {
            f"{name}.columns": one.indices,
            f"{name}.offsets": one.indptr,
            f"{name}.shape": np.array(one.shape),
        }
    if split := dataset.supplied_split:
        arrays |= {
            "train.rows": split.train,
            "valid.rows": split.valid.owners,
            "test.rows": split.test.owners,
        }
    return {name: np.ascontiguousarray(one) for name, one in arrays.items()}


def _dataset(
    name: str, about: dict[str, Any], items: pd.DataFrame, arrays: dict[str, Any], now: Dataset
) -> Dataset:
    def matrix(name: str) -> Matrix:
        columns, offsets, shape = (arrays[f"{name}.{part}"] for part in ("columns", "offsets", "shape"))
        found = csr_array(
            (np.ones(len(columns), np.float32), columns, offsets), shape=(int(shape[0]), int(shape[1]))
        )
        found.check_format()
        return found

    def queries(part: str) -> Queries:
        return Queries(arrays[f"{part}.rows"], matrix(f"{part}.seeds"), matrix(f"{part}.targets"))

    bundle_ids = pd.Index(about["bundle_ids"], dtype=str)
    withdrawn: dict[Task, Any] = {
        "completion": np.flatnonzero(~items.index.isin(now.item_ids)),
        "recommendation": np.flatnonzero(~bundle_ids.isin(now.bundle_ids)),
    }
    has_split, has_pairs = "train.rows" in arrays, "pairs.train.shape" in arrays
    return replace(
        now,
        name=about["name"],
        synthetic=about["synthetic"],
        items=items,
        bundle_ids=bundle_ids,
        user_ids=pd.Index(about["user_ids"], dtype=str),
        bundle_items=matrix("bundle_items"),
        user_items=matrix("user_items"),
        user_bundles=matrix("user_bundles"),
        group_bundles=matrix("group_bundles") if "group_bundles.shape" in arrays else None,
        supplied_split=Partition(arrays["train.rows"], queries("valid"), queries("test"))
        if has_split
        else None,
        supplied_pairs=PairParts(*(matrix(f"pairs.{part}") for part in PairParts._fields))
        if has_pairs
        else None,
        ready_features={},
        notes=(),
        version=EarlierVersion(name, about["fingerprint"], withdrawn),
    )
