"""Unpacking an archive from a stranger."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from explorer import limits
from explorer.errors import InputError

ARCHIVE_SUFFIXES = (".zip", ".tgz", ".tar.gz", ".tar")


def unpack(archive: Path, folder: Path) -> None:
    """Plain files only, and none outside the folder."""
    total = 0
    try:
        for name, size, content in _files(archive):
            path = PurePosixPath(name.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or ":" in name:
                raise InputError(f"{archive.name} holds {name!r}, which would land outside its folder.")
            limits.within(
                limits.ARCHIVE_BYTES, total := total + size, f"At least {{}} bytes are in {archive.name}"
            )
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("wb") as file:
                shutil.copyfileobj(content, file)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{archive.name} is damaged, locked or no archive ({str(error).splitlines()[0]})."
        ) from error


def _files(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, zipped.open(entry)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, member.size, content
