"""Shoes: one in profile with its toe to the right, or a pair of sandals from above."""

from .colours import GOLD, IVORY, RUBBER, SAND, TAN, THREAD, WHITE, brightness
from .pen import Pen
from .shapes import beads, box, oval, pair, path


def sneakers(pen: Pen, cut: str) -> None:
    if "high-top" in cut:
        pen.solid(path("M-14 30 L-10 20 Q-5 18 -3 22 L0 40 Z"), pen.dark)
        pen.cloth(path("M-39 65 C-41 52 -36 40 -37 25 Q-22 28 -8 24 C-5 38 6 47 24 51 Q41 53 41 65 Z"))
        pen.solid(oval(-24, 41, 5.5), IVORY)
        pen.solid(oval(-24, 41, 2.6))
        pen.stitch(path("M-15 27 C-12 44 0 54 18 57 L19 64 M-37 50 Q-27 53 -25 64"))
        laces = "M-11 30 L-6 28 M-8 36 L-3 33 M-5 42 L0 38 M0 47 L4.5 42 M6 50 L9.5 46 M12.5 53 L15 48"
    else:
        pen.solid(path("M-36 38 Q-22 36 -10 36 L-10 50 L-34 50 Z"), pen.lining)
        pen.solid(path("M-14 42 L-11 31 Q-6 28 -3 33 L2 42 Z"), pen.dark)
        collar = "M-39 65 C-41 55 -39 45 -37 36 C-31 35 -29 44 -21 43.5 Q-13 43 -8 35"
        pen.cloth(path(f"{collar} Q8 46 24 51 Q41 53 41 65 Z"))
        pen.solid(path("M-39 65 Q-40.5 56 -39 47 Q-27 50 -25 65 Z"), pen.dark)
        flash = TAN if brightness(pen.colour) > 0.88 else IVORY
        pen.solid(path("M-19 64 L-9 47 L-5 49 L-13.5 64 Z M-10 64 L-2 50.5 L2 52.5 L-4.5 64 Z"), flash)
        pen.stitch(path("M-12 42 Q4 52 19 56"))
        laces = "M-7 41 L-4 36.5 M-1.5 44.5 L1.5 40 M4 47.5 L7 43 M9.5 50 L12 45.7 M15 52 L17 47.8"
    pen.solid(path("M25 51.3 Q41 53 41 65 L22 65 Q21.5 56 25 51.3 Z"), IVORY)
    pen.cord(path(laces), 1.4, WHITE)
    pen.solid(path("M-40 63 Q0 65.5 42 62.5 Q44 71 37 73 L-37 73 Q-42 72 -40 63 Z"), WHITE)
    pen.seam(path("M-40 68.5 Q0 70 42 68"), pen.lining, 0.8)


def boots(pen: Pen, cut: str) -> None:
    if "hiking" in cut:
        pen.solid(path("M-8 28 L-5 18 Q1 16 2.5 20 L3 36 Z"), pen.dark)
        pen.cloth(path("M-34 72 C-37 58 -30 46 -32 26 L0 23 C0 38 8 48 24 53 Q39 55 38 72 Z"))
        pen.solid(path("M-32.5 23 Q-22 26 -9 21.5 L-8 28 Q-20 34 -32 31 Q-34.5 27 -32.5 23 Z"), RUBBER)
        pen.solid(path("M-34 72 Q-36 62 -33.5 53 Q-20 55 -17 72 Z"), pen.dark)
        pen.solid(path("M25 53.3 Q39 55 38 72 L20 72 Q19 60 25 53.3"), pen.dark)
        pen.stitch(path("M-8 30 C-7 45 1 54 15 58 M-31 38 Q-14 42 -8 70"), THREAD)
        laces = "M-4 30 L1 28 M-2.5 37 L3 34.5 M1 43.5 L6 40 M6 48.5 L10.5 44.5 M12 52.5 L15.5 48.5"
        pen.cord(path(laces), 1.3, THREAD)
        for x in (-33, -25.5, -18, 2, 10, 18, 26):
            pen.solid(box(x, 76, x + 5.5, 82), RUBBER)
        pen.solid(path("M-35 72 L39.5 72 Q39.5 79 33 79.5 L0 79.5 Q-6 75 -12 79.5 L-35 79.5 Z"), RUBBER)
        pen.solid(box(-35.5, 69.5, 40, 73.5, 2), SAND)
        return
    pen.cord(path("M-27 24 L-29 16 L-25.5 16 L-24 24"), 1.6, pen.dark)
    pen.solid(path("M-32 70 L-13 72 L-14 83 L-30.5 83 Z"), RUBBER)
    shaft = "M-32 71 C-36 58 -27 48 -29 22 Q-14 24 0 21 C-1 38 1 49 13 56"
    pen.cloth(path(f"{shaft} C24 62 38 62 38.5 78 Q14 83 -4 75 Q-14 71 -32 71"))
    pen.solid(path("M-21 23 L-7.5 22.5 L-8 47 C-9 55 -19 55 -20 47 Z"), pen.lining)
    pen.seam(path("M-17.5 24 L-17 50 M-14.2 24 L-14.2 52 M-11 24 L-11.3 50"), pen.dark, 0.4)
    pen.stitch(path("M-14 54 Q-13 63 -10 72"))
    pen.cord(path("M-31.5 71.5 Q-14 71.5 -4 76 Q14 84.5 38.5 79"), 2.6, RUBBER)
    pen.shine(path("M13 60 Q22 64.5 29 66.5"))


def heels(pen: Pen, cut: str) -> None:
    if "block" in cut:
        pen.solid(path("M-33 44 L-17 52 L-19.5 79 L-29 79 Q-29 60 -33 44 Z"), pen.dark)
        pen.cord(path("M-30 28 L-28.5 17"), 2.4)
        pen.cord(path("M-29 17 Q-18 23 -7 18.5 Q-17 13 -29 17"), 2)
        pen.cord(box(-20, 18, -16, 22.6), 0.7, GOLD)
    else:
        pen.solid(
            path("M-34 42 L-20 50 C-26 56 -26.5 66 -26.5 79 L-29.5 79 C-29.5 64 -30 54 -34 42 Z"), pen.dark
        )
    pen.solid(path("M-29 25 C-14 31 -4 50 19 63 L8 70 L-26 40 Z"), SAND)
    pen.cloth(
        path(
            "M-29 24 C-23 38 -11 50 -1 61 C5 67 12 66 19 62 C27 67 37 71 40 77 Q26 80 9 79 "
            "C-3 78 -6 62 -18 53 C-24 49 -31 49 -34 43 Q-36.5 33 -29 24 Z"
        )
    )
    pen.cord(path("M-21 51.5 C-6 60 -4 78.5 9 79.2 Q26 80.3 39.5 77.6"), 0.8, pen.lining)
    pen.shine(path("M20 66.5 Q27 70 31 73 M-30.5 32 Q-32 37 -30.5 41"))


def loafers(pen: Pen, cut: str) -> None:
    pen.solid(path("M-39 63 L-18 63 L-18.5 71 L-38 71 Z"), RUBBER)
    pen.solid(path("M-37 42 Q-20 39.5 -2 40 L-2 52 L-34 52 Z"), SAND)
    opening = "M-39 64 Q-42 52 -37 41.5 C-26 47 -14 49 -7 45 L-3 37"
    pen.cloth(path(f"{opening} Q2 36 6 41 C18 50 42 50 42 65 Q16 71 -18 64 Z"))
    pen.seam(path("M4 48 C16 55 30 57 38.5 56.5"))
    pen.stitch(path("M4 50 C16 57 30 59 39.5 58.5 M-38 45 C-26 50 -14 52 -7 48.5 M-30 49 Q-27 56 -28 63"))
    pen.solid(path("M3 39 L11 44.5 Q5 50 2 57 L-6.5 54 Q-3 45 3 39 Z"), pen.dark)
    if "snaffle" in cut:
        pen.cord(path("M4 46 L0.5 50.5"), 1.4, GOLD)
        pen.cord(oval(5.6, 43.8, 2.1) + oval(-1, 52.6, 2.1), 1, GOLD)
    else:
        pen.solid(path("M5 43.5 Q4 48 0.5 50 Q1.5 46 5 43.5 Z"), pen.lining)
    pen.cord(path("M-39 64.3 L-18 64.5 Q14 74 42 66"), 2.2, RUBBER)
    pen.shine(path("M16 50 Q23 53 30 53.8"), 1.2)


def sandals(pen: Pen, cut: str) -> None:
    sole = "M14 13 C24 12 32 24 32 38 C32 52 28 60 28 73 C28 91 8 91 8 74 C8 62 11 56 7.5 44 C4 32 4 14 14 13"
    if "flip-flops" in cut:
        pen.cloth(pair(sole))
        pen.shade(pair(oval(18, 75, 6.5, 8)), 0.08)
        pen.cord(pair("M9.5 53 Q8 37 14.5 27 Q27 36 29 53"), 3.2, IVORY)
        pen.solid(pair(oval(14.5, 27, 2)), GOLD)
        return
    pen.cord(pair(sole), 1.6, TAN)
    pen.solid(pair(sole), (236, 217, 184))
    pen.shade(pair(oval(18, 77, 6, 7)), 0.08)
    pen.cloth(pair("M4.3 27 Q17 22 31 28 L32.8 35.5 Q18 30 4.6 35 Z"))
    pen.cloth(pair("M6 42 Q19 38 32.6 43 L31 51 Q19 46 8.3 50 Z"))
    pen.cord(pair("M7.6 69 Q18 62 28.6 69"), 3.2)
    pen.cord(pair(box(23, 41.5, 28, 49) + oval(24.5, 66.7, 2)), 0.8, GOLD)
    pen.solid(pair(beads(path("M15 44 L19 44"), 4, 0.4)), pen.lining)
