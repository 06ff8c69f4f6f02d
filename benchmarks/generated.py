"""Generated data in the shape of the papers' datasets. It is for timing: accuracy on it means nothing."""

import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from explorer.data.dataset import MODALITIES, Dataset
from explorer.data.export import write_split
from explorer.data.feature_files import write_vectors
from explorer.data.features import Features
from explorer.data.pair_split import split_pairs
from explorer.data.readers.assemble import item_table
from explorer.data.readers.numbered import numbered_ids
from explorer.data.sparse import Matrix, Rows, entries, incidence
from explorer.data.split import split_bundles
from explorer.places import SAMPLE, replacing

THEMES, OFF_THEME = 50, 0.3
WORDS, WORDS_PER_TITLE, CATEGORIES = 5000, 5, 30


@dataclass(frozen=True)
class Shape:
    items: int
    bundles: int
    bundle_items: int
    users: int = 0
    user_items: int = 0
    user_bundles: int = 0
    widths: tuple[int, ...] = ()
    """Of the image and the text features."""


MANGO = Shape(9222, 7291, 40_000, widths=(768, 384))
# Table 1 of each paper.
SHAPES = {
    "pog": Shape(48_676, 20_000, 72_224, 17_449, 237_519, widths=(768, 768)),
    "spotify": Shape(254_155, 20_000, 1_268_716, 118_994, 36_244_806, widths=(512, 512)),
    "netease": Shape(123_628, 22_864, 1_778_838, 18_528, 1_128_065, 302_303),
    "ifashion": Shape(42_563, 27_694, 106_916, 53_897, 2_290_645, 1_679_708),
    "shop": MANGO,
    "shop-x10": replace(MANGO, items=92_220, bundles=72_910, bundle_items=400_000),
}


def generate(name: str, folder: Path) -> None:
    """In the layout that the real one comes in. A shop's export has our own, with photos and no split."""
    shape, random = SHAPES[name], np.random.default_rng(0)
    dataset = Dataset(
        name=name,
        layout="generated",
        source=folder,
        items=_items(shape, random),
        bundle_ids=numbered_ids(shape.bundles),
        user_ids=numbered_ids(shape.users),
        bundle_items=_pairs(shape.bundles, shape.items, shape.bundle_items, random),
        user_items=_pairs(shape.users, shape.items, shape.user_items, random),
        user_bundles=_pairs(shape.users, shape.bundles, shape.user_bundles, random),
        photo_folder=folder,
    )
    features = {
        kind: Features(_vectors(shape.items, width, random), "generated")
        for kind, width in zip(MODALITIES, shape.widths, strict=False)
    }
    if shape.users:
        split = (split_pairs if shape.user_bundles else split_bundles)(dataset, "published", 0)
        write_split(folder, dataset, split, lambda: features)
        return
    with replacing(folder) as draft:
        for kind, one in features.items():
            write_vectors(draft / "features" / f"{kind}.safetensors", dataset.item_ids.tolist(), one.vectors)
        _write_shop(draft, dataset)


def _pairs(owners: int, members: int, count: int, random: np.random.Generator) -> Matrix:
    """Sizes are log-normal and popularity follows Zipf's law. An owner mostly keeps to one theme."""
    matrix = incidence([], [], (owners, members))
    if not count:
        return matrix
    activity = random.lognormal(0, 0.7, owners)
    weights = (1 / (random.permutation(members) + 10)).cumsum()
    borders = np.append(0, weights[np.searchsorted(_themes(members), np.arange(THEMES), "right") - 1])
    wanted = 2 + random.multinomial(count - 2 * owners, activity / activity.sum())
    while len(rows := np.repeat(np.arange(owners), wanted - np.diff(matrix.indptr))):
        strays = random.random(len(rows)) < OFF_THEME
        low, high = (borders[np.where(strays, -end, rows % THEMES + end)] for end in (0, 1))
        matrix = (
            matrix + incidence(rows, weights.searchsorted(random.uniform(low, high)), matrix.shape)
        ).sign()
    return matrix


def _themes(members: int) -> Rows:
    return np.arange(members) * THEMES // members


def _vectors(items: int, width: int, random: np.random.Generator) -> torch.Tensor:
    centres, noise = (random.standard_normal((rows, width), np.float32) for rows in (THEMES, items))
    return torch.from_numpy(centres[_themes(items)] + noise)


def _items(shape: Shape, random: np.random.Generator) -> pd.DataFrame:
    vocabulary = np.array(list(map("".join, random.choice(list("abcdefghiklmnoprstuw"), (WORDS, 6)))))
    words = vocabulary[random.zipf(1.2, (shape.items, WORDS_PER_TITLE)) % WORDS]
    known = {
        "title": list(map(" ".join, words)),
        "category": random.choice(vocabulary[:CATEGORIES], shape.items),
    }
    return item_table(numbered_ids(shape.items), pd.DataFrame(known, numbered_ids(shape.items)))


def _write_shop(folder: Path, dataset: Dataset) -> None:
    photos = sorted((SAMPLE / "images").iterdir())
    names = [f"images/{row}{photos[0].suffix}" for row in range(len(dataset.items))]
    (folder / "images").mkdir()
    for row, name in enumerate(names):
        shutil.copyfile(photos[row % len(photos)], folder / name)
    dataset.items.assign(image=names).to_csv(folder / "items.csv")
    bundles, items = entries(dataset.bundle_items)
    pd.DataFrame({"bundle_id": bundles, "item_id": items}).to_csv(folder / "bundles.csv", index=False)


if __name__ == "__main__":
    generate(sys.argv[1], Path(sys.argv[2]))
