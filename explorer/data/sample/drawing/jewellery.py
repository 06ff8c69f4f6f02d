"""Watches, necklaces and earrings."""

import math

from .colours import GOLD, IVORY, RUBBER, SILVER
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole


def watch(pen: Pen, cut: str) -> None:
    pen.cloth(whole("M0 8 Q8 8 8.5 14 L10 34 L10 66 L8.5 87 Q7 93 0 93"))
    if "sports" in cut:
        pen.seam(path(" ".join(f"M-6 {y} L6 {y}" for y in (15, 20, 25, 75, 80, 85))), width=0.9)
        pen.solid(pair(box(16, 41, 21, 46) + box(16, 54, 21, 59)), SILVER)
        pen.solid(box(-18.5, 30, 18.5, 70, 10), pen.dark)
        pen.solid(oval(0, 50, 14.5), RUBBER)
        hands = IVORY
    else:
        pen.stitch(pair("M6.5 16 L8 34 M8 66 L6.5 86"))
        pen.solid(beads(path("M0 75 L0 87"), 4, 0.6), pen.lining)
        pen.cord(box(-9, 8, 9, 15, 2.5), 1.3, GOLD)
        pen.solid(box(16, 47.5, 21, 52.5), GOLD)
        pen.solid(oval(0, 50, 18), GOLD)
        pen.solid(oval(0, 50, 15.3), IVORY)
        hands = RUBBER
    for hour in range(12):
        x, y = math.sin(hour * math.tau / 12), math.cos(hour * math.tau / 12)
        pen.seam(path(f"M{11 * x} {50 + 11 * y} L{13 * x} {50 + 13 * y}"), hands, 0.6 if hour % 3 else 1.1)
    pen.seam(path("M-6 46 L0 50 L8.5 43.5"), hands, 1.2)
    pen.solid(oval(0, 50, 1.2), GOLD)


def necklace(pen: Pen, cut: str) -> None:
    if "bead" in cut:
        strand = whole("M0 82 C20 82 31 58 30 40 C29 24 17 15 4 15")
        pen.cord(path("M-4 15 L4 15"), 1.6, GOLD)
        pen.solid(beads(strand, 7, 3.4))
        pen.shine(beads([points - 1 for points in strand], 7, 0.4), 1.3)
        return
    pen.solid(beads(whole("M0 61 C10 54 26 40 26 26 C26 14 12 11 1 11"), 2.1, 1), GOLD)
    pen.cord(oval(0, 62.5, 1.8), 0.9, GOLD)
    stone = whole("M0 65 C4 70 10 75 10 81 C10 87 5 90 0 90")
    pen.cord(stone, 2.2, GOLD)
    pen.solid(stone)
    pen.shade(path("M0 65 C4 70 10 75 10 81 C10 87 5 90 0 90 Q7 81 0 65"), 0.18)
    pen.shine(path("M-3 74 Q-6.5 79 -5.5 83"))


def earrings(pen: Pen, cut: str) -> None:
    if "hoop" in cut:
        pen.cord(pair("M21 37 L21 28 Q21 23 16.5 24"), 0.9, GOLD)
        pen.cord(pair(oval(21, 53, 15.5, 17)), 3.6)
        pen.shine(path("M7.5 45 Q10 39 15.5 37 M-34.5 45 Q-32 39 -26.5 37"), 1.2)
        pen.solid(pair(box(18, 33, 24, 39, 2)), GOLD)
        return
    pen.cord(pair("M18 42 L18 31 C18 27 23 25 22.5 21 C22 15 13 15 12.5 22 L12 29"), 1, GOLD)
    pen.solid(pair(oval(18, 36, 3.2)), GOLD)
    if "tassel" in cut:
        pen.ribbing(pair("M15 47 L21 47 Q27 62 28.5 80 Q18 83 7.5 80 Q9 62 15 47 Z"), 1.9)
        pen.solid(pair(oval(18, 45, 4.4)))
        pen.solid(pair(box(13.5, 48, 22.5, 51)), GOLD)
        return
    stones = pair("M18 42 C22 51 29 59 29 67 C29 81 7 81 7 67 C7 59 14 51 18 42 Z")
    pen.cord(stones, 2, GOLD)
    pen.solid(stones)
    pen.shade(pair("M18 42 C22 51 29 59 29 67 Q29 77 18 77.5 Q26 66 18 42"), 0.16)
    pen.shine(pair("M14.5 57 Q10.5 64 11.5 69"))
