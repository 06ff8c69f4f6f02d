"""Features and attributes for items that join a catalogue after training."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from statistics import mode

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from explorer.data.dataset import Dataset, Modality
from explorer.data.encoders import DEFAULT_WIDTHS
from explorer.data.features import Features
from explorer.data.sparse import Rows
from explorer.data.words import word_tfidf
from explorer.errors import some, tally

type Encode = Callable[[Dataset, Modality], Tensor | None]
"""[items, width] for a dataset's items, with zeros where one lacks the input. None if all do."""

PROBES, SAME_ENCODER = 8, 0.8
LENDERS, NEW_PER_BLOCK = 5, 64

logger = logging.getLogger(__name__)


def describe_new_items(
    dataset: Dataset, known: int, features: Mapping[Modality, Features], encode: Encode
) -> tuple[dict[Modality, Features], pd.DataFrame]:
    """Features and attributes for all items, given the features of the first `known`.

    What a new item lacks, it borrows from the known items that are most like it.
    """
    encoded = {
        kind: replace(one, vectors=torch.cat([one.vectors, _encode_alike(dataset, known, kind, one, encode)]))
        for kind, one in features.items()
    }
    lenders, new_ids = _most_alike(dataset, known, encoded), dataset.item_ids[known:]
    completed = {}
    for kind, one in encoded.items():
        vectors, lacking = one.vectors.clone(), np.flatnonzero(~one.present[known:])
        for place in lacking:
            vectors[known + place] = normalize(one.vectors[lenders[place]]).sum(0)
        if len(lacking):
            logger.warning(
                "Note: new items that borrow their %s feature from similar ones: %s.",
                kind,
                tally(new_ids[lacking]),
            )
        completed[kind] = replace(one, vectors=vectors)
    if len(unlike := new_ids[[not len(rows) for rows in lenders]]):
        logger.warning(
            "Note: new items that are like no known one, so their ranks say little: %s.", tally(unlike)
        )
    attributes = dataset.attributes.to_numpy(copy=True)
    for place, column in np.argwhere(attributes[known:] == ""):
        attributes[known + place, column] = mode(attributes[lenders[place], column].tolist() or [""])
    table = pd.DataFrame(attributes, dataset.item_ids, dataset.attributes.columns)
    if len(guessed := table.columns[(table[known:] != dataset.attributes[known:]).any()]):
        logger.warning("Note: blanks of new items are guessed from similar items, in %s.", some(guessed, 20))
    return completed, table


def _encode_alike(dataset: Dataset, known: int, kind: Modality, features: Features, encode: Encode) -> Tensor:
    """The new items in the same space as the known ones; zeros where there is no way to that space."""
    items: pd.DataFrame | None = dataset.items
    has_input = (
        dataset.items["image"].to_numpy() if kind == "image" else np.array(dataset.texts, object)
    ) != ""
    if features.is_ready_made and has_input[known:].any():
        usable = np.flatnonzero(has_input[:known] & features.present.numpy())
        items = _as_once_read(dataset, usable[:: 1 + len(usable) // PROBES], kind, features, encode)
    vectors = None if items is None else encode(replace(dataset, items=items[known:]), kind)
    return torch.zeros(len(dataset.items) - known, features.vectors.shape[1]) if vectors is None else vectors


def _as_once_read(
    dataset: Dataset, probes: Rows, kind: Modality, features: Features, encode: Encode
) -> pd.DataFrame | None:
    """The items, cut so that the default encoder reproduces the ready-made features; None if it cannot."""
    items, centre = dataset.items, normalize(features.vectors).mean(0)
    readings = [items] if kind == "image" else [items, items.assign(category="", description="")]
    if len(probes) and len(centre) == DEFAULT_WIDTHS[kind]:
        for read in readings:
            again = encode(replace(dataset, items=read.iloc[probes]), kind)
            if (
                again is not None
                and cosine_similarity(again - centre, features.centred[probes]).median() > SAME_ENCODER
            ):
                return read
    logger.warning(
        "Note: the default %s encoder does not reproduce this dataset's ready-made features, so it cannot "
        "encode new items. To have them encoded, name an encoder in dataset.toml and train again.",
        kind,
    )
    return None


def _most_alike(dataset: Dataset, known: int, features: Mapping[Modality, Features]) -> list[list[int]]:
    """For each new item, the nearest known ones by its words and by the features that it has."""
    words, found = word_tfidf(dataset.texts), []
    theirs = words[:known].T.tocsr()
    for rows in torch.arange(known, len(dataset.items)).split(NEW_PER_BLOCK):
        likeness = torch.from_numpy((words[rows.numpy()] @ theirs).toarray())
        for one in features.values():
            likeness += one.centred[rows] @ one.centred[:known].T
        found += [
            places[values > 0].tolist()
            for values, places in zip(*likeness.topk(min(LENDERS, known)), strict=True)
        ]
    return found
