"""Jackets and coats."""

from .colours import GOLD, IVORY, RUBBER, SILVER, THREAD
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole
from .tops import CUFFS, KNIT_BODY, KNIT_HEM, LONG_SLEEVES, shirt_collar


def blazer(pen: Pen, cut: str) -> None:
    pen.cloth(pair("M21 18 C26 18.5 28 21 29 28 C32 45 35 63 35.5 81 L26.5 82.5 C25 66 22 52 18 42 Z"))
    pen.solid(whole("M0 12.5 L8 12.5 L18 50 L15 82 L0 82"), pen.lining)
    pen.cloth(
        pair("M8 13.5 L23.5 18.5 Q22 40 19.5 55 Q22 70 23 84 Q12 87.5 6 86 Q1 82 -1 66 L-1 56 L10 30 Z")
    )
    pen.solid(whole("M0 11.5 L8 11.5 L8.5 16 L0 16"), pen.dark)
    pen.shade(pair("M0 57 Q13 44 18 29 L12 24 Z"))
    pen.solid(pair("M8 11.5 Q11.5 15 14.5 22.5 L11 25.5 L16.5 27 Q11 44 -0.5 56 C4 42 7.5 26 8 11.5 Z"))
    pen.solid(pair("M9.5 67 L19.5 66 L20 70 L10 71 Z"), pen.dark)
    pen.solid(pair(beads(path("M32.7 73.5 L33 78.5"), 2.5, 0.55)), GOLD)
    if "double-breasted" in cut:
        pen.solid(pair(beads(path("M5 56 L5 72"), 8, 1.3)), GOLD)
    else:
        pen.solid(beads(path("M1.6 59 L1.6 67"), 8, 1.3), RUBBER)
        pen.solid(path("M14.5 38 L16.5 34.5 L18 36 L19.3 34.8 L20 37.5 Z"), IVORY)


def trench_coat(pen: Pen, cut: str) -> None:
    pen.cloth(pair("M16 14 C22 15 23.5 19 25 26 C27.5 39 30 52 31 66 L23 67.5 C21.5 55 18 44 14 34 Z"))
    pen.solid(pair("M22.3 60.5 L30.6 59.2 L30.9 62 L22.7 63.3 Z"), pen.dark)
    pen.cloth(whole("M0 11 L7 10 L18.5 14.5 C17.5 26 16.5 36 14.5 47 Q20 68 23 91 Q12 93.5 0 93.5"))
    pen.seam(path("M-7 32 L-7.5 48 L-9 93") + pair("M12 57 L15.5 67"))
    pen.shade(path("M-7.5 50 L-9 93 L-12 93 Z M7 54 L12 93 L8.5 93 Z"))
    pen.cord(pair("M10 12 L17.5 15"), 1.7, pen.dark)
    pen.solid(whole("M0 7 L6.5 7 L6 15 L0 25"), pen.lining)
    pen.solid(pair("M6 15 L14.5 21 Q9 30 -3 35 L0 25 Z"))
    pen.solid(pair("M6.5 6.5 Q11 10 13.5 17.5 L8.5 19 L4.8 16.5 Z"))
    pen.solid(pair(beads(path("M5 36 L5 42"), 6, 1.1) + beads(path("M5.3 56 L5.6 64"), 8, 1.1)), RUBBER)
    pen.solid(path("M3 48 Q8 55 8.5 69 L12 67 Q11 54 6 47 Z") + box(-15, 45.3, 15, 49.7), pen.dark)
    pen.cord(box(-2.8, 44.8, 2.8, 50.2), 0.8, GOLD)


def puffer(pen: Pen, cut: str) -> None:
    if "gilet" not in cut:
        pen.ribbing(CUFFS)
        pen.cloth(
            pair(
                "M19 20 C28 19 33 25 33 33 Q37.5 38 36.5 45 Q40.5 50 39 57 Q42 62 40.3 68 Q42 74 38.5 79 "
                "L29 80 Q24 60 18 42 Z"
            )
        )
        pen.seam(pair("M33 33 Q28 36 22 35 M36.5 45 Q30 48 23 47 M39 57 Q32 60 25 59 M40.3 68 Q33 71 26 70"))
    pen.cloth(
        whole(
            "M0 17 L11 17 Q18 18 22 21 Q23 27 21.5 33 Q25 39 23.3 45 Q26 51 23.6 57 Q26 63 23.6 69 "
            "Q26 77 21.5 82 Q12 84.5 0 84"
        )
    )
    for y in (33, 45, 57, 69):
        pen.shade(whole(f"M0 {y + 2} Q14 {y + 2.5} 23 {y} Q14 {y - 0.5} 0 {y - 1}"), 0.1)
        pen.seam(whole(f"M0 {y + 2} Q14 {y + 2.5} 23 {y}"))
        pen.shine(pair(f"M6 {y + 5.4} Q12 {y + 5.4} 17.5 {y + 4.4}"))
    pen.solid(whole("M0 9.5 Q7 9.5 11 11 L10 20 L0 20"), pen.lining)
    pen.cloth(pair("M0 17.5 Q7 16 11 10.5 Q14 15 12.5 21 Q7 25.5 0 26 Z"))
    pen.cord(path("M0 18 L0 83.5"), 1.2, pen.lining)
    pen.solid(box(-1.1, 25, 1.1, 30.5), SILVER)


def biker_jacket(pen: Pen, cut: str) -> None:
    pen.cloth(LONG_SLEEVES)
    pen.cord(pair("M34.5 67 L35.6 77.5"), 0.7, SILVER)
    pen.shine(pair("M26 26 Q29 34 31 46"), 1)
    pen.cloth(whole("M0 16 L9 15 L23 19.5 C21.5 28 21.5 36 22 42 Q21 58 20 74 L0 75"))
    pen.solid(whole("M0 12.5 L8.5 12.5 L8 22 L0 37"), pen.lining)
    pen.solid(path("M-7.5 21 L-19.5 29 L-5 45 L1 37 Z M7.5 21 L20 29.5 L-7 47 L0 35 Z"), pen.dark)
    pen.solid(pair("M8.5 12 Q14 16 18 23.5 L10.5 26 L6.8 22.5 Z"))
    pen.cord(path("M-7 47 L-3 70 M8 46 L17 43 M11 54 L15.5 64 M-12 54 L-16 64"), 0.9, SILVER)
    pen.solid(whole("M0 70.5 L20.3 69.5 L20.3 75.5 L0 76.5"), pen.dark)
    pen.cord(box(-2, 70, 4.5, 77), 0.9, SILVER)
    pen.solid(pair(oval(15.6, 29.6, 0.9) + oval(14.6, 22.3, 0.9)), SILVER)


def denim_jacket(pen: Pen, cut: str) -> None:
    pen.cloth(LONG_SLEEVES)
    pen.solid(CUFFS)
    pen.cloth(whole("M0 17 L9 16 L23 20 C21.5 28 21.5 36 22.5 42 Q22 58 20.5 73 L0 73"))
    pen.solid(whole("M0 71 L20.7 70.5 L20.5 76.5 L0 77") + box(-2.3, 24, 2.3, 77, 0.2))
    pen.solid(pair("M6.5 35 L18 35 L17.5 46 L12.2 48.5 L7 46 Z"))
    pen.solid(pair("M6.2 34 L18.3 34 L18.3 38 L12.2 41 L6.2 38 Z"), pen.dark)
    pen.stitch(pair("M3 31.5 L21.5 31.5 M9.5 48.5 L10.5 70 M15 48.5 L13.5 70 M3 74.8 L20 74.4"), THREAD)
    pen.solid(beads(path("M0 31 L0 74"), 10.5, 1.1) + pair(oval(12.2, 38, 1) + oval(35.3, 80.4, 0.9)), GOLD)
    shirt_collar(pen)


def cardigan(pen: Pen, cut: str) -> None:
    pen.solid(box(-10, 17, 10, 48), pen.lining)
    pen.ribbing(CUFFS + KNIT_HEM)
    pen.cloth(LONG_SLEEVES)
    pen.cloth(whole(f"M0 47 Q8 33 10 16 {KNIT_BODY}"))
    pen.cord(whole("M0 17.5 Q6 17.5 9.6 16.5 Q8 33 0 47 L0 84.3"), 3)
    pen.solid(pair(box(7.5, 61, 18, 73, 1.5)))
    pen.ribbing(pair(box(7.5, 61, 18, 64, 0.4)))
    pen.solid(beads(path("M0 50 L0 81"), 7.7, 1.2), IVORY)
