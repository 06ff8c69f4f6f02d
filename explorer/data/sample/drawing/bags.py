"""Bags."""

from .colours import GOLD, SILVER, TAN
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole


def handbag(pen: Pen, cut: str) -> None:
    if "saddle" in cut:
        pen.cord(whole("M0 11 C16 11 24 28 25 50"), 2)
        pen.cloth(whole("M0 45 L22 45 Q27 45 27.5 52 C30 76 18 87 0 87"))
        pen.shade(whole("M0 75.5 C16 75.5 27 68 27.5 54 L0 54"))
        pen.cloth(whole("M0 44.5 L22 44.5 Q27 44.5 27 51 C27 66 16 73 0 73"))
        pen.stitch(whole("M0 70.5 C15 70.5 24.5 64 24.5 48"))
        pen.solid(box(-3, 60, 3, 80, 2.5), pen.dark)
        pen.cord(box(-4, 66, 4, 72.5, 2), 1.1, GOLD)
        return
    pen.cord(whole("M0 17 C12 17 15.5 27 15.5 41"), 3, pen.dark)
    pen.solid(pair(box(19, 80, 24, 84)), GOLD)
    pen.cloth(whole("M0 39 L24 39 Q27.5 39 28 43 L33 76 Q33.5 82 27 82 L0 82"))
    pen.shade(whole("M0 66 L26 61 L30 54 L0 50"))
    pen.cloth(whole("M0 39 L24 39 Q27.5 39 28 43 L29.3 53 Q29.5 58 24 59 L0 63.5"))
    pen.stitch(whole("M0 61 L23 56.8 Q27 56 26.8 52 L25.6 42") + whole("M0 79.3 L30 79.3"))
    pen.cord(pair(oval(15.5, 40, 2.2)), 1, GOLD)
    pen.solid(box(-4.5, 58, 4.5, 67, 1.8), GOLD)
    pen.solid(oval(0, 62.5, 2.2, 1.1), pen.lining)


def backpack(pen: Pen, cut: str) -> None:
    pen.cord(whole("M0 11.5 Q7 11.5 7 21"), 2, pen.lining)
    pen.cord(pair("M17 26 C33 32 36 60 26 81"), 3.4, pen.lining)
    pen.solid(pair(box(22, 57, 31, 83, 3.5)), pen.dark)
    pen.cloth(whole("M0 19 C18 19 25 28 25.5 44 L26 80 Q26 88 18 88 L0 88"))
    if "hiking" in cut:
        pen.solid(box(-18, 62, 18, 83, 3), pen.dark)
        pen.shade(box(-24, 30, 24, 51, 9))
        pen.cloth(whole("M0 18 C18 18 25.5 23 25.5 38 Q25.5 48 16 48 L0 48"))
        pen.cord(pair("M11 32 L11 68"), 3, TAN)
        pen.cord(pair(box(8.3, 50, 13.7, 55.5)), 0.9, SILVER)
        return
    pen.seam(whole("M0 24.5 C15 24.5 20.5 32 21 48"), pen.lining, 1)
    pen.solid(whole("M0 80 L26 80 Q26 88 18 88 L0 88"), TAN)
    pen.cloth(box(-18, 54, 18, 81, 4))
    pen.cord(path("M-15 61 L15 61"), 0.8, SILVER)
    pen.solid(box(9.5, 61, 12, 68) + whole("M0 33.5 L5 39 L0 44.5"), TAN)
    pen.seam(pair("M1.1 37.3 L1.1 40.7"), pen.lining)


def tote(pen: Pen, cut: str) -> None:
    pen.cord(whole("M0 11 C9 11 11 24 11 42"), 2.2, pen.lining)
    if "woven" in cut:
        pen.cloth(whole("M0 41 L35 41 Q33 66 26 83 Q24.5 87 19 87 L0 87"))
        for y in range(47, 86, 4):
            pen.stitch(path(f"M{y % 8 / 4 - 36} {y} L36 {y}"))
        pen.cord(path("M-34.5 41.5 L34.5 41.5"), 2.6, pen.light)
    else:
        pen.cloth(whole("M0 38 L29 38 L26 84 Q25.8 88 21 88 L0 88"))
        pen.stitch(path("M-29 42 L29 42"))
        pen.solid(whole("M0 78 L26.4 78 L26 84 Q25.8 88 21 88 L0 88"), pen.dark)
    pen.cord(whole("M0 14 C11 14 14 26 14 51"), 2.6, TAN)
    pen.solid(pair(oval(14, 50, 0.9)), GOLD)


def clutch(pen: Pen, cut: str) -> None:
    if "envelope" in cut:
        pen.cloth(box(-38, 30, 38, 72, 3.5))
        pen.seam(pair("M36.5 70.5 L10 52"))
        pen.shade(whole("M0 63 L38 39 L0 39"))
        pen.cloth(whole("M0 30 L34.5 30 Q38 30 38 33.5 L38 37 L4 58.5 Q2 59.8 0 59.8"))
        pen.stitch(whole("M0 57.3 Q2 57.3 4 56 L35.5 36"))
        pen.solid(oval(0, 56, 3.4), GOLD)
        return
    pen.solid(beads(whole("M0 17 C14 17 24 26 27 42"), 2.3, 1), GOLD)
    pen.solid(pair(oval(2.6, 36.5, 2.8)), GOLD)
    pen.cloth(whole("M0 41 L28 41 C33 48 39 62 36 71 Q34 78 22 78 L0 78"))
    gathers = "M4 43 Q5 60 7 72 Q9 58 4 43 M14 43 Q18 58 20 72 Q21 56 14 43 M23 43 Q29 56 30 68 Q31 54 23 43"
    pen.shade(pair(gathers), 0.22)
    pen.cord(whole("M0 40.5 L25 40.5 Q29 40.5 31 47"), 2, GOLD)
