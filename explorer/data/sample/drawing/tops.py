"""Tops, seen flat from the front."""

from .colours import IVORY, SILVER
from .pen import Pen
from .shapes import beads, box, oval, pair, path, whole

BACK_NECK = whole("M0 17.5 Q6 17.5 10 15.5 L10 40 L0 40")
LONG_SLEEVES = pair("M20 19.5 C27 21 29.5 26 31.5 34 C34.5 47 38 63 38.5 78 L29 79.5 C27 66 23 52 19 42 Z")
CUFFS = pair("M29.6 78 L38 76.8 L38.2 83.4 L30.8 84.4 Z")
SHORT_SLEEVES = pair("M21 19.5 C27 21 29.5 25 32 30 L39.5 43.5 L27.5 50 L20 39 Z")
SLEEVE_HEMS = pair("M38.2 41.3 L26.3 47.7")
KNIT_BODY = "L22 20 C20.5 28 21 36 22 42 C22.5 55 23.5 69 21.5 79 L0 79"
KNIT_HEM = whole("M0 78.5 Q12 78.5 21.3 77.5 L20.8 84.5 Q12 85.8 0 85.8")


def t_shirt(pen: Pen, cut: str) -> None:
    neckline = "M0 33 Q8 25 10 16" if "V-neck" in cut else "M0 26 C6 26 9.5 22 10 16"
    pen.solid(BACK_NECK, pen.lining)
    pen.cord(whole("M0 18 Q6 18 10 16"), 1.3)
    pen.cloth(SHORT_SLEEVES)
    pen.cloth(whole(f"{neckline} L23 20.3 C21.5 28 21.5 35 23 42 C22 56 22.5 70 23.5 83 Q12 85 0 85"))
    pen.cord(whole(neckline), 1.7)
    pen.stitch(SLEEVE_HEMS + whole("M0 82.4 Q12 82.4 23.3 80.4"))
    pen.shade(path("M-22 58 Q-17 70 -8 76 Q-18 73 -22 58 M22 48 Q19 59 12 65 Q17 57 22 48"), 0.08)
    if "pocket" in cut:
        pen.solid(path("M7 36 L17 36 L17 45 L12 47.5 L7 45 Z"), pen.dark)


def shirt(pen: Pen, cut: str) -> None:
    if "short-sleeve" in cut:
        pen.cloth(SHORT_SLEEVES)
        pen.seam(SLEEVE_HEMS)
    else:
        pen.cloth(LONG_SLEEVES)
        pen.solid(CUFFS)
        pen.solid(pair(oval(35.6, 80.4, 0.7)), IVORY)
    pen.cloth(whole("M0 17 L9 16 L22 20 C20.5 28 20.5 36 21.5 42 Q20 60 22 78 C16 79 14 87 0 87"))
    pen.solid(box(-2.2, 24, 2.2, 87, 0.2))
    pen.solid(beads(path("M0 31 L0 80"), 9.5, 0.95), IVORY)
    pen.seam(path("M7.5 36 L16.5 36 L16.5 45 L12 47 L7.5 45 Z M7.5 38.3 L16.5 38.3"))
    shirt_collar(pen)


def shirt_collar(pen: Pen) -> None:
    pen.solid(whole("M0 12.5 Q5 12.5 8 12 L8 18 L0 25"), pen.lining)
    pen.shade(pair("M0 25 L8 32 L13 18 Z"))
    pen.solid(pair("M8 12 C7.5 18 4 21.5 0 24.5 L7.5 30 Q11.5 24 11.5 16.5 Z"))


def blouse(pen: Pen, cut: str) -> None:
    pen.solid(BACK_NECK, pen.lining)
    if "bow" in cut:
        pen.solid(pair("M29 72 L36 71.5 L36.3 79 L30 79.5 Z"))
        pen.cloth(pair("M18 19 C27 18 29 27 31 36 C34 49 43 66 37 73.5 L28.5 74.5 C24 68 23 52 18 42 Z"))
        pen.seam(pair("M31.5 74 Q29.5 69 29.5 64 M34.5 73.6 Q36 68 35 62"))
    else:
        pen.solid(pair("M24 42 L34 38.5 L35.3 43.5 L25.3 47 Z"))
        pen.cloth(pair("M18 19.5 C26 14 39 29 35 40 L24.5 44 L17 38 Z"))
        pen.seam(pair("M28 42.5 Q26 38 25.5 35 M31.5 41.2 Q31.5 36 30 32"))
    pen.cloth(whole("M0 62 L16 62 Q22 70 25 80 Q21 84 16 82.5 Q12 86 7 84 Q3 86 0 85.5"))
    pen.seam(pair("M5 64 L7 84 M11.5 64 Q15 73 16 82.5"))
    pen.cloth(whole("M0 25 Q8 23 9.5 15.5 L20 19 C18.5 28 19 34 20.5 41 Q20 54 16 63 Q8 64.5 0 64.5"))
    pen.cord(whole("M0 64.5 Q8 64.5 15.6 63"), 1.6)
    if "bow" in cut:
        pen.cord(whole("M0 25 Q8 23 9.3 16"), 2.4)
        pen.solid(pair("M0.5 26 Q5 36 8.5 47 L3 50 Q1.5 38 0 27 Z"), pen.dark)
        pen.solid(pair("M0 26 C8 19 15 23 13.5 29 C12 35 5 31 0 26 Z"), pen.dark)
        pen.solid(box(-2.2, 23.6, 2.2, 28.6, 1.6))
    else:
        pen.solid(pair("M0 25 Q8 22 9 15 C18 17 15 31 7 31 Q1.5 31 0 25 Z"), IVORY)
        pen.solid(beads(path("M0 34 L0 58"), 8, 1), IVORY)


def sweater(pen: Pen, cut: str) -> None:
    pen.solid(BACK_NECK, pen.lining)
    pen.ribbing(CUFFS + KNIT_HEM)
    pen.cloth(LONG_SLEEVES)
    pen.cloth(whole(f"M0 24 Q9 24 10 16 {KNIT_BODY}"))
    if "cable-knit" in cut:
        for x in (-12, 0, 12):
            for y in range(30, 72, 8):
                pen.seam(path(f"M{x} {y} Q{x + 5} {y + 4} {x} {y + 8} Q{x - 5} {y + 4} {x} {y}"), width=0.6)
        pen.seam(pair("M5 29 L5 77 M7 28 L7 77 M17 26 L17 77"), width=0.4)
    if "roll-neck" in cut:
        pen.shade(whole("M0 26.5 Q8 26.5 11 21 L0 20"))
        pen.ribbing(whole("M0 11 Q6 11 9 10 Q10.5 15 10.5 21 Q6 24 0 24"))
    else:
        pen.ribbing(whole("M0 23 C5 23 8.5 20 9 15.5 L12.2 16.6 C11.5 23 6.5 26.6 0 26.6"))


def hoodie(pen: Pen, cut: str) -> None:
    pen.ribbing(CUFFS + KNIT_HEM)
    pen.cloth(pair("M19 21 C28 22 31 29 33 37 C36 50 41 68 38.6 78 L29 79.5 C26 66 23 52 19 42 Z"))
    pen.cloth(whole("M0 20 L12 19 L23 22 Q21.5 34 22.5 44 C23 56 24.5 70 21.5 79 L0 79"))
    pen.solid(whole("M0 57 L11 57 Q12 65 17 68 L15.5 75.5 L0 75.5"))
    pen.stitch(pair("M9.3 57.5 Q10.5 66 16.3 69.7"))
    pen.shade(whole("M0 35 Q14 32 18 22 L0 22"))
    pen.cloth(whole("M0 6.5 C9 6.5 14 12 16 21 C16 27 7 30 0 32"))
    pen.solid(whole("M0 12 C6 12 9.5 15 9.5 19 C9 24 4 27 0 30.5"), pen.lining)
    pen.cord(pair("M4.5 29.5 Q6 38 5.2 46"), 0.9, IVORY)
    if "zip" in cut:
        pen.cord(path("M0 31 L0 85"), 1, SILVER)
        pen.solid(box(-1, 34, 1, 39), SILVER)


def tank_top(pen: Pen, cut: str) -> None:
    if "camisole" in cut:
        pen.cord(pair("M12.5 32 L13 13 L10 38"), 0.8)
        pen.solid(whole("M0 37 L17 37 L17 50 L0 50"), pen.lining)
        pen.cloth(whole("M0 43 Q8 38 12.5 30 Q15 38 20 42 C18 56 20 70 23 83 Q12 87 0 87"))
        pen.solid(beads(whole("M0 43.5 Q8 38.5 12.5 31 Q15 38 19.4 42.3"), 2.2, 1.1), pen.light)
        pen.shade(pair("M11 54 Q12 72 15 86 L10 86.5 Q11 70 11 54"), 0.09)
        return
    neckline, armhole = "M0 34 C8 34 10.5 25 10 13", "M16.5 14 C16 28 17 37 22 42"
    pen.solid(whole("M0 21 Q8 21 10 13 L13 40 L0 40"), pen.lining)
    pen.cloth(whole(f"{neckline} L{armhole[1:]} C20 56 20.5 70 22.5 85 Q12 87.5 0 87.5"))
    pen.cord(whole(neckline) + pair(armhole), 1.2)
    pen.stitch(whole("M0 85 Q12 85 22 82.5"))
