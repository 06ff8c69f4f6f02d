"""Trousers, shorts and skirts."""

from .colours import GOLD, IVORY, RUBBER, THREAD
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole

WAISTBAND = whole("M0 10 Q9 10 15.5 8.5 L16.3 13 Q9 14.6 0 14.6")
BELT_LOOPS = pair(box(9, 9, 10.6, 14.8, 0.4))
SLIM_LEGS = "M0 12 L16 12 C20 22 20 32 19 44 C18 60 17 76 16 92 L6.5 92 C5.5 74 3.5 54 0 38"
STRAIGHT_LEGS = "M0 12 L16 12 C20 22 20.3 32 20.3 44 L20 92 L5.5 92 C4.5 74 3 54 0 38"
TAPERED_LEGS = "M0 12 L16 12 C22 22 22.5 34 22 46 L18.3 92 L4.5 92 C3.5 74 2 54 0 38"
PALAZZO_LEGS = "M0 12 L16 12 C21 22 23 32 24.5 44 L29 90 Q16 94 2 92 C2 74 1.5 54 0 38"
WIDE_LEGS = "M0 12 L16 12 C20 22 21 32 22 44 L26 91 Q15 93.5 3.5 92 C3 74 2 54 0 38"


def jeans(pen: Pen, cut: str) -> None:
    pen.cloth(whole(SLIM_LEGS if "slim" in cut else WIDE_LEGS if "wide-leg" in cut else STRAIGHT_LEGS))
    pen.seam(pair("M3 35 L9 33.5 M4 38.5 L11 38.5"), pen.light, 0.4)
    if "straight" in cut:
        pen.solid(pair(box(5, 86.5, 20.5, 92.3, 0.6)), pen.light)
    pen.seam(path("M0 14 L0 38") + pair("M8 14.5 Q9 22 18.6 22.5"))
    pen.stitch(path("M3.6 15 L3.6 27 Q3.6 31 0 32") + pair("M6.5 15 Q7.5 23.5 19 24"), THREAD)
    pen.stitch(pair("M1.8 40 C4.5 56 7 74 7.8 86"), THREAD)
    pen.solid(WAISTBAND)
    pen.solid(BELT_LOOPS, pen.dark)
    pen.solid(oval(0, 12.3, 1.3) + pair(oval(17, 21, 0.6)), GOLD)


def trousers(pen: Pen, cut: str) -> None:
    pen.cloth(whole(PALAZZO_LEGS if "wide-leg" in cut else STRAIGHT_LEGS if "cargo" in cut else TAPERED_LEGS))
    pen.seam(path("M0 14 L0 38 M3.2 15 L3.2 27 Q3.2 30 0 31") + pair("M13 14 L19 27"))
    if "cargo" in cut:
        pen.solid(pair(box(10.5, 42, 21.6, 56, 1.5)))
        pen.solid(pair(box(10, 40.5, 22, 45.5) + box(5.3, 88.5, 20.2, 92.5)), pen.dark)
        pen.solid(pair(oval(16, 43.3, 0.8)), RUBBER)
        pen.seam(pair("M16 46 L16 56 M7 64 Q12 65.5 17 64"))
    else:
        hem = 15.5 if "wide-leg" in cut else 11.3
        pen.shade(pair(f"M8 15 Q10.5 30 {hem} 92 L{hem + 1.6} 92 Q12.5 36 8 15"), 0.1)
        pen.seam(pair(f"M8 15 Q10.5 30 {hem} 92"), width=0.35)
    pen.solid(WAISTBAND)
    pen.solid(BELT_LOOPS, pen.dark)
    pen.solid(oval(0, 12.3, 1.1), RUBBER)


def leggings(pen: Pen, cut: str) -> None:
    pen.cloth(
        whole(
            "M0 12 L13.5 12 C19 24 18.5 36 15.5 52 C14 60 15.8 66 14.6 73 L11.8 93 L6.3 93 "
            "C6 82 4 72 5 60 C4.5 52 2 44 0 36"
        )
    )
    pen.seam(pair("M13 18 C17 28 15.5 40 13.2 52 C12 60 13.5 66 12.6 73 L10.3 90"), IVORY, 1)
    pen.seam(path("M0 17 L0 36") + pair("M6.2 90 L12.2 90"))
    pen.solid(whole("M0 9 Q8 9 12.8 7.5 L15.3 16.5 Q8 19 0 19"), pen.dark)


def shorts(pen: Pen, cut: str) -> None:
    pen.cloth(whole("M0 27 L23 27 C28 40 31 56 33.5 71 L5.5 76.5 Q3 64 0 56"))
    pen.seam(path("M0 30 L0 56") + pair("M16 31 Q18 41 27.7 43"))
    band = whole("M0 25 Q13 25 22.5 23.3 L24 29.8 Q13 31.8 0 31.8")
    if "drawstring" in cut:
        pen.ribbing(band)
        pen.cord(pair("M32.8 70.4 L6 75.6"), 1.3, IVORY)
        pen.cord(pair("M0 29 C9 24 11 35 0 29 Q4 36 4.5 44"), 0.9, IVORY)
        return
    pen.seam(path("M4.5 32 L4.5 45 Q4.5 49 0 50"))
    pen.solid(band)
    pen.solid(pair("M33 65.5 L34.3 71.5 L5.3 77.2 L3.8 71.2 Z"), pen.light)
    pen.solid(pair(box(13, 24, 15.2, 32, 0.5)), pen.dark)
    pen.solid(oval(0, 28.4, 1.6), GOLD)


def skirt(pen: Pen, cut: str) -> None:
    if "pencil" in cut:
        pen.solid(box(0, 60, 15, 83), pen.lining)
        slit_hem = "L11 85.5 L8.5 66 L6.5 86 Q-6 86.5 -17 85"
        pen.cloth(path(f"M-14 20 L14 20 C24 36 21 58 17 85 {slit_hem} C-21 58 -24 36 -14 20"))
        pen.seam(path("M7 21 Q9.5 34 8.5 66 M-7 21 Q-8.5 27 -8.7 34"))
    elif "pleated" in cut:
        pen.cloth(whole("M0 20 L14 20 C21 36 28 60 33 80 Q18 87 0 87"))
        for step in range(-5, 5):
            top, hem = step * 2.7 + 1.3, step * 6.4 + 3.2
            pen.shade(path(f"M{top} 21 L{hem} 88 L{hem + 2.4} 88 Z"), 0.16)
            pen.seam(path(f"M{top} 21 L{hem} 88"), width=0.3)
    elif "tiered" in cut:
        pen.cloth(whole("M0 58 L24 58 Q30 68 33 80 Q28 85 22 83.5 Q17 88 10 85.5 Q5 88 0 87"))
        pen.seam(pair("M7 62 L10 85.5 M17 60 L22 83.5"), width=0.35)
        pen.cloth(whole("M0 38 L19 38 Q24 48 26.5 60 Q14 65 0 65"))
        pen.cloth(whole("M0 20 L14 20 Q19 29 21 40 Q11 43.5 0 43.5"))
        pen.seam(pair("M4 44 L4.5 51 M11 43 L12.5 50 M17 42 L19 48"), width=0.35)
    else:
        pen.cloth(whole("M0 20 L14 20 C21 32 26 52 29.5 70 Q15 75 0 75"))
        pen.solid(box(-2.6, 21, 2.6, 75, 0.2))
        pen.seam(pair("M10 22 Q11 33 20.5 35"))
        pen.stitch(whole("M0 72.3 Q15 72.3 29 67.3"))
        pen.solid(beads(path("M0 28 L0 68"), 10, 1.4), GOLD)
    pen.solid(whole("M0 16.5 Q8 16.5 13.6 15.3 L14.6 21 Q8 22.4 0 22.4"), pen.dark)
