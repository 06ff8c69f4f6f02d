"""A finished figure: it shows itself in a notebook, and is saved with its recipe."""

import hashlib
import logging
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from explorer.data.dataset import Dataset
from explorer.errors import InputError
from explorer.figures.paper.painting import DRAWING, FORMATS, paint
from explorer.figures.paper.sheet import SIZES, Sheet
from explorer.figures.paper.showcase import answer_sheet
from explorer.figures.recipe import Recipe, recipe_path
from explorer.tables import latex_text, write_bytes, write_text
from explorer.training.run import Run

PRINT_DPI, SLIDE_DPI, NOTEBOOK_DPI = 400, 192, 130

logger = logging.getLogger(__name__)


class PaperFigure:
    def __init__(self, recipe: Recipe, sheet: Sheet, caption: str) -> None:
        self.recipe = recipe
        self.sheet = sheet
        self.caption = caption
        self._files: dict[str, bytes] = {}

    def __repr__(self) -> str:
        return f"<Figure: {self.recipe.figure} of {self.recipe.dataset}, {self.recipe.size}>"

    def _repr_jpeg_(self) -> bytes:
        return paint(self.sheet, "jpeg", NOTEBOOK_DPI / self.sheet.size.zoom)

    def preview(self, pixels: int) -> bytes:
        """A JPEG of this width."""
        return paint(self.sheet, "jpeg", 72 * pixels / (self.sheet.size.width * self.sheet.size.zoom))

    @property
    def latex_caption(self) -> str:
        return rf"\caption{{{latex_text(self.caption)}}}"

    def file(self, format: str) -> bytes:
        if format not in FORMATS:
            raise InputError(f"A figure is saved as .pdf, .svg or .png, not as {format!r}.")
        if format not in self._files:
            self._files[format] = paint(
                self.sheet, format, PRINT_DPI if self.sheet.size.zoom == 1 else SLIDE_DPI
            )
        return self._files[format]

    def recipe_json(self, format: str) -> str:
        output = {
            "format": format,
            "sha256": hashlib.sha256(self.file(format)).hexdigest(),
            "made_with": {name: version(name) for name in ("matplotlib", "pillow")},
            "caption": self.caption,
        }
        return (
            self.recipe.model_copy(update={"output": output}).model_dump_json(indent=1, exclude_none=True)
            + "\n"
        )

    def is_as_recorded(self, format: str) -> bool | None:
        """Whether it has the bytes that its recipe came with; None if that records none in this format."""
        recorded = self.recipe.output
        if recorded.get("format") != format:
            return None
        return bool(recorded.get("sha256") == hashlib.sha256(self.file(format)).hexdigest())

    def save(self, path: str | Path) -> Path:
        """Write a .pdf, .svg or .png, and its recipe beside it. Returns the recipe's path."""
        path = Path(path).expanduser()
        format = path.suffix.lower().removeprefix(".")
        if self.is_as_recorded(format) is False:
            if path.exists() or recipe_path(path).exists():
                raise InputError(
                    f"The figure differs from the one that its recipe records, so {path} and its recipe are "
                    "not replaced. Name a new file."
                )
            logger.warning(
                "%s differs from the file that the recipe came with, which was made with %s. A run, a "
                "photo, a font, a library or the recipe has changed.",
                path,
                self.recipe.output.get("made_with"),
            )
        write_bytes(self.file(format), path)
        write_text(self.recipe_json(format), recipe_path(path))
        return recipe_path(path)


def answer_picture(dataset: Dataset, run: Run, given: Sequence[int], ranks: dict[int, int]) -> bytes:
    with DRAWING:
        sheet = answer_sheet(dataset, run.task, given, ranks, run.title, SIZES["two-column"])
    return paint(sheet, "jpeg", NOTEBOOK_DPI)
