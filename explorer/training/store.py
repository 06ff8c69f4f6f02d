"""The run store. A run is a folder of JSON and safetensors that appears whole or not at all."""

import hashlib
import json
import logging
import os
import re
import uuid
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save

from explorer.data.dataset import Dataset, Task
from explorer.errors import InputError
from explorer.evaluation.ranking import TopK
from explorer.models import MODELS, configure, model_type
from explorer.models.base import Model, Shape
from explorer.places import replacing
from explorer.training.record import FORMAT_VERSION, PREDICTIONS, Record
from explorer.training.seeding import repeatable

RECORD, WEIGHTS, CATALOGUE = "run.json", "weights.safetensors", "catalogue.safetensors"
LISTS = "lists.safetensors"
ID_FILES = {"completion": ["items.json"], "recommendation": ["items.json", "users.json", "bundles.json"]}

logger = logging.getLogger(__name__)


class RunStore:
    """The runs of one task on one version of a dataset under one split."""

    def __init__(self, home: Path, task: Task, data_fingerprint: str, split_fingerprint: str) -> None:
        self.task = task
        self.folder = home / f"{data_fingerprint[:12]}-{split_fingerprint[:12]}"
        self._reported: set[Path] = set()

    def records(self) -> dict[Path, Record]:
        """Every whole run, by folder. A damaged one is named once and skipped."""
        found = {}
        for folder in sorted(self.folder.glob("[!.]*/")):
            try:
                found[folder] = _read_record(folder, self.task, _stamp(folder))
            except InputError as error:
                if folder not in self._reported:
                    logger.warning("%s It is skipped.", error)
                    self._reported.add(folder)
        return found

    def save(self, record: Record, model: Model[Any] | None, lists: TopK | None, dataset: Dataset) -> None:
        """With its `lists` for the test part. If another process has stored one of that name, it stays."""
        tensors = {
            WEIGHTS: model.state_dict() if model else {},
            CATALOGUE: model.catalogue if model else {},
            LISTS: {part: torch.from_numpy(array) for part, array in vars(lists).items()} if lists else {},
        }
        readable = re.sub(r"[^A-Za-z0-9=]+", "-", record.name)[:60].strip("-") or "run"
        folder = self.folder / f"{readable}-{hashlib.sha256(record.name.encode()).hexdigest()[:8]}"
        indexes = dataset.item_ids, dataset.user_ids, dataset.bundle_ids
        try:
            with replacing(folder) as draft:
                draft.mkdir()
                for file, named in tensors.items():
                    _write(draft / file, save({name: one.contiguous() for name, one in named.items()}))
                for name, ids in zip(ID_FILES[self.task], indexes, strict=False):
                    _write(draft / name, json.dumps(ids.tolist()).encode())
                _write(draft / RECORD, record.model_dump_json(indent=1).encode())
                if folder.exists() and folder not in self.records():
                    folder.rename(self.folder / f".unreadable-{uuid.uuid4().hex}")
        except OSError:
            if folder not in self.records():
                raise


def load_model(folder: Path, record: Record) -> Model[Any]:
    """The run's model, on the CPU and ready to score. It needs nothing but the folder."""
    kind = model_type(record.model)
    try:
        items, *others = (len(json.loads((folder / name).read_bytes())) for name in ID_FILES[kind.task])
        with repeatable(record.seed, torch.device("cpu")):  # building a model draws its initial weights
            model = kind(configure(record.model, record.config), Shape(items, record.feature_widths, *others))
        model.load_state_dict(load((folder / WEIGHTS).read_bytes()))
        model.catalogue = load((folder / CATALOGUE).read_bytes())
    except (OSError, ValueError, RuntimeError, TypeError, SafetensorError) as error:
        raise InputError(
            f"The run in {folder} is damaged ({str(error).splitlines()[0]}). Delete it."
        ) from error
    model.facts = record.facts
    return model.eval()


def load_lists(folder: Path) -> TopK:
    return TopK(**{name: tensor.numpy() for name, tensor in load((folder / LISTS).read_bytes()).items()})


def _stamp(folder: Path) -> tuple[tuple[int, int], ...]:
    """Changes with the folder's files. Every click lists the store, and should not read it all again."""
    try:
        return tuple((one.st_size, one.st_mtime_ns) for one in map(Path.lstat, folder.iterdir()))
    except OSError:
        return ()


@lru_cache(maxsize=4096)
def _read_record(folder: Path, task: Task, stamp: object) -> Record:
    try:
        if links := [one.name for one in folder.iterdir() if one.is_symlink()]:
            raise ValueError(f"{links[0]} is a link, which could lead anywhere")
        content = json.loads((folder / RECORD).read_bytes())
        if content["format_version"] <= FORMAT_VERSION and content["model"] in (*MODELS, PREDICTIONS):
            for name in (WEIGHTS, CATALOGUE, LISTS):
                safe_open(folder / name, "pt")  # checks the header against the file's length
            for name in ID_FILES[task]:
                if not (folder / name).read_bytes().endswith(b"]"):
                    raise ValueError(f"{name} is cut short")
            return Record.model_validate(content)
    except (OSError, ValueError, LookupError, TypeError, SafetensorError) as error:
        raise InputError(f"The run in {folder} is damaged ({str(error).splitlines()[0]}).") from error
    raise InputError(f"The run in {folder} needs a newer Bundle Explorer.")


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
