"""Hats, scarves, ties, belts and sunglasses."""

from .colours import GOLD, IVORY, NAVY, SILVER, TAN, brightness
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole


def cap(pen: Pen, cut: str) -> None:
    pen.solid(oval(-9, 26.5, 3.4, 2.2), pen.dark)
    pen.cloth(path("M-38 62 C-41 40 -28 27 -9 27 C9 27 20 38 21 56 Q-6 68 -38 62 Z"))
    pen.seam(path("M-9 27 C-18 34 -21 48 -19.5 64 M-9 27 C2 31 8 42 9 58"))
    pen.stitch(path("M-38 58.5 Q-26 61 -16 60.5"))
    pen.solid(oval(-27, 42, 0.9) + oval(-8, 38, 0.9), pen.lining)
    pen.solid(
        path("M-16 64 Q2 53 21 54 C31 56 40 62 43 69 C34 67 27 75 15 75 C3 75 -4 67 -16 64 Z"), pen.dark
    )
    pen.stitch(path("M-7 63.5 C2 67 7 72 15 72 C25 72 30 65.5 37 65.3"), pen.light)


def beanie(pen: Pen, cut: str) -> None:
    if "bobble" in cut:
        pen.solid(beads(oval(0, 19, 7.5), 3.4, 2.3), pen.light)
        pen.solid(oval(0, 19, 6), pen.light)
        pen.seam(oval(0, 19, 6), pen.light, 4.4)
        pen.stitch(oval(0, 19, 6) + oval(0, 19, 3))
    pen.cloth(whole("M0 26 C19 26 28 42 28 66 L0 66"))
    pen.seam(pair("M2 27 Q6 40 6 64 M5 27.5 Q16 38 17.5 64"), width=0.4)
    pen.ribbing(whole("M0 61 Q16 61 29 63 Q31.5 72 29.5 82 Q16 80.5 0 80.5"), 2.8)
    pen.solid(box(10, 66.5, 20, 76), TAN)


def sun_hat(pen: Pen, cut: str) -> None:
    ribbon = NAVY if brightness(pen.colour) > 0.55 else IVORY
    if "bucket" in cut:
        pen.cloth(whole("M0 52 L24 52 Q32 60 38 70 Q22 78 0 78"))
        pen.stitch(whole("M0 74.5 Q20 74.5 35 67.3") + whole("M0 70.5 Q18 70.5 32 63.8"))
        pen.cloth(whole("M0 26 Q14 26 19.5 30 Q23 40 24.5 54 Q14 60 0 60"))
        pen.seam(whole("M0 35 Q14 35 19.5 30"))
        pen.solid(whole("M0 55 Q14 55 24 49.5 L24.7 54.5 Q14 60.5 0 60.5"), pen.dark)
        return
    pen.cloth(whole("M0 45 C22 45 42 52 44 61 C44 70 28 71 18 74 Q9 76.5 0 76"))
    pen.stitch(oval(0, 60, 37, 11) + oval(0, 58.5, 29, 8.3))
    pen.cloth(whole("M0 27 C14 27 18.5 35 20 56 Q12 62 0 62"))
    pen.solid(whole("M0 54.5 Q12 54.5 19.3 49 L20.2 56.3 Q12 62.3 0 62.3"), ribbon)
    pen.solid(path("M15 56 L29 67 L24 67.5 L23 71 Z M15 56 C21 46 30 51 27 56 Q23 60 15 56 Z"), ribbon)
    pen.solid(oval(15.5, 56, 2.3), ribbon)


def scarf(pen: Pen, cut: str) -> None:
    if "silk" in cut:
        pen.solid(whole("M0 19 Q16 19 23 24 L18 34 Q10 27 0 27"), pen.lining)
        pen.cloth(
            path(
                "M0 50 C-14 54 -24 68 -24 84 C-10 80 0 68 2 52 Z M0 50 C14 52 27 62 29 77 C14 76 3 66 -1 52 Z"
            )
        )
        pen.cloth(pair("M22.5 23.5 C32 34 19 49 1 54 L0 46 C10 42 19 34 18.5 25 Z"))
        pen.shade(pair("M1 53 Q8 64 16 70 Q10 60 1 53"), 0.2)
        pen.cloth(box(-5, 44.5, 5, 55.5, 4))
        return
    for left, hem in ((-19, 84), (3, 76)):
        fringe = (left + 1 + step * 2.5 for step in range(7))
        pen.cord(path(" ".join(f"M{x} {hem} L{x} {hem + 6}" for x in fringe)), 0.9)
    pen.cloth(path("M-17 30 L-1 34 L-2 84 L-19 84 Z"))
    pen.cloth(path("M2 34 L18 30 L20 76 L3 76 Z"))
    pen.shade(whole("M0 47 Q14 46 22 36 L0 30"))
    pen.solid(oval(0, 19, 19, 8), pen.lining)
    pen.cloth(whole("M0 25 Q13 25 18.5 17 C26 22 26 31 20 37 Q12 43.5 0 43.5"))
    pen.seam(path("M-20 25 Q-8 36 13 31 M-11 37.5 Q8 41 21 29"), width=0.4)


def tie(pen: Pen, cut: str) -> None:
    pen.cord(whole("M0 8.5 Q9 8.5 12.5 11 Q10 17 3 22"), 2.6, pen.dark)
    pen.cloth(path("M0 28 L4 28 Q12 48 16.5 68 L13.5 75 L7 71 Z"))
    pen.cloth(whole("M0 27 L3.3 27 C7 42 9.5 64 10 82 L0 93"))
    pen.shade(whole("M0 38 L1.6 29 L0 29"), 0.3)
    pen.cloth(whole("M0 19 Q4 19 6.5 18 Q6 25 3.3 29.5 L0 29.5"))


def belt(pen: Pen, cut: str) -> None:
    metal = SILVER if "studded" in cut else GOLD
    pen.solid(whole("M0 32 C22 32 39 36 39 43 L39 54 C36 47 20 44 0 44"), pen.lining)
    pen.cloth(whole("M0 54 C22 54 39 50 39 43 L39 55 C39 62 22 66.5 0 66.5"))
    pen.stitch(whole("M0 56 C22 56 36 52.5 38.5 48") + whole("M0 64.6 C22 64.6 36 60.5 38.5 55"))
    pen.solid(path("M-4 54 Q12 54.3 23 52.4 Q29 54 30.5 57 Q29 62 23 64.6 Q12 66.6 -4 66.5 Z"))
    if "studded" in cut:
        pen.solid(beads(path("M-35 55 Q-28 58.5 -18 59.6 M14 60 L25 58.3"), 5.5, 1.4), metal)
    else:
        pen.solid(beads(path("M13 60 L24 58.5"), 5.5, 0.7), pen.lining)
    pen.solid(box(5, 53, 9, 67.5), pen.dark)
    pen.cord(box(-13, 51.5, 1, 69, 3.5), 2.2, metal)
    pen.cord(path("M-13 60.3 L-3 60.3"), 1.3, metal)


def sunglasses(pen: Pen, cut: str) -> None:
    if "round" in cut:
        lens, rim = oval(20, 54, 14.5), 2.2
    elif "cat-eye" in cut:
        lens, rim = path("M6 49 C12 42 28 43 39 40 C38 56 32 65 20 65 C11 65 6 58 6 49 Z"), 3.4
    elif "aviator" in cut:
        lens, rim = path("M5 48 C6 41 30 40 35 46 C40 56 35 69 25 68.5 C15 68 4.5 57 5 48 Z"), 1.2
        pen.cord(path("M-14 42 L14 42"), 1)
    else:
        lens, rim = path("M6 47 Q7 43 20 43 Q34 43 36 46 C36 60 32 65 21 65 C11 65 7 60 6 47 Z"), 3.8
    pen.cord(pair("M35 47 L40 46 L29 29 Q26 26 22 30"), min(rim, 2.2), pen.dark)
    pen.cord(whole("M0 47 Q3 47 6 49.5"), rim)
    pen.solid(pair(lens), (66, 66, 80))
    pen.shine(path("M13 55 L20 47.5 M18 57 L25 49.5 M-27 55 L-20 47.5 M-22 57 L-15 49.5"), 1.5)
    pen.cord(pair(lens), rim)
