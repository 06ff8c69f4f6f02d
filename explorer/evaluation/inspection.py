"""A dataset's statistics and leak audit, as `inspect` reports them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import numpy as np

from explorer.data.audit import Audit
from explorer.data.dataset import ITEM_FIELDS, Dataset
from explorer.data.downloads.photo_urls import photo_urls
from explorer.data.feature_files import read_ready_made
from explorer.data.pair_audit import PairAudit
from explorer.data.pair_split import PairSplit
from explorer.data.photos import open_photo
from explorer.data.sparse import column_counts, sizes
from explorer.data.split import Split
from explorer.errors import some, tally
from explorer.evaluation.metrics import evaluate
from explorer.evaluation.statistics import high_influence_items
from explorer.models.base import Config, Shape
from explorer.models.copurchase import CoPurchase


def inspect(dataset: Dataset, split: Split, audit: Audit, open_photos: bool) -> dict[str, Any]:
    size = sizes(dataset.bundle_items)
    photos, notes = _check_items(dataset, open_photos)
    notes += [*dataset.notes, *filter(None, [split.shortfall])]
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
        "mean_bundle_size": float(size.sum() / max(1, int(np.count_nonzero(size)))),
        "largest_bundle": int(size.max(initial=0)),
        "one_item_bundles": int((size == 1).sum()),
        "items_in_no_bundle": int((column_counts(dataset.bundle_items) == 0).sum()),
        "high_influence_items": asdict(high_influence_items(dataset)),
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
        "recommendation": None,
        "leaks": [asdict(leak) for leak in audit.leaks],
        "notes": notes,
    }


def inspect_pairs(
    report: dict[str, Any], dataset: Dataset, split: PairSplit, audit: PairAudit
) -> dict[str, Any]:
    """The report, with the recommendation task added."""
    figures = {name: value for name, value in vars(audit).items() if name not in ("protocol", "leaks")}
    parts = {name: pairs.nnz for name, pairs in split.parts._asdict().items()}
    return report | {
        "protocol": audit.label if audit.leaks else report["protocol"],
        "recommendation": {
            "protocol": audit.label,
            "split": {"supplied": dataset.supplied_pairs is not None, **parts},
            "audit": figures,
            "no_leaderboard": split.shortfall or audit.unrankable,
        },
        "leaks": [*report["leaks"], *map(asdict, audit.leaks)],
    }


def _check_items(dataset: Dataset, open_photos: bool) -> tuple[int, list[str]]:
    """How many items have a photo that opens, and notes on those whose photo or text is amiss."""
    paths = [dataset.photo(row) for row in range(len(dataset.items))]
    opens = found = np.array([path is not None for path in paths])
    if open_photos:
        with ThreadPoolExecutor() as pool:
            opens = np.array(list(pool.map(lambda path: bool(path and open_photo(path, at_least=16)), paths)))
    named = (dataset.items["image"] != "").to_numpy()
    is_url = dataset.item_ids.isin(photo_urls(dataset).index)
    faults = {
        f"is not a file in {dataset.photo_folder}": named & ~found & ~is_url,
        "is a URL that `download --photos` has not fetched": is_url & ~found,
        "is broken": found & ~opens,
    }
    notes = [
        f"Items whose image {fault}, shown without a photo: {tally(dataset.item_ids[rows])}."
        for fault, rows in faults.items()
        if rows.any()
    ]
    others = dataset.items.columns.difference(ITEM_FIELDS)
    if dataset.layout == "native" and len(others) and not any(dataset.texts):
        notes.append(
            f"No item has a title. If {some(others)} hold titles or photos, "
            "name them under [items] in a dataset.toml."
        )
    return int(opens.sum()), notes


def _copurchase_scores(split: Split) -> dict[str, float] | None:
    """What counting in the histories scores on test, with no model at all."""
    if not (split.history.nnz and len(split.test)):
        return None
    view = split.view
    counter = CoPurchase(Config(), Shape(view.items, {}))
    counter.prepare(view)
    return evaluate(counter, split.test)
