"""A sheet becomes the bytes of a file: the same bytes every time."""

import io
import threading
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Polygon
from PIL import Image

from explorer.figures.paper.fonts import families, is_truetype, svg_font_faces
from explorer.figures.paper.sheet import Photo, Shape, Sheet, Text

FORMATS = ("pdf", "svg", "png")
DASHES: dict[str, Any] = {"solid": "solid", "dashed": (0, (3, 2)), "dashdot": (0, (4.5, 1.5, 1, 1.5))}
NO_DATES: dict[str, Any] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {},
    "jpeg": {"pil_kwargs": {"quality": 80, "optimize": True}},
}
# Matplotlib's settings and fonts belong to the whole process.
DRAWING = threading.RLock()


def paint(sheet: Sheet, format: str, dpi: float) -> bytes:
    texts = [mark for mark in sheet.marks if isinstance(mark, Text)]
    size, file = sheet.size, io.BytesIO()
    height = sheet.height + 2 * sheet.margin if size.zoom == 1 else size.height
    top = (sheet.height - height) / 2
    with DRAWING:
        # Type 42 is what publishers ask for, but it cannot hold a font with PostScript outlines.
        truetype = all(map(is_truetype, families("".join(text.text for text in texts))))
        settings = {
            "pdf.fonttype": 42 if truetype else 3,
            "svg.fonttype": "none",
            "svg.hashsalt": "bundle-explorer",
            "image.composite_image": False,
            "text.hinting": "none",
        }
        with matplotlib.style.context(["default", settings]):
            figure = Figure((size.width * size.zoom / 72, height * size.zoom / 72), dpi)
            axes = figure.add_axes(
                (0, 0, 1, 1), xlim=(-sheet.margin, size.width - sheet.margin), ylim=(top + height, top)
            )
            axes.set_autoscale_on(False)
            axes.set_axis_off()
            for order, mark in enumerate(sheet.marks):
                if isinstance(mark, Photo):
                    _photo(axes, mark, order, None if format in ("pdf", "svg") else size.zoom * dpi / 72)
                elif isinstance(mark, Text):
                    _text(axes, mark, order, size.zoom)
                else:
                    _shape(axes, mark, order, size.zoom)
            figure.savefig(file, format=format, **NO_DATES[format])
        if format != "svg":
            return file.getvalue()
        faces = svg_font_faces((text.text, text.bold) for text in texts)
    return file.getvalue().replace(b"</style>", faces.encode() + b"</style>", 1)


def _photo(axes: Axes, photo: Photo, order: int, pixels_per_point: float | None) -> None:
    box, image = photo.box, photo.image
    if pixels_per_point:
        pixels = max(1, round(box.width * pixels_per_point)), max(1, round(box.height * pixels_per_point))
        image = image.resize(pixels, Image.Resampling.LANCZOS)
    if photo.faded:
        image = Image.blend(image, Image.new("RGB", image.size, "white"), 0.6)
    extent = box.x, box.x + box.width, box.y + box.height, box.y
    artist = AxesImage(axes, interpolation="none", extent=extent, zorder=order)
    artist.set_data(np.asarray(image))
    axes.add_image(artist)


def _text(axes: Axes, text: Text, order: int, zoom: float) -> None:
    axes.text(
        text.box.x,
        text.box.y + 0.95 * text.size,
        text.text,
        fontsize=text.size * zoom,
        fontfamily=families(text.text),
        fontweight="bold" if text.bold else "normal",
        color=text.colour,
        parse_math=False,
        zorder=order,
    )


def _shape(axes: Axes, shape: Shape, order: int, zoom: float) -> None:
    polygon = Polygon(
        [(point.real, point.imag) for point in shape.points],
        closed=shape.closed,
        edgecolor=shape.colour or "none",
        facecolor=shape.fill or "none",
        linewidth=shape.width * zoom,
        linestyle=DASHES[shape.dash],
        gid=shape.name,
        zorder=order,
        clip_on=False,
    )
    axes.add_artist(polygon)
