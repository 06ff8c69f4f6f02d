"""Feature vectors on disk: safetensors with their ids, and the CLHE layout's .pt tensors."""

import json
import pickle
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from explorer.errors import InputError, some
from explorer.places import replacing


def write_vectors(path: Path, ids: Sequence[str], vectors: Tensor) -> None:
    with replacing(path) as draft:
        draft.write_bytes(save({"features": vectors.half()}, {"item_ids": json.dumps(list(ids))}))


def read_vectors(path: Path) -> tuple[pd.Index, Tensor]:
    try:
        with safe_open(path, "pt") as stored:
            ids = pd.Index([str(one) for one in json.loads(stored.metadata()["item_ids"])], dtype=str)
            vectors = stored.get_tensor("features")
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} should be a safetensors file with a tensor 'features' and, in its metadata, "
            f"a JSON list 'item_ids' ({error})."
        ) from error
    if ids.has_duplicates:
        raise InputError(f"{path} lists item {some(ids[ids.duplicated()])} twice.")
    return ids, _checked(path, vectors, len(ids))


def read_ready_made(path: Path, item_ids: pd.Index) -> Tensor:
    """[items, width] in the catalogue's order, with zeros for items that the file lacks."""
    if path.suffix == ".pt":
        try:
            vectors = torch.load(path, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError) as error:
            raise InputError(f"{path} is damaged, or holds more than a plain tensor.") from error
        return _checked(path, vectors, len(item_ids))
    ids, vectors = read_vectors(path)
    if not ids.isin(item_ids).any():
        raise InputError(
            f"{path} has features for {some(ids, 3)}, but none for items like {some(item_ids[:3])}."
        )
    return in_order(ids, vectors, item_ids)


def in_order(ids: pd.Index, vectors: Tensor, wanted: pd.Index) -> Tensor:
    """The vector of each wanted id, or zeros."""
    return torch.cat([vectors, torch.zeros_like(vectors[:1])])[torch.tensor(ids.get_indexer(wanted))]


def _checked(path: Path, vectors: object, rows: int) -> Tensor:
    if not isinstance(vectors, Tensor) or vectors.squeeze(1 if vectors.ndim == 3 else ()).ndim != 2:
        raise InputError(f"{path} should hold a tensor of shape [items, width].")
    if len(vectors) != rows:
        raise InputError(f"{path} has {len(vectors):,} rows of features for {rows:,} items.")
    vectors = vectors.detach().flatten(1).float()
    if not (finite := vectors.sum(1).isfinite()).all():
        raise InputError(f"{path} has NaN or infinite values, first in row {int(finite.int().argmin())}.")
    return vectors
