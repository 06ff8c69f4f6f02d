"""Which items and bundles belong to each of a model's learned hyperedges, and what each one holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, cast

import numpy as np
import pandas as pd
import torch
lazy from sklearn.metrics import adjusted_mutual_info_score

from explorer.data.dataset import Dataset, Modality
from explorer.data.sparse import Floats, Rows, one_basket
from explorer.errors import InputError
from explorer.insight.traits import Trait, Traits
from explorer.models.baskets import Baskets
from explorer.models.capabilities import ShowsHyperedges
from explorer.training.run import Run

NO_HOME = -1
COLLAPSED_SHARE = 0.8
NEARLY_EMPTY = 0.1
"""Of an even share of the items."""
DIFFUSE = 0.25
"""Of the way from even memberships to certainty."""

State = Literal["", "empty", "nearly empty", "collapsed", "diffuse"]


@dataclass(frozen=True, eq=False)
class Hyperedge:
    label: str
    """Such as `Image 3`."""
    items: Rows
    """Those that belong to it more than to any other, the surest first."""
    shares: Floats
    """Their memberships."""
    traits: list[Trait]
    state: State

    @property
    def name(self) -> str:
        return " · ".join(trait.name for trait in self.traits)

    @property
    def title(self) -> str:
        return f"{self.label}: {self.name or ('no clear theme' if len(self.items) else 'empty')}"

    @property
    def sharpness(self) -> float:
        """The mean membership of its items."""
        return float(self.shares.mean()) if len(self.items) else np.nan


@dataclass(frozen=True)
class Memberships:
    """Noise-free shares over the hyperedges. NaN where the modality is missing."""

    bundle: Floats
    """[hyperedges]"""
    items: Floats
    """[items, hyperedges]"""


def hyperedge_modalities(run: Run) -> list[Modality]:
    return list(_logits(run)) if issubclass(run.model_type, ShowsHyperedges) else []


def homes(run: Run, modality: Modality) -> Rows:
    """The hyperedge that each item belongs to most; `NO_HOME` for one that lacks the input."""
    logits = _logits(run)[modality]
    return logits.argmax(1).masked_fill(~logits.any(1), NO_HOME).numpy()


@lru_cache(maxsize=16)
def hyperedges(run: Run, dataset: Dataset, modality: Modality) -> list[Hyperedge]:
    logits, home = _logits(run)[modality], homes(run, modality)
    shares, count = logits.softmax(1).numpy(), logits.shape[1]
    # Many memberships round to 1, so items are ordered by their lead over the next hyperedge.
    leading = logits.topk(min(2, count)).values
    order = (leading[:, 0] - leading[:, -1]).argsort(descending=True, stable=True).numpy()
    found = []
    for number in range(count):
        items = order[home[order] == number]
        size = len(items) / max(1, int((home != NO_HOME).sum()))
        state = _state(size, shares[items, number], count)
        label = f"{modality.capitalize()} {number + 1}"
        found.append(Hyperedge(label, items, shares[items, number], traits(dataset).of(items), state))
    return found


def _state(size: float, shares: Floats, count: int) -> State:
    if not size:
        return "empty"
    if size >= COLLAPSED_SHARE and count > 1:
        return "collapsed"
    if size < NEARLY_EMPTY / count:
        return "nearly empty"
    return "diffuse" if shares.mean() < 1 / count + DIFFUSE * (1 - 1 / count) else ""


def memberships(run: Run, modality: Modality, seeds: Sequence[int], items: Sequence[int]) -> Memberships:
    """Of the partial bundle that the seeds make, and of each of the items."""
    of_items = _logits(run)[modality]
    bundle = Baskets.of(one_basket(seeds, len(of_items)))
    of_bundle = cast(ShowsHyperedges, run.model).bundle_hyperedge_logits(bundle)[modality]
    logits = torch.cat([of_bundle, of_items[list(items)]])
    shares = logits.softmax(1).masked_fill(~logits.any(1, keepdim=True), torch.nan).numpy()
    return Memberships(shares[0], shares[1:])


def agreement(image_homes: Rows, text_homes: Rows) -> float | None:
    """Adjusted mutual information: 0 by chance, 1 for the same groups. None if no item has both inputs."""
    both = (image_homes != NO_HOME) & (text_homes != NO_HOME)
    return float(adjusted_mutual_info_score(image_homes[both], text_homes[both])) if both.any() else None


def hyperedge_table(run: Run, dataset: Dataset) -> pd.DataFrame:
    if not (modalities := hyperedge_modalities(run)):
        raise InputError(f"{run.title} has no hyperedges.")
    rows = [
        (one.label, one.name, len(one.items), one.sharpness, one.state, dataset.item_ids[one.items].tolist())
        for modality in modalities
        for one in hyperedges(run, dataset, modality)
    ]
    return pd.DataFrame(rows, columns=["hyperedge", "name", "size", "sharpness", "state", "item_ids"])


traits = lru_cache(maxsize=4)(Traits)


def _logits(run: Run) -> dict[Modality, torch.Tensor]:
    return cast(ShowsHyperedges, run.model).item_hyperedge_logits()
