"""The pen: lays pieces over one another like cut paper, then adds seams and shading."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from .colours import PAPER, SHADOW, WHITE, Rgb, brightness, darken, edge, mix
from .patterns import PAGE, SCALE, swatch
from .shapes import Points, Shape, evenly_spaced, path

PICTURE_SIZE = 256
OUTLINE = 0.65


class Pen:
    """Draws one item in one colour and pattern. Later strokes cover earlier ones."""

    def __init__(self, colour: Rgb, pattern: str) -> None:
        self.colour = colour
        self.dark = darken(colour, 0.16)
        self.lining = darken(colour, 0.36)
        self.light = mix(colour, WHITE, 0.3)
        # A darker seam would vanish on black.
        self.thread = mix(colour, WHITE, 0.25) if brightness(colour) < 0.27 else darken(colour, 0.36)
        self._fabric = swatch(colour, pattern)
        self._page = Image.new("RGB", (PAGE, PAGE), PAPER)
        self._silhouette = Image.new("L", (PAGE, PAGE))

    def cloth(self, shape: Shape) -> None:
        """A piece of the item's own fabric, shaded along its right edge to give it volume."""
        for points in shape:
            mask = _area([points])
            self._lay(self._fabric, mask)
            self._tint(ImageChops.subtract(mask, ImageChops.offset(mask, -2 * SCALE, -4)), SHADOW, 0.1)
            self._lay(edge(self.colour), _strokes([points], OUTLINE))

    def solid(self, shape: Shape, colour: Rgb | None = None) -> None:
        """An outlined piece with no pattern: a collar, a sole, a button."""
        colour = colour or self.colour
        self._lay(colour, _area(shape))
        self._lay(edge(colour), _strokes(shape, OUTLINE * 0.85))

    def ribbing(self, shape: Shape, gap: float = 1.7) -> None:
        self.solid(shape)
        ribs = path(" ".join(f"M{step * gap} 0 L{step * gap} 100" for step in range(-30, 31)))
        self._tint(ImageChops.darker(_strokes(ribs, 0.4), _area(shape)), self.thread, 0.6)

    def cord(self, shape: Shape, width: float, colour: Rgb | None = None) -> None:
        """An outlined band that follows a line: a strap, a lace, a chain."""
        colour = colour or self.colour
        self._lay(edge(colour), _strokes(shape, width + 1.6 * OUTLINE))
        self._lay(colour, _strokes(shape, width))

    def seam(self, shape: Shape, colour: Rgb | None = None, width: float = 0.5) -> None:
        self._tint(_strokes(shape, width), colour or self.thread, 1)

    def stitch(self, shape: Shape, colour: Rgb | None = None) -> None:
        lines = [evenly_spaced(points, 0.6) for points in shape]
        self.seam([line[at : at + 2] for line in lines for at in range(0, len(line) - 1, 3)], colour, 0.4)

    def shade(self, shape: Shape, strength: float = 0.13) -> None:
        self._tint(_area(shape), SHADOW, strength)

    def shine(self, shape: Shape, width: float = 1.4) -> None:
        self._tint(_strokes(shape, width), WHITE, 0.35)

    def picture(self) -> Image.Image:
        """The finished item, centred above a soft shadow."""
        left, top, right, bottom = self._silhouette.getbbox() or (0, 0, PAGE, PAGE)
        shift = ((PAGE - left - right) // 2, (PAGE - top - bottom) // 2)
        blur = self._silhouette.reduce(4).filter(ImageFilter.GaussianBlur(2.5)).resize((PAGE, PAGE))
        page = Image.new("RGB", (PAGE, PAGE), PAPER)
        page.paste((90, 70, 50), mask=_fade(ImageChops.offset(blur, shift[0] + 3, shift[1] + 10), 0.17))
        page.paste(self._page, shift, self._silhouette)
        return page.resize((PICTURE_SIZE, PICTURE_SIZE), Image.Resampling.LANCZOS)

    def _lay(self, paint: Image.Image | Rgb, mask: Image.Image) -> None:
        self._page.paste(paint, mask=mask)
        self._silhouette.paste(255, mask=mask)

    def _tint(self, mask: Image.Image, colour: Rgb, strength: float) -> None:
        # Clipped to what is already drawn, so that a seam may overshoot the edge of its garment.
        self._page.paste(colour, mask=_fade(ImageChops.darker(mask, self._silhouette), strength))


def _pixels(points: Points) -> list[tuple[float, float]]:
    return [((x + 50) * SCALE, y * SCALE) for x, y in points.tolist()]


def _area(shape: Shape) -> Image.Image:
    mask = Image.new("L", (PAGE, PAGE))
    for points in shape:
        ImageDraw.Draw(mask).polygon(_pixels(points), 255)
    return mask


def _strokes(shape: Shape, width: float) -> Image.Image:
    mask = Image.new("L", (PAGE, PAGE))
    draw = ImageDraw.Draw(mask)
    for points in shape:
        pixels = _pixels(points)
        draw.line(pixels, 255, round(width * SCALE))
        for joint in pixels:
            draw.circle(joint, width * SCALE / 2 - 0.5, 255)
    return mask


def _fade(mask: Image.Image, strength: float) -> Image.Image:
    return mask.point([round(level * strength) for level in range(256)])
