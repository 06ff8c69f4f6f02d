"""Which font prints each character, how wide text is, and where it wraps."""

import base64
import io
import logging
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags

from explorer.errors import InputError

MAIN = "DejaVu Sans"
"""It comes with Matplotlib, so a figure is the same on every computer."""
PREFERRED = ("WenQuanYi Micro Hei", "Microsoft YaHei", "Noto Sans SC", "Noto Sans CJK SC", "PingFang SC")
"""For Chinese. Those with TrueType outlines come first."""
CJK = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
PIECES = re.compile(rf"[{CJK}] ?|[^ {CJK}_=/-]*[_=/-]+ ?|[^ {CJK}_=/-]+ ?")

# A fallback font with no bold face prints in its regular one, which is no cause for a warning.
logging.getLogger(font_manager.__name__).addFilter(lambda record: "font weight" not in record.getMessage())


def printable(text: str) -> str:
    """On one line. A symbol that no font has, such as an emoji, becomes �; such a letter is an error."""
    letters = [one for one in " ".join(unicodedata.normalize("NFC", text).split()) if one.isprintable()]
    for letter in letters:
        if letter.isalpha() and not family_of(letter):
            font = (
                "WenQuanYi Micro Hei (Debian: fonts-wqy-microhei) or Noto Sans CJK"
                if re.match(f"[{CJK}]", letter)
                else "Noto Sans (Debian: fonts-noto-core)"
            )
            raise InputError(
                f"No installed font can print {letter!r} of {text[:60]!r}. Install {font}, and start again."
            )
    return "".join(letter if family_of(letter) else "\ufffd" for letter in letters)


@cache
def family_of(letter: str) -> str | None:
    if _font(MAIN, False).get_char_index(ord(letter)):
        return MAIN
    return next((family for family in _installed() if ord(letter) in _letters(family)), None)


def families(text: str) -> list[str]:
    return list(dict.fromkeys([MAIN, *filter(None, map(family_of, text))]))


def width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


def wrap(text: str, limit: float, size: float, lines: int, bold: bool = False) -> list[str]:
    """Lines no wider than the limit, broken at spaces or signs if possible. What is left over becomes …"""
    done = [""]
    for word in PIECES.findall(printable(text)):
        for piece in [word] if width(word.rstrip(), size, bold) <= limit else word:
            if done[-1] and width(done[-1] + piece.rstrip(), size, bold) > limit:
                done.append("")
            done[-1] += piece
    if len(done) > lines:
        last = "".join(done[lines - 1 : lines + 1])
        while last and width(last + "…", size, bold) > limit:
            last = last[:-1]
        done[lines - 1 :] = [last.rstrip() + "…"]
    return [line.strip() for line in done]


@cache
def is_truetype(family: str) -> bool:
    with _tables(family, False) as font:
        return "glyf" in font


def svg_font_faces(texts: Iterable[tuple[str, bool]]) -> str:
    """CSS that carries the characters in use, so that an SVG needs no installed font."""
    used: dict[tuple[str, bool], set[str]] = {}
    for text, bold in texts:
        for letter in text:
            used.setdefault((family_of(letter) or MAIN, bold), set()).add(letter)
    faces = []
    for (family, bold), letters in sorted(used.items()):
        file = io.BytesIO()
        cutter = subset.Subsetter(
            subset.Options(hinting=False, drop_tables=[*subset.Options().drop_tables, "FFTM", "MATH"])
        )
        cutter.populate(text="".join(sorted(letters)))
        with _tables(family, bold) as font:
            cutter.subset(font)
            font.flavor = "woff"
            font.save(file)
        source = f"url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()})"
        faces.append(f"@font-face{{font-family:'{family}';font-weight:{700 if bold else 400};src:{source}}}")
    return "".join(faces)


@cache
def _installed() -> list[str]:
    """Matplotlib's own list is cached on disk, and misses a font that was installed since."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, NotImplementedError):
            manager.addfont(path)
    names = {
        font.name for font in manager.ttflist if not re.search("Last ?Resort|Emoji|^cm|^STIX", font.name)
    }
    return [
        *(name for name in PREFERRED if name in names),
        *sorted(names, key=lambda name: ("Sans" not in name, name)),
    ]


@cache
def _letters(family: str) -> frozenset[int]:
    try:
        return frozenset(_font(family, False).get_charmap())
    except OSError, RuntimeError, ValueError:
        return frozenset()


@cache
def _advance(letter: str, bold: bool) -> float:
    """In ems."""
    font = _font(family_of(letter) or MAIN, bold)
    return font.load_char(ord(letter), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


def _path(family: str, bold: bool) -> font_manager.FontPath:
    wanted = font_manager.FontProperties(
        family=[family], style="normal", weight="bold" if bold else "normal", stretch="normal"
    )
    return font_manager.findfont(wanted, fallback_to_default=False)


def _font(family: str, bold: bool) -> FT2Font:
    return font_manager.get_font(_path(family, bold))


def _tables(family: str, bold: bool) -> TTFont:
    path = _path(family, bold)
    return TTFont(path.path, fontNumber=path.face_index, recalcTimestamp=False, lazy=True)
