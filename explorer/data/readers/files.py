"""Text and JSON from files as people save them."""

import json
from pathlib import Path
from typing import Any

from explorer import limits
from explorer.errors import InputError


def readable(path: Path) -> Path:
    """Refuses a file that is too large, and what is no plain file: a pipe would be waited on for ever."""
    if not path.is_file():
        raise InputError(
            f"{path} cannot be read: {'it is no file' if path.exists() else 'there is no such file'}."
        )
    limits.within(limits.FILE_BYTES, path.stat().st_size, f"{{}} bytes are in {path}")
    return path


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        return readable(path).read_text(encoding=encoding).removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else 1
        raise InputError(
            f"{path}, row {row}: this is not {encoding} text. Save the file as UTF-8. For a dataset's own "
            "tables, you can instead name their encoding, on import or in dataset.toml: cp1252 for Windows, "
            "or utf-16 for Excel's Unicode text."
        ) from error
    except LookupError as error:
        raise InputError(f"There is no text encoding called {encoding!r}.") from error


def read_json_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} should hold one JSON object.")
    return content
