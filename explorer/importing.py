"""A shop's own files become a dataset of the workspace: uploads are kept, and so is the dataset.toml."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath

from explorer.data.archives import ARCHIVE_SUFFIXES, unpack
from explorer.data.dataset import Dataset
from explorer.data.readers import checked
from explorer.data.readers.description import Description
from explorer.data.readers.native import read_described
from explorer.errors import InputError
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
    return checked(read_described(description, Path(description.root) / "dataset.toml", is_confined=False))


def keep_description(workspace: Path, description: Description) -> Path:
    """Returns the dataset.toml. An earlier one for the same files is replaced, and kept beside it."""
    name = re.sub(r"[^\w-]+", "-", description.name or "").strip("-")[:60] or "shop"
    places = (
        workspace / "datasets" / (name + f"-{number}" * (number > 1)) / "dataset.toml" for number in count(1)
    )
    toml = next(one for one in places if not one.exists() or _is_same_source(one, description, workspace))
    if toml.exists() and (earlier := toml.read_text(encoding="utf-8")) != description.toml():
        write_text(
            earlier, next(one for n in count(1) if not (one := toml.with_name(f"earlier-{n}.toml")).exists())
        )
    write_text(description.toml(), toml)
    remember(workspace, toml)
    return toml


def _is_same_source(toml: Path, description: Description, workspace: Path) -> bool:
    """A new upload under the same name is the next version of that dataset."""
    with suppress(InputError):
        roots = {Path(one.root) for one in (Description.read(toml), description)}
        return len(roots) == 1 or all(root.is_relative_to(workspace / "uploads") for root in roots)
    return False
