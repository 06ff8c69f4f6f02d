"""Photos as upright RGB pictures, and as thumbnails for the screen."""

import base64
import io
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from explorer.limits import PHOTO_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")


def open_photo(path: Path, at_least: int = 448) -> Image.Image | None:
    """The photo on white, or None if it is broken or huge. A large JPEG is decoded no finer than needed."""
    try:
        with Image.open(path, formats=FORMATS) as stored:
            if stored.width * stored.height > PHOTO_PIXELS:
                return None
            stored.draft("RGB", (at_least, at_least))
            photo = ImageOps.exif_transpose(stored)
            if photo.mode.startswith("I;16"):  # Pillow would clip it to white
                photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
            if not photo.has_transparency_data:
                return photo.convert("RGB")
            photo = photo.convert("RGBA")
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        return None
    return Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo).convert("RGB")


@lru_cache(maxsize=4096)
def thumbnail(path: Path | None, size: int = 240) -> str | None:
    """A data URI of the photo at its true aspect, padded to a square in the colour of its own edges."""
    photo = open_photo(path, size) if path else None
    if photo is None:
        return None
    photo.thumbnail((size, size))
    pixels = np.asarray(photo)
    edges = pixels[:, [0, -1]] if photo.height > photo.width else pixels[[0, -1]]
    backdrop = tuple(np.median(edges, axis=(0, 1)).astype(int).tolist())
    photo = ImageOps.pad(photo, (max(photo.size),) * 2, color=backdrop)
    encoded = io.BytesIO()
    photo.save(encoded, "JPEG", quality=82)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()


def files_under(folder: Path, depth: int) -> Iterator[str]:
    """Their paths from the folder. Hidden files, Office's lock files and links are passed over."""
    for entry in sorted(os.scandir(folder), key=lambda one: one.name):
        if entry.name.startswith((".", "~$", "__MACOSX")) or entry.is_symlink():
            continue
        if not entry.is_dir():
            yield entry.name
        elif depth > 1:
            yield from (f"{entry.name}/{name}" for name in files_under(folder / entry.name, depth - 1))


def photo_files(folder: Path) -> list[str]:
    paths = files_under(folder, 4) if folder.is_dir() else []
    return [one for one in paths if one.lower().endswith(PHOTO_SUFFIXES)]


def match_photos(folder: Path, images: pd.Series[str]) -> pd.Series[str]:
    """For a path that leads nowhere, the one file of that name; for no path, a photo named by the id."""
    paths = pd.Series(photo_files(folder), dtype=str)
    names = paths.str.replace("^.*/", "", regex=True)
    stems = names.str.replace(r"\.[^.]*$", "", regex=True)
    unclaimed = ~stems.isin(images.index)
    # The id alone; else the id and a view, such as 17_1.jpg; else 17/front.jpg.
    ids = [
        stems[~unclaimed],
        stems[unclaimed].str.extract(r"(?i)^(.+)[_ -](?:\d{1,2}|front|main)$", expand=False),
        paths[unclaimed].str.extract(r"([^/]+)/[^/]+$", expand=False),
    ]
    by_id = pd.concat(paths[one.index].set_axis(one) for one in ids).groupby(level=0).first()
    by_name = paths.set_axis(names)[~names.duplicated(keep=False).to_numpy()]
    given = images.str.replace("\\", "/")
    found = given.str.replace("^.*/", "", regex=True).map(by_name)
    found = found.where(given != "", by_id.reindex(images.index))
    return images.where(given.isin(paths) | found.isna(), found).astype(str)
