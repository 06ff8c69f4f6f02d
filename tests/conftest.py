import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from explorer import Study
from explorer.data.feature_files import write_vectors
from explorer.models import MODELS

pytest_plugins = ["browsing"]

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
THEMES, ITEMS_PER_THEME = 6, 15
HURRIED = {"dcbr": {"name": "dcbr", "epochs": 8, "learning_rate": 0.01}}  # its defaults take half a minute


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes the tests on the sample's server, so that its first launch happens once."""
    for item in items:
        if "sample" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("sample"))


@pytest.fixture(autouse=True)
def own_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLORER_WORKSPACE", str(tmp_path / "workspace"))


@pytest.fixture
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the real datasets are not in ../shared/data")
    return REAL_DATA


@pytest.fixture
def write(tmp_path):
    """write(bundles="...", items="...") makes a dataset folder; a name with no dot gets .csv."""

    def write_files(files=None, /, **tables):
        folder = tmp_path / "data"
        for name, content in {
            **{f"{name}.csv": text for name, text in tables.items()},
            **(files or {}),
        }.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write_files


@pytest.fixture
def crosscbr_folder(tmp_path):
    """Writes matrices in the CrossCBR layout, which brings its own split of user-bundle pairs."""

    def write_matrices(name, bundle_items, user_items, parts):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "Shop_data_size.txt").write_text(
            "{}\t{}\t{}".format(user_items.shape[0], *bundle_items.shape)
        )
        files = ["bundle_item", "user_item", "user_bundle_train", "user_bundle_tune", "user_bundle_test"]
        for file, matrix in zip(files, [bundle_items, user_items, *parts], strict=True):
            np.savetxt(folder / f"{file}.txt", np.transpose(matrix.nonzero()), "%d", "\t")
        return folder

    return write_matrices


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A dataset with a known answer: bundles, histories and features all keep to one of six themes."""
    folder = tmp_path_factory.mktemp("shop")
    random = np.random.default_rng(0)
    ids = np.array([f"i{number}" for number in range(THEMES * ITEMS_PER_THEME)])
    themes = np.arange(len(ids)) // ITEMS_PER_THEME

    def baskets(prefix, count, sizes):
        return [
            (f"{prefix}{number}", item)
            for number in range(count)
            for item in random.choice(ids[themes == number % THEMES], random.integers(*sizes), replace=False)
        ]

    pd.DataFrame(baskets("b", 150, (3, 6)), columns=["bundle_id", "item_id"]).to_csv(
        folder / "bundles.csv", index=False
    )
    pd.DataFrame(baskets("u", 240, (2, 4)), columns=["user_id", "item_id"]).to_csv(
        folder / "user_items.csv", index=False
    )
    choices = [
        (f"u{user}", f"b{bundle}")
        for user in range(180)
        for bundle in np.random.default_rng(user).choice(
            np.arange(user % THEMES, 150, THEMES), 10, replace=False
        )
    ]
    pd.DataFrame(choices, columns=["user_id", "bundle_id"]).to_csv(folder / "user_bundles.csv", index=False)
    titles = [f"theme{theme} thing {item}" for item, theme in zip(ids, themes, strict=True)]
    items = pd.DataFrame({"item_id": ids, "title": titles, "category": [f"kind {theme}" for theme in themes]})
    items.to_csv(folder / "items.csv", index=False)
    for modality, width in (("image", 12), ("text", 8)):
        vectors = random.normal(size=(THEMES, width))[themes] + 0.4 * random.normal(size=(len(ids), width))
        write_vectors(folder / "features" / f"{modality}.safetensors", ids.tolist(), torch.tensor(vectors))
    return folder


@pytest.fixture
def shop_copy(shop, tmp_path):
    return Path(shutil.copytree(shop, tmp_path / "shop"))


@pytest.fixture(scope="session")
def trained(shop, tmp_path_factory):
    """The shop with every model trained, by default unless `HURRIED`. Tests must not add runs to it."""
    study = Study(shop, workspace=tmp_path_factory.mktemp("workspace"))
    for model in MODELS:
        study.train(model, **HURRIED.get(model, {}))
    return study
