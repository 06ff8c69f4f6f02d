"""Page-sized swatches of fabric, from which the pen cuts its pieces."""

import math
from collections.abc import Callable, Iterator

from PIL import Image, ImageDraw

from .colours import COLOURS, GOLD, IVORY, NAVY, WHITE, Rgb, brightness, darken, mix

SCALE = 8  # pixels to a unit: about three times the final size, which is what smooths the edges
PAGE = 100 * SCALE


def swatch(colour: Rgb, pattern: str) -> Image.Image:
    fabric = Image.new("RGB", (PAGE, PAGE), colour)
    PRINTS[pattern](ImageDraw.Draw(fabric, "RGBA"), colour)
    return fabric


def _contrast(colour: Rgb) -> Rgb:
    return NAVY if brightness(colour) > 0.88 else IVORY


def _half_drop(gap: int) -> Iterator[tuple[int, int]]:
    for row, y in enumerate(range(0, PAGE + gap, gap * 7 // 8)):
        for x in range(row % 2 * gap // 2, PAGE + gap, gap):
            yield x, y


def _stripes(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    for y in range(0, PAGE, 46):
        draw.rectangle((0, y, PAGE, y + 15), _contrast(colour))


def _pinstripes(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    thread = NAVY if brightness(colour) > 0.6 else IVORY
    for x in range(10, PAGE, 26):
        draw.rectangle((x, 0, x + 3, PAGE), (*thread, 120))


def _diagonals(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    for y in range(-PAGE, PAGE, 76):
        draw.line((0, y, PAGE, y + PAGE), _contrast(colour), 11)
        draw.line((0, y + 22, PAGE, y + 22 + PAGE), GOLD, 4)


def _dots(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    for centre in _half_drop(48):
        draw.circle(centre, 8, _contrast(colour))


def _check(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    band, thread = (*darken(colour, 0.65), 70), (*IVORY, 120)
    for at in range(24, PAGE, 80):
        for start, width, ink in ((at, 32, band), (at + 54, 3, thread)):
            draw.rectangle((start, 0, start + width, PAGE), ink)
            draw.rectangle((0, start, PAGE, start + width), ink)


def _gingham(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    band = (*(NAVY if brightness(colour) > 0.88 else WHITE), 105)
    for at in range(12, PAGE, 48):
        draw.rectangle((at, 0, at + 23, PAGE), band)
        draw.rectangle((0, at, PAGE, at + 23), band)


def _flowers(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    petal = COLOURS["coral"].rgb if brightness(colour) > 0.88 else IVORY
    leaf = mix(colour, COLOURS["forest green" if brightness(colour) > 0.5 else "sage"].rgb, 0.6)
    for turn, (x, y) in enumerate(_half_drop(88)):
        # Each flower sits a little off the grid and is turned, so that the print looks scattered.
        x, y = x + turn * 7 % 19, y + turn * 11 % 17
        for angle in (turn * 2.0, turn * 2.0 + 2.6):
            for reach, radius in ((23, 4), (27, 6), (31, 5), (35, 3)):
                draw.circle((x + reach * math.cos(angle), y + reach * math.sin(angle)), radius, leaf)
        for angle in (turn + step * math.tau / 5 for step in range(5)):
            draw.circle((x + 12 * math.cos(angle), y + 12 * math.sin(angle)), 7.5, petal)
        draw.circle((x, y), 5.5, GOLD)


def _fair_isle(draw: ImageDraw.ImageDraw, colour: Rgb) -> None:
    yarn = _contrast(colour)
    for y in (270, 334):
        draw.line([(x, y + x % 32 * 0.8) for x in range(0, PAGE + 1, 16)], yarn, 6)
    for x in range(16, PAGE, 48):
        draw.polygon([(x - 13, 308), (x, 293), (x + 13, 308), (x, 323)], yarn)
    for x, y in _half_drop(48):
        if not 250 < y < 365:
            draw.circle((x, y), 3.5, yarn)


PRINTS: dict[str, Callable[[ImageDraw.ImageDraw, Rgb], None]] = {
    "plain": lambda draw, colour: None,
    "striped": _stripes,
    "pinstripe": _pinstripes,
    "club-stripe": _diagonals,
    "polka-dot": _dots,
    "check": _check,
    "gingham": _gingham,
    "floral": _flowers,
    "Fair Isle": _fair_isle,
}
