"""Where things are kept, and how a file is put there whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
HOME = _PACKAGE / "_home" if (_PACKAGE / "_home").is_dir() else _PACKAGE.parent
SAMPLE = HOME / "sample_data"


def workspace_folder(named: str | Path | None) -> Path:
    """The folder for runs and caches: the named one, else EXPLORER_WORKSPACE, else ./workspace."""
    return Path(named or os.environ.get("EXPLORER_WORKSPACE") or "workspace").expanduser().resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to make, a file or a folder, which takes the place of `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        draft.unlink(missing_ok=True)
