"""Named colours, and the fixed ones of hardware and trims."""

from typing import NamedTuple

from PIL import ImageColor

Rgb = tuple[int, ...]


class Colour(NamedTuple):
    hex: str
    family: str = "neutral"  # an outfit holds neutrals and at most one other family

    @property
    def rgb(self) -> Rgb:
        return ImageColor.getrgb(self.hex)


COLOURS = {
    "white": Colour("#ffffff"),
    "cream": Colour("#f3e7cf"),
    "sand": Colour("#dfc69c"),
    "stone": Colour("#c5bcac"),
    "grey": Colour("#a4a8ae"),
    "charcoal": Colour("#62666e"),
    "black": Colour("#393940"),
    "navy": Colour("#2f4068"),
    "camel": Colour("#c99d68"),
    "tan": Colour("#b67643"),
    "brown": Colour("#72492f"),
    "indigo": Colour("#37507f"),
    "mid-blue": Colour("#5b82b3"),
    "light-wash": Colour("#a3bfda"),
    "gold": Colour("#e0b552"),
    "silver": Colour("#c9ced6"),
    "rose gold": Colour("#e3a995"),
    "pearl": Colour("#faf3e8"),
    "sky blue": Colour("#a5cbea", "blue"),
    "cobalt": Colour("#3560bf", "blue"),
    "turquoise": Colour("#52bdba", "blue"),
    "teal": Colour("#2b7881", "blue"),
    "sage": Colour("#a3b899", "green"),
    "olive": Colour("#767c48", "green"),
    "forest green": Colour("#345c45", "green"),
    "emerald": Colour("#1b8565", "green"),
    "blush": Colour("#efbfbb", "red"),
    "coral": Colour("#f0826d", "red"),
    "red": Colour("#c93a3c", "red"),
    "burgundy": Colour("#7e2a3e", "red"),
    "lemon": Colour("#f6dd7c", "amber"),
    "mustard": Colour("#d9a332", "amber"),
    "orange": Colour("#e97f35", "amber"),
    "rust": Colour("#b5552f", "amber"),
    "lilac": Colour("#bfabdc", "purple"),
    "plum": Colour("#693a70", "purple"),
}

PAPER = (247, 244, 239)
WHITE = (255, 255, 255)
IVORY = (251, 247, 238)
SHADOW = (28, 22, 32)
RUBBER = (62, 54, 52)
THREAD = (226, 178, 108)
GOLD, SILVER, TAN, SAND, NAVY = (COLOURS[name].rgb for name in ("gold", "silver", "tan", "sand", "navy"))


def mix(colour: Rgb, other: Rgb, share: float) -> Rgb:
    return tuple(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


def darken(colour: Rgb, share: float) -> Rgb:
    return mix(colour, SHADOW, share)


def edge(colour: Rgb) -> Rgb:
    """The outline of a piece. Dark pieces need a deeper one for it to show."""
    return darken(colour, 0.85 if brightness(colour) < 0.3 else 0.52)


def brightness(colour: Rgb) -> float:
    red, green, blue = colour
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255
