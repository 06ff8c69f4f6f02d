"""A shop's own files become a dataset of the workspace: uploads are kept, and so is the dataset.toml."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath

from explorer.data.archives import ARCHIVE_SUFFIXES, unpack
from explorer.data.dataset import Dataset
from explorer.data.found_tables import Found
from explorer.data.photos import photo_files
from explorer.data.readers import checked
from explorer.data.readers.description import TABLES, Description
from explorer.data.readers.files import read_text
from explorer.data.readers.native import read_described
from explorer.errors import InputError, some, tally
from explorer.known_datasets import remember
from explorer.places import replacing
from explorer.tables import write_text


def keep_uploads(workspace: Path, files: Mapping[str, bytes]) -> Path:
    """A folder with these files, and with what the archives among them hold."""
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(name.encode() + hashlib.sha256(content).digest())
    folder = workspace / "uploads" / digest.hexdigest()[:12]
    if not folder.exists():
        with replacing(folder) as draft:
            draft.mkdir()
            for name, content in files.items():
                path = draft / (PureWindowsPath(name).name.lstrip(".") or "file")
                path.write_bytes(content)
                if path.name.lower().endswith(ARCHIVE_SUFFIXES):
                    unpack(path, draft)
                    path.unlink()
    return folder


def try_out(description: Description) -> Dataset:
    return checked(read_described(description, Path("dataset.toml"), is_confined=False))


def remarks(workspace: Path, description: Description, tables: list[Found], dataset: Dataset) -> list[str]:
    """What a user should know before this is kept."""
    notes, sections = list(dataset.notes), [getattr(description, name) for name in TABLES]
    if unused := [table.title for table in tables if not any(map(table.is_in, sections))]:
        notes.append(f"Not used: {some(unused)}. Each kind of table is read from one file or sheet.")
    if not (dataset.items["image"] != "").any() and (photos := photo_files(Path(description.root))):
        notes.append(
            f"Photos that match no item: {tally(photos)}. Name them by their item's id, or in a column."
        )
    if (toml := _place(workspace, description)).exists() and read_text(toml) != description.toml():
        notes.append(
            f"This takes the place of the earlier {toml.parent.name}, whose dataset.toml is kept beside the "
            "new one. If it is other data, give it another name."
        )
    return notes


def keep_description(workspace: Path, description: Description) -> Path:
    """Returns the dataset.toml. An earlier one for the same files is replaced, and kept beside it."""
    toml = _place(workspace, description)
    if toml.exists() and (earlier := read_text(toml)) != description.toml():
        write_text(
            earlier, next(one for n in count(1) if not (one := toml.with_name(f"earlier-{n}.toml")).exists())
        )
    write_text(description.toml(), toml)
    remember(workspace, toml)
    return toml


def _place(workspace: Path, description: Description) -> Path:
    name = re.sub(r"[^\w-]+", "-", description.name or "").strip("-")[:60] or "shop"
    places = (workspace / "datasets" / (name + f"-{n}" * (n > 1)) / "dataset.toml" for n in count(1))
    return next(one for one in places if not one.exists() or _is_same_source(one, description, workspace))


def _is_same_source(toml: Path, description: Description, workspace: Path) -> bool:
    """A new upload under the same name is the next version of that dataset."""
    with suppress(InputError):
        roots = {Path(one.root) for one in (Description.read(toml), description)}
        return len(roots) == 1 or all(root.is_relative_to(workspace / "uploads") for root in roots)
    return False
