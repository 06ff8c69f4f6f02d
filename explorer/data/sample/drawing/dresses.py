"""Dresses."""

from .colours import GOLD, IVORY, TAN
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole


def sundress(pen: Pen, cut: str) -> None:
    pen.cord(pair("M8.5 22 L9.5 8.5"), 1.5)
    pen.cloth(whole("M0 76 L25 75 Q29 81 30.5 87 Q26 91 21 89.5 Q16 93.5 10 91.5 Q5 94 0 93"))
    pen.seam(pair("M8.5 80 L10 91.5 M18 78 L21 89.5"), width=0.35)
    pen.cloth(whole("M0 40 L10.5 40 C18 50 23 64 26.5 77 Q14 83 0 83"))
    pen.shade(pair("M3 44 L5.5 83 L9.5 82.5 Z M8 44 L17 81 L20.5 80 Z"), 0.1)
    pen.cloth(whole("M0 25 Q4 19.5 9 19.5 Q12 22 13.5 26 Q13 34 10.5 41 L0 41"))
    pen.solid(box(-11, 39, 11, 42.6), pen.dark)
    pen.cord(pair("M0 41 C7 35 9 45 0 41 Q3 46 3.5 52"), 1, pen.dark)


def evening_dress(pen: Pen, cut: str) -> None:
    if "gown" in cut:
        pen.solid(whole("M0 14 L9 12 L9 28 L0 28"), pen.lining)
        pen.cloth(whole("M0 33 L8.5 33 C15 44 13 58 17 72 Q20 84 26 92 Q19 95 13 93.5 Q6 96 0 95"))
        pen.shade(path("M2 38 Q3 70 6 95 L12 94 Q6 68 2 38 M-5 44 Q-9 74 -17 94 L-12 94 Q-7 72 -5 44"), 0.18)
        pen.shine(path("M-8 43 Q-10 52 -10.5 62 M-1.5 56 Q-2 74 -4 90"), 1)
        pen.cloth(whole("M0 24 Q5 16 6.5 5.5 L10 6 Q9.5 15 12 20 Q11.5 27 8.5 34 L0 34"))
        pen.seam(path("M0 24 L-6 33"))
        pen.solid(box(-9, 32.5, 9, 34.8), GOLD)
        return
    pen.solid(oval(0, 81, 28, 5), pen.lining)
    pen.cloth(whole("M0 42 L10 42 C22 50 28 65 32 79 Q28 84 22 82 Q17 87 10 84 Q5 87 0 86.5"))
    pen.shade(pair("M3 46 Q7 66 10 84 L14 85 Q10 62 3 46 M7.5 46 Q18 62 22 82 L26 82.5 Q20 58 7.5 46"), 0.18)
    pen.cloth(whole("M0 24 Q7 18 14 21 Q14 33 10 43 L0 43"))
    pen.seam(pair("M7.5 27 Q7.5 35 5 42"), width=0.35)
    pen.cloth(pair("M0 23.5 Q9 19.5 17.5 15.5 Q21 18 21.5 23.5 Q10 28.5 0 28 Z"))
    pen.solid(box(-10.6, 41, 10.6, 45), pen.lining)
    pen.solid(oval(0, 43, 2.6, 1.9), GOLD)


def day_dress(pen: Pen, cut: str) -> None:
    if "sheath" in cut:
        pen.solid(whole("M0 11 Q5 11 8 9 L8 22 L0 22"), pen.lining)
        pen.cloth(pair("M13 11 Q19 12 21.5 21 L14 25 Z"))
        pen.cloth(whole("M0 18 Q7 18 8 9 L15 11.3 Q13.5 19 15 27 Q14 35 11.5 42 C19 54 17 70 14 90 L0 91"))
        pen.seam(pair("M14 22 Q6 27 6 42 Q9.5 56 7.5 90"), width=0.35)
    else:
        pen.cloth(pair("M14 12.5 Q19 13.5 21 18 L26 28.5 L18 32.5 L13 25 Z"))
        pen.cloth(whole("M0 11 L6 10 L15.5 13 Q14 20 15 28 Q14 36 11.5 42 C18 54 22 72 25 88 Q13 92 0 92"))
        pen.shade(pair("M7 46 L13 91 L17 90 Z"), 0.1)
        pen.solid(box(-1.7, 17, 1.7, 92, 0.2))
        pen.solid(beads(path("M0 24 L0 85"), 7.6, 0.75), IVORY)
        pen.solid(whole("M0 7.5 L5.5 7.5 L5.5 13 L0 19"), pen.lining)
        pen.solid(pair("M5.5 7.3 Q5 14 0 19 L6 21.5 Q9 16 8.7 11 Z"))
    pen.solid(box(-12, 40.3, 12, 43.6, 0.6), TAN if "shirt" in cut else pen.lining)
    pen.cord(box(-2, 40, 2, 43.9), 0.7, GOLD)
