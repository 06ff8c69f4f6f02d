"""Our own layout: table files, with an optional dataset.toml for other file and column names."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from explorer.data.dataset import MODALITIES, Dataset
from explorer.data.photos import match_photos
from explorer.data.readers.assemble import assemble, one_row_per_item
from explorer.data.readers.cells import SUFFIXES, NoHeaderError
from explorer.data.readers.columns import listed, read_table
from explorer.data.readers.description import TABLES, Description
from explorer.errors import InputError, some

LIST_COLUMNS = ("items", "item_ids")


def read_native(source: Path) -> Dataset:
    """Read a folder, or a dataset.toml that the user named. Only the latter may point outside its folder."""
    toml = source if source.is_file() else source / "dataset.toml"
    return read_described(Description.read(toml) if toml.exists() else Description(), toml, source.is_dir())


def read_described(description: Description, toml: Path, is_confined: bool) -> Dataset:
    def locate(folder: Path, name: str) -> Path:
        path = (folder / Path(name).expanduser()).resolve()
        if is_confined and not path.is_relative_to(toml.parent):
            raise InputError(f"{name!r} lies outside {toml.parent}. To allow that, give {toml} as DATA.")
        return path

    def encoder(name: str) -> str:
        """Transformers would take a folder of that name before a hub's model, wherever it lies."""
        folder = next((one for one in (toml.parent, Path.cwd()) if (one / name).is_dir()), None)
        return str(locate(folder, name)) if folder else name

    root = locate(toml.parent, description.root)
    tables = _Tables(description, toml, root, locate)
    bundles, items = tables.bundles(), tables.items()
    dataset = assemble(root, "native", bundles, items, *map(tables.read, ("user_items", "user_bundles")))
    features = {modality: locate(root, f"features/{modality}.safetensors") for modality in MODALITIES}
    photos = locate(root, description.photos or ".")
    return replace(
        dataset,
        name=description.name or root.name,
        synthetic=description.synthetic,
        items=dataset.items.assign(image=match_photos(photos, dataset.items["image"]))
        if description.photos
        else dataset.items,
        photo_folder=photos,
        ready_features={modality: path for modality, path in features.items() if path.exists()},
        encoders={modality: encoder(name) for modality, name in description.encoders.items()},
        notes=(*dict.fromkeys(tables.skipped), *dataset.notes),
        files=(toml, *tables.paths()),
    )


@dataclass(frozen=True)
class _Tables:
    description: Description
    toml: Path
    root: Path
    locate: Callable[[Path, str], Path]
    skipped: list[str] = field(default_factory=list)

    def section(self, name: str) -> dict[str, str]:
        section: dict[str, str] = getattr(self.description, name)
        known = [
            "file",
            "sheet",
            *TABLES[name][0],
            *TABLES[name][1],
            *["items", "separator"] * (name == "bundles"),
        ]
        if unknown := set(section) - set(known):
            raise InputError(f"{self.toml}: [{name}] takes {some(known, 9)}, not {some(unknown)}.")
        return section

    def path(self, name: str) -> Path:
        if named := self.section(name).get("file"):
            return self.locate(self.root, named)
        present = [name + suffix for suffix in SUFFIXES if (self.root / (name + suffix)).exists()]
        if len(present) > 1:
            raise InputError(
                f"{self.root} has both {some(present)}. Remove one, or name one in dataset.toml."
            )
        return self.locate(self.root, present[0] if present else f"{name}.csv")

    def paths(self) -> list[Path]:
        return list(map(self.path, TABLES))

    def read(self, name: str) -> pd.DataFrame | None:
        if not self.section(name) and not self.path(name).exists():
            return None
        return self._read(name, {ours: self.section(name).get(ours, ours) for ours in TABLES[name][0]})

    def bundles(self) -> pd.DataFrame:
        """A row for each pair, also from a file that has one row for each bundle."""
        section = self.section("bundles")
        if "items" in section:
            return self._from_lists(section["items"])
        try:
            return self._read("bundles", {ours: section.get(ours, ours) for ours in TABLES["bundles"][0]})
        except NoHeaderError:
            for column in LIST_COLUMNS * ("item_id" not in section):
                with suppress(NoHeaderError):
                    return self._from_lists(column)
            raise

    def items(self) -> pd.DataFrame | None:
        if (items := self.read("items")) is None:
            return None
        places = [(self.path(name), self.section(name).get("sheet")) for name in ("items", "bundles")]
        if places[0] == places[1]:  # order lines, in which the other columns describe the order
            items = items[[ours for ours in items if ours == "item_id" or ours in self.section("items")]]
            items = items.drop_duplicates("item_id", keep="last")
        return one_row_per_item(items, self.path("items"))

    def _from_lists(self, column: str) -> pd.DataFrame:
        section = self.section("bundles")
        ids = {"items": column} | ({"bundle_id": section["bundle_id"]} if "bundle_id" in section else {})
        table = self._read("bundles", ids)
        if "bundle_id" not in table:
            table["bundle_id"] = table.index.astype(str)
        members = listed(table["items"], section.get("separator", ""))
        if len(blank := table.index.difference(members.index).union(table.index[table["bundle_id"] == ""])):
            raise InputError(f"{self.path('bundles')}, row {blank[0]}: a bundle needs an id and an item.")
        return table.loc[members.index].assign(item_id=members.array).reset_index(drop=True)

    def _read(self, name: str, ids: dict[str, str]) -> pd.DataFrame:
        section, path = self.section(name), self.path(name)
        optional = {ours: section.get(ours, ours) for ours in TABLES[name][1]}
        skipped = self.skipped if self.description.skip_blanks else None
        found = read_table(path, ids, optional, self.description.encoding, section.get("sheet", ""), skipped)
        if absent := [section[ours] for ours in optional if ours in section and ours not in found]:
            raise InputError(f"{path} has no column {some(absent)}, which {self.toml.name} names.")
        return found
