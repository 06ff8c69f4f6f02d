"""The sample wardrobe: it regenerates, its pictures differ, and what it claims to plant is there."""

from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from explorer.data.sample.catalogue import Item, make_catalogue
from explorer.data.sample.kinds import CUTS
from explorer.data.sample.writing import write_tables

SAMPLE = Path(__file__).parents[1] / "sample_data"
SLOT_OF_CATEGORY = {kind.category: slot for slot, kind in CUTS.values()}


def read_sets(file: str) -> list[set[str]]:
    table = pd.read_csv(SAMPLE / file)
    return [set(rows["item_id"]) for _, rows in table.groupby(table.columns[0])]


def pixels(picture: Image.Image) -> np.ndarray:
    return np.asarray(picture, dtype=np.int16)


@pytest.fixture(scope="module")
def items() -> pd.DataFrame:
    return pd.read_csv(SAMPLE / "items.csv", index_col="item_id")


@pytest.fixture(scope="module")
def outfits() -> list[set[str]]:
    return read_sets("bundles.csv")


def test_tables_regenerate_identically(tmp_path: Path) -> None:
    write_tables(tmp_path)
    assert len(list(tmp_path.glob("*.csv"))) == 5
    for file in tmp_path.iterdir():
        assert file.read_bytes() == (SAMPLE / file.name).read_bytes(), file.name


def test_another_seed_makes_another_catalogue() -> None:
    assert make_catalogue(Random(0)) != make_catalogue(Random(1))


def test_every_item_has_its_own_title_and_picture(items: pd.DataFrame) -> None:
    assert items["title"].is_unique
    assert len({(SAMPLE / image).read_bytes() for image in items["image"]}) == len(items) == 600


def test_stored_pictures_show_their_items() -> None:
    for item in make_catalogue(Random(0))[:5]:
        with Image.open(SAMPLE / "images" / f"{item.id}.webp") as stored:
            assert (stored.size, stored.mode) == ((256, 256), "RGB")
            assert np.abs(pixels(stored) - pixels(item.picture())).mean() < 4, item.title


def test_every_cut_draws_something_distinct() -> None:
    pictures = {cut: pixels(Item(0, cut, "teal", "plain", "", 1).picture().reduce(2)) for cut in CUTS}
    for cut, picture in pictures.items():
        assert (np.abs(picture - picture[0, 0]).max(axis=2) > 30).mean() > 0.05, cut
    for first, second in combinations(CUTS, 2):
        changed = (np.abs(pictures[first] - pictures[second]) > 15).mean()
        same_type = CUTS[first][1].category == CUTS[second][1].category
        assert changed > (0.001 if same_type else 0.02), (first, second)


def test_outfits_are_wearable(items: pd.DataFrame, outfits: list[set[str]]) -> None:
    slot_of = items["category"].map(SLOT_OF_CATEGORY).to_dict()
    assert len({frozenset(outfit) for outfit in outfits}) == 3000
    for outfit in outfits:
        slots = {slot_of[item] for item in outfit}
        assert 3 <= len(slots) == len(outfit) <= 6
        assert "shoes" in slots
        assert slots & {"top", "bottom", "dress"} in ({"top", "bottom"}, {"dress"})
    appearances = Counter(item for outfit in outfits for item in outfit)
    assert min(appearances[item] for item in items.index) >= 3


@pytest.mark.parametrize("file", ["bundles.csv", "user_items.csv"])
def test_pulls_are_present_and_asymmetric(file: str) -> None:
    sets = read_sets(file)
    forward, backward = [], []
    for anchor, accessory in pd.read_csv(SAMPLE / "planted_pulls.csv").itertuples(index=False):
        forward.append(np.mean([accessory in held for held in sets if anchor in held]))
        backward.append(np.mean([anchor in held for held in sets if accessory in held]))
    assert len(forward) >= 48
    assert np.median(forward) > 0.7
    assert np.median(backward) < 0.3
    assert np.greater(forward, backward).all()


def test_no_history_holds_a_whole_outfit(outfits: list[set[str]]) -> None:
    assert not any(outfit <= history for history in read_sets("user_items.csv") for outfit in outfits)


def test_sample_stays_under_eight_megabytes() -> None:
    assert sum(file.stat().st_size for file in SAMPLE.rglob("*") if file.is_file()) < 8_000_000
