"""Item features: ready-made where the dataset has them, else extracted once and cached."""

import hashlib
import json
import uuid
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import normalize

from explorer.data.dataset import MODALITIES, Dataset, Modality
from explorer.data.encoders import DEFAULT_ENCODERS, HAS_BFLOAT16, load_encoder
from explorer.data.feature_files import in_order, read_ready_made, read_vectors, write_vectors
from explorer.errors import InputError
from explorer.progress import Progress

BATCH_SIZES: dict[Modality, int] = {"image": 32, "text": 128}
MANY_PHOTOS = 500
"""More would keep a newcomer waiting for minutes."""
WHITENED_AXES = 160
WORTH_HALVING = 1_000_000


@dataclass(frozen=True)
class Features:
    vectors: Tensor
    """[items, width], with zeros for an item that has no such input."""
    source: str
    encoded: int = 0
    """Inputs that had to go through the encoder this time."""
    is_ready_made: bool = False

    @cached_property
    def present(self) -> Tensor:
        return self.vectors.norm(torch.inf, dim=1) > 0

    @cached_property
    def centred(self) -> Tensor:
        """Unit vectors about the catalogue's mean. Raw, an encoder's vectors all point much the same way."""
        vectors, present = normalize(self.vectors), self.present[:, None]
        vectors -= vectors.sum(0) / present.sum().clamp(min=1)
        return normalize(vectors, eps=1e-4, out=vectors).mul_(present)

    @cached_property
    def halved(self) -> Tensor | None:
        """`centred` in bfloat16, where this processor multiplies that faster."""
        return self.centred.bfloat16() if HAS_BFLOAT16 and self.vectors.numel() > WORTH_HALVING else None

    @cached_property
    def whitened(self) -> tuple[Tensor, Tensor]:
        """Unit vectors along the main axes, each axis divided by its spread; and those spreads.

        Without it, a few broad kinds fill the cosine, and the details that tell items apart do not count.
        """
        variances, axes = (
            part[..., -WHITENED_AXES:] for part in torch.linalg.eigh(self.centred.T @ self.centred)
        )
        spreads = (variances / variances.mean().clamp(min=1e-9) + 0.3).sqrt()
        return normalize(self.centred @ axes / spreads), spreads


class FeatureStore:
    """A dataset's features. The cache is keyed by content, so only new and changed items are encoded."""

    def __init__(self, dataset: Dataset, workspace: Path) -> None:
        self._dataset = dataset
        self._folder = workspace / "features"

    @cached_property
    def modalities(self) -> list[Modality]:
        """Those that the dataset has features or inputs for."""
        return [kind for kind in MODALITIES if kind in self._dataset.ready_features or any(self._keys(kind))]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that a model could read about the items."""
        dataset = self._dataset
        if dataset.version:
            return dataset.version.fingerprint
        content = [
            _file_digest(dataset.ready_features[kind]) if self.is_ready_made(kind) else self._keys(kind)
            for kind in MODALITIES
        ]
        described = [dataset.item_ids.tolist(), dataset.texts, dataset.attributes.to_dict("list")]
        return _digest(json.dumps([*described, dataset.encoders, content]))

    def is_ready_made(self, modality: Modality) -> bool:
        return modality in self._dataset.ready_features and modality not in self._dataset.encoders

    @property
    def photos_would_take_long(self) -> bool:
        is_first_time = not self.is_ready_made("image") and not any(self._folder.glob("image-*/*"))
        return is_first_time and sum(map(bool, self._photos)) > MANY_PHOTOS

    def get(
        self, modality: Modality, encoder: str | None, device: torch.device, progress: Progress
    ) -> Features:
        """The features from `encoder`, else the dataset's own, else from the default encoder."""
        if encoder is None and self.is_ready_made(modality):
            path = self._dataset.ready_features[modality]
            vectors = read_ready_made(path, self._dataset.item_ids)
            return Features(vectors, f"ready-made {path.name}", is_ready_made=True)
        encoder = encoder or self._dataset.encoders.get(modality, DEFAULT_ENCODERS[modality])
        keys = self._keys(modality)
        if not any(keys):
            raise InputError(f"{self._dataset.name} has no {modality} for the encoder {encoder!r} to read.")
        folder = self._folder / f"{modality}-{_encoder_key(encoder)}"
        shards = _read_shards(folder)
        cached = {key for ids, _ in shards for key in ids}
        inputs = self._photos if modality == "image" else self._dataset.texts
        missing = {key: one for key, one in zip(keys, inputs, strict=True) if key and key not in cached}
        if missing:
            # Texts of like length need little padding.
            queue = sorted(missing, key=lambda key: len(missing[key]))
            with progress(f"Encoding {modality} with {encoder}", len(queue)) as bar:
                encode = load_encoder(modality, encoder, device)
                for start in range(0, len(queue), BATCH_SIZES[modality]):
                    batch = queue[start : start + BATCH_SIZES[modality]]
                    # A file per batch: an interruption loses one batch, and two processes never collide.
                    path = folder / f"{uuid.uuid4().hex}.safetensors"
                    write_vectors(path, batch, encode([missing[key] for key in batch]))
                    shards.append(read_vectors(path))
                    bar.update(len(batch))
        ids = pd.Index([key for ids, _ in shards for key in ids])
        first = ~ids.duplicated()
        vectors = torch.cat([vectors for _, vectors in shards])[torch.tensor(first)]
        return Features(in_order(ids[first], vectors, pd.Index(keys)), encoder, len(missing))

    def _keys(self, modality: Modality) -> list[str]:
        """A digest of each item's input; empty where it has none."""
        return (
            self._photo_keys
            if modality == "image"
            else [text and _digest(text) for text in self._dataset.texts]
        )

    @cached_property
    def _photos(self) -> list[str]:
        return [str(self._dataset.photo(row) or "") for row in range(len(self._dataset.items))]

    @cached_property
    def _photo_keys(self) -> list[str]:
        return [path and _file_digest(Path(path)) for path in self._photos]


def _read_shards(folder: Path) -> list[tuple[pd.Index, Tensor]]:
    shards = []
    for path in sorted(folder.glob("*.safetensors")):
        try:
            shards.append(read_vectors(path))
        except InputError:  # only a cache: its items are encoded again
            path.unlink(missing_ok=True)
    return shards


def _encoder_key(encoder: str) -> str:
    """A hub model is known by its name, a folder by its files, which may be trained further."""
    folder = Path(encoder)
    if not folder.is_dir():
        return _digest(encoder)
    return _digest("".join(_file_digest(path) for path in sorted(folder.iterdir()) if path.is_file()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
