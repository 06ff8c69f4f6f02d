"""A figure as a list of marks. Lengths are in points, from the top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from PIL import Image

from explorer.errors import InputError
from explorer.figures.paper.fonts import width, wrap
from explorer.figures.recipe import SizeName

SMALL, NORMAL, LARGE = 6.0, 7.0, 8.0
LEADING = 1.22
BLACK, GREY, RULE, WHITE = "#1a1c20", "#555a61", "#b4b4b4", "#ffffff"
MARGIN = 2.0

type Dash = Literal["solid", "dashed", "dashdot"]
type Align = Literal["left", "center", "right"]


class TooTallError(InputError):
    pass


@dataclass(frozen=True)
class Size:
    width: float
    height: float
    """The most that there is room for."""
    zoom: float = 1
    """A slide is laid out as a small page and then enlarged. It always has its full height."""


SIZES: dict[SizeName, Size] = {
    "two-column": Size(504, 620),
    "one-column": Size(240, 620),
    "slide": Size(960 / 1.6, 540 / 1.6, 1.6),
}


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> complex:
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    @classmethod
    def around(cls, centre: complex, width: float, height: float) -> Box:
        return cls(centre.real - width / 2, centre.imag - height / 2, width, height)


@dataclass(frozen=True)
class Text:
    box: Box
    text: str
    size: float
    bold: bool
    colour: str


@dataclass(frozen=True)
class Photo:
    box: Box
    image: Image.Image
    faded: bool = False


@dataclass(frozen=True)
class Shape:
    points: Sequence[complex]
    colour: str | None = None
    width: float = 0.5
    dash: Dash = "solid"
    fill: str | None = None
    closed: bool = False
    name: str | None = None
    """Says what it stands for. An SVG has it as the shape's id."""


@dataclass
class Sheet:
    size: Size
    marks: list[Text | Photo | Shape] = field(default_factory=list)
    height: float = 0
    """What the marks take up."""

    @property
    def margin(self) -> float:
        return MARGIN if self.size.zoom == 1 else 6 * MARGIN

    @property
    def width(self) -> float:
        """Within the margins, as all marks are placed."""
        return self.size.width - 2 * self.margin

    @property
    def room(self) -> float:
        return self.size.height - 2 * self.margin

    def write(
        self,
        text: str,
        x: float,
        y: float,
        limit: float | None = None,
        size: float = SMALL,
        lines: int = 1,
        bold: bool = False,
        colour: str = BLACK,
        align: Align = "left",
        middle: bool = False,
    ) -> float:
        """Wrap text to a width. `y` is its top, or its `middle`. Returns the y below it."""
        wrapped, step = wrap(text, limit or self.width - x, size, lines, bold), size * LEADING
        y -= middle * step * len(wrapped) / 2
        for line in filter(None, wrapped):
            length = width(line, size, bold)
            left = x - length * ("left", "center", "right").index(align) / 2
            self.marks.append(Text(Box(left, y, length, step), line, size, bold, colour))
            y += step
        return y

    def line(self, *points: complex, colour: str = BLACK, width: float = 0.5, dash: Dash = "solid") -> None:
        self.marks.append(Shape(points, colour, width, dash))

    def frame(
        self,
        box: Box,
        colour: str | None = RULE,
        width: float = 0.4,
        dash: Dash = "solid",
        fill: str | None = None,
        name: str | None = None,
    ) -> None:
        corner = complex(box.x, box.y)
        corners = [
            corner,
            corner + box.width,
            corner + complex(box.width, box.height),
            corner + 1j * box.height,
        ]
        self.marks.append(Shape(corners, colour, width, dash, fill, True, name))

    def finish(self, height: float, advice: str) -> Sheet:
        if height > self.room + 0.01:
            raise TooTallError(f"The figure is too tall for this size, with no text under 6 pt. {advice}")
        self.height = height
        return self
