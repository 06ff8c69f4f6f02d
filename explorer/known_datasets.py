"""The datasets that a workspace has been used with, each under a short name that a link can carry."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from explorer.places import SAMPLE
from explorer.tables import write_text


def remember(workspace: Path, data: Path) -> None:
    note = workspace / "datasets" / f"{_digest(data)}.json"
    if not note.exists():
        write_text(json.dumps({"path": str(data)}), note)


def known_datasets(workspace: Path, first: Path) -> dict[str, Path]:
    """`first`, the sample, and the remembered ones that are still there."""
    paths = [first, SAMPLE]
    for note in sorted(workspace.glob("datasets/*.json")):
        with suppress(OSError, ValueError, LookupError, TypeError):
            paths += filter(Path.exists, [Path(json.loads(note.read_bytes())["path"])])
    known: dict[str, Path] = {}
    for path in dict.fromkeys(paths):
        name = path.parent.name if path.name == "dataset.toml" else path.name.removesuffix(".toml")
        known[f"{name}-{_digest(path)[:4]}" if name in known else name] = path
    return known


def _digest(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()[:16]
