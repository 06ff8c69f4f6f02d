"""Photos as upright RGB pictures, and as thumbnails for the screen."""

import base64
import io
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


def open_photo(path: Path, at_least: int = 448) -> Image.Image | None:
    """The photo on white, or None if the file is broken. A large JPEG is decoded no finer than needed."""
    try:
        with Image.open(path, formats=FORMATS) as stored:
            stored.draft("RGB", (at_least, at_least))
            photo = ImageOps.exif_transpose(stored)
            if photo.mode.startswith("I;16"):  # Pillow would clip it to white
                photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
            photo = photo.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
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
