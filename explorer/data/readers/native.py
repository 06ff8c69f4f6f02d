"""Our own layout: CSV files, with an optional dataset.toml for other file and column names."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from explorer.data.dataset import ITEM_FIELDS, MODALITIES, Dataset, Modality
from explorer.data.readers.assemble import assemble, one_row_per_item
from explorer.data.readers.files import read_table, read_text
from explorer.errors import InputError, problems, some

# For each table, its id columns and its optional ones.
TABLES = {
    "bundles": (["bundle_id", "item_id"], ["group"]),
    "items": (["item_id"], ITEM_FIELDS),
    "user_items": (["user_id", "item_id"], []),
    "user_bundles": (["user_id", "bundle_id"], []),
}


class Description(BaseModel):
    """The contents of dataset.toml. A table's section maps `file` and our column names to the user's."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    synthetic: bool = False
    root: str = "."
    photos: str = "."
    encoding: str = "utf-8"
    encoders: dict[Modality, str] = {}
    bundles: dict[str, str] = {}
    items: dict[str, str] = {}
    user_items: dict[str, str] = {}
    user_bundles: dict[str, str] = {}


def read_native(source: Path) -> Dataset:
    """Read a folder, or a dataset.toml that the user named. Only the latter may point outside its folder."""
    toml = source if source.is_file() else source / "dataset.toml"
    description = _read_description(toml) if toml.exists() else Description()

    def locate(folder: Path, name: str) -> Path:
        path = (folder / Path(name).expanduser()).resolve()
        if source.is_dir() and not path.is_relative_to(source):
            raise InputError(f"{name!r} lies outside {source}. To allow that, give {toml} as DATA.")
        return path

    root = locate(toml.parent, description.root)

    def table(name: str) -> tuple[Path, pd.DataFrame | None]:
        section: dict[str, str] = getattr(description, name)
        ids, optional = TABLES[name]
        if unknown := set(section) - {"file", *ids, *optional}:
            raise InputError(
                f"{toml}: [{name}] takes {some(['file', *ids, *optional], 6)}, not {some(unknown)}."
            )
        path = locate(root, section.get("file", f"{name}.csv"))
        if name != "bundles" and not section and not path.exists():
            return path, None
        id_names, optional_names = (
            {ours: section.get(ours, ours) for ours in part} for part in (ids, optional)
        )
        found = read_table(path, id_names, optional_names, description.encoding)
        if absent := [section[ours] for ours in optional if ours in section and ours not in found]:
            raise InputError(f"{path} has no column {some(absent)}, which {toml.name} names.")
        return path, found

    (_, bundles), (items_path, items), (_, user_items), (_, user_bundles) = map(table, TABLES)
    assert bundles is not None
    if items is not None:
        items = one_row_per_item(items, items_path)
    features = {modality: locate(root, f"features/{modality}.safetensors") for modality in MODALITIES}
    return replace(
        assemble(root, "native", bundles, items, user_items, user_bundles),
        name=description.name or root.name,
        synthetic=description.synthetic,
        photo_folder=locate(root, description.photos),
        ready_features={modality: path for modality, path in features.items() if path.exists()},
        encoders={
            modality: str(locate(toml.parent, name)) if (toml.parent / name).is_dir() else name
            for modality, name in description.encoders.items()
        },
    )


def _read_description(path: Path) -> Description:
    try:
        return Description(**tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise InputError(f"{path}: {problems(error)}.") from error
