"""Which items and bundles belong to each of a model's learned hyperedges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import torch

from explorer.data.dataset import Dataset, Modality
from explorer.data.sparse import Floats, one_basket
from explorer.models.baskets import Baskets
from explorer.models.capabilities import ShowsHyperedges
from explorer.training.run import Run


@dataclass(frozen=True)
class Hyperedge:
    name: str
    size: int
    """Items that belong to it more than to any other."""
    strongest: list[tuple[int, float]]
    """Some of those items with their memberships, the surest first."""
    categories: list[tuple[str, float]]
    """Its commonest categories, each with its share of the hyperedge."""


@dataclass(frozen=True)
class Memberships:
    """Noise-free shares over the hyperedges. NaN where the modality is missing."""

    names: list[str]
    bundle: Floats
    """[hyperedges]"""
    items: Floats
    """[items, hyperedges]"""


def hyperedge_modalities(run: Run) -> list[Modality]:
    if not issubclass(run.model_type, ShowsHyperedges):
        return []
    return list(cast(ShowsHyperedges, run.model).item_hyperedge_logits())


def hyperedges(run: Run, dataset: Dataset, modality: Modality, count: int) -> list[Hyperedge]:
    assert isinstance(run.model, ShowsHyperedges)
    logits = run.model.item_hyperedge_logits()[modality]
    shares = logits.softmax(1)
    homes = logits.argmax(1).masked_fill(~logits.any(1), -1)
    # Many memberships round to 1, so items are ordered by their lead over the next hyperedge.
    leading = logits.topk(min(2, logits.shape[1])).values
    lead = leading[:, 0] - leading[:, -1]
    found = []
    for number in range(logits.shape[1]):
        rows = (homes == number).nonzero()[:, 0]
        surest = rows[lead[rows].argsort(descending=True, stable=True)[:count]].tolist()
        categories = (
            dataset.items["category"]
            .iloc[rows.numpy()]
            .value_counts(normalize=True)
            .drop("", errors="ignore")
        )
        found.append(
            Hyperedge(
                _name(modality, number),
                len(rows),
                [(row, float(shares[row, number])) for row in surest],
                [(str(name), share) for name, share in categories.head(3).items()],
            )
        )
    return found


def memberships(run: Run, modality: Modality, seeds: Sequence[int], items: Sequence[int]) -> Memberships:
    """Of the partial bundle that the seeds make, and of each of the items."""
    assert isinstance(run.model, ShowsHyperedges)
    of_items = run.model.item_hyperedge_logits()[modality]
    of_bundle = run.model.bundle_hyperedge_logits(Baskets.of(one_basket(np.array(seeds), len(of_items))))[
        modality
    ]
    logits = torch.cat([of_bundle, of_items[list(items)]])
    shares = logits.softmax(1).masked_fill(~logits.any(1, keepdim=True), torch.nan).numpy()
    return Memberships([_name(modality, number) for number in range(logits.shape[1])], shares[0], shares[1:])


def _name(modality: Modality, number: int) -> str:
    return f"{modality.capitalize()} {number + 1}"
