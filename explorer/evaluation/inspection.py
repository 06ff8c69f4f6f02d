"""A dataset's statistics and leak audit, as `inspect` reports them."""

from dataclasses import asdict
from typing import Any

import numpy as np

from explorer.data.audit import Audit
from explorer.data.dataset import Dataset
from explorer.data.feature_files import read_ready_made
from explorer.data.sparse import column_counts, sizes
from explorer.data.split import Split
from explorer.data.view import TrainingView
from explorer.evaluation.metrics import evaluate
from explorer.models.base import Config, Shape
from explorer.models.copurchase import CoPurchase


def inspect(dataset: Dataset, split: Split, audit: Audit) -> dict[str, Any]:
    size = sizes(dataset.bundle_items)
    photos = sum(dataset.photo(row) is not None for row in range(len(dataset.items)))
    notes = list(dataset.notes)
    if unfound := int((dataset.items["image"] != "").sum()) - photos:
        notes.append(
            f"Items whose image is not a file in {dataset.photo_folder}, shown without a photo: {unfound:,}."
        )
    ready_made = {}
    for modality, path in dataset.ready_features.items():
        vectors = read_ready_made(path, dataset.item_ids)
        ready_made[modality] = {"items": int(vectors.any(1).sum()), "width": vectors.shape[1]}
    return {
        "dataset": dataset.name,
        "synthetic": dataset.synthetic,
        "layout": dataset.layout,
        "protocol": audit.label,
        "items": len(dataset.items),
        "bundles": len(dataset.bundle_ids),
        "users": len(dataset.user_ids),
        "bundle_item_pairs": dataset.bundle_items.nnz,
        "user_item_pairs": dataset.user_items.nnz,
        "user_bundle_pairs": dataset.user_bundles.nnz,
        "mean_bundle_size": float(size.sum() / max(1, np.count_nonzero(size))),
        "largest_bundle": int(size.max(initial=0)),
        "one_item_bundles": int((size == 1).sum()),
        "items_in_no_bundle": int((column_counts(dataset.bundle_items) == 0).sum()),
        "items_with_photo": photos,
        "items_with_text": sum(map(bool, dataset.texts)),
        "ready_made_features": ready_made,
        "split": {
            "supplied": dataset.supplied_split is not None,
            "train": split.train.shape[0],
            "valid": len(split.valid),
            "test": len(split.test),
        },
        "audit": {
            "reproduced_share": audit.reproduced_share,
            "twin_share": audit.twin_share,
            "unseen_share": audit.unseen_share,
            "withheld_pairs": audit.withheld_pairs,
            "copurchase": _copurchase_scores(split),
        },
        "leaks": [asdict(leak) for leak in audit.leaks],
        "notes": notes,
    }


def _copurchase_scores(split: Split) -> dict[str, float] | None:
    """What counting in the histories scores on test, with no model at all."""
    if not (split.history.nnz and len(split.test)):
        return None
    view = TrainingView(split.train, split.history, titles=[])
    counter = CoPurchase(Config(), Shape(view.items, {}))
    counter.prepare(view)
    return evaluate(counter, split.test)
