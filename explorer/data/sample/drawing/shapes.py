"""Outlines on a page 100 units square: x runs from -50 to 50, so that symmetry is a change of sign."""

import math
import re

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Shape = list[Points]

MIRROR = np.array([-1.0, 1.0])
STEPS = np.linspace(0, 1, 17)[1:, None]


def path(commands: str) -> Shape:
    """Flatten an SVG path made of absolute M, L, Q, C and Z commands."""
    strokes: list[list[Points]] = []
    for command, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", commands):
        points = np.array(numbers.split(), dtype=float).reshape(-1, 2)
        if command == "M":
            strokes.append([points])
        elif command == "Z":
            strokes[-1].append(strokes[-1][0][:1])
        elif command == "L":
            strokes[-1].append(points)
        else:
            strokes[-1].append(_bezier(np.vstack([strokes[-1][-1][-1], points])))
    return [np.vstack(stroke) for stroke in strokes]


def pair(shape: str | Shape) -> Shape:
    """A shape and its mirror image, such as two sleeves."""
    right = path(shape) if isinstance(shape, str) else shape
    return [points * MIRROR for points in right] + right


def whole(right_half: str) -> Shape:
    """One symmetric outline from a half that starts on the centre line."""
    return [np.vstack([points[::-1] * MIRROR, points]) for points in path(right_half)]


def oval(x: float, y: float, half_width: float, half_height: float | None = None) -> Shape:
    angles = np.linspace(0, math.tau, 61)
    half_height = half_height or half_width
    return [np.column_stack([x + half_width * np.cos(angles), y + half_height * np.sin(angles)])]


def box(left: float, top: float, right: float, bottom: float, radius: float = 1) -> Shape:
    return path(
        f"M{left + radius} {top} L{right - radius} {top} Q{right} {top} {right} {top + radius} "
        f"L{right} {bottom - radius} Q{right} {bottom} {right - radius} {bottom} "
        f"L{left + radius} {bottom} Q{left} {bottom} {left} {bottom - radius} "
        f"L{left} {top + radius} Q{left} {top} {left + radius} {top} Z"
    )


def beads(shape: Shape, gap: float, radius: float) -> Shape:
    """Circles strung along a shape: buttons, eyelets, pearls."""
    return [oval(x, y, radius)[0] for points in shape for x, y in evenly_spaced(points, gap)]


def evenly_spaced(points: Points, gap: float) -> Points:
    """Points about `gap` apart along a line, both ends included."""
    distance = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    stops = np.linspace(0, distance[-1], round(distance[-1] / gap) + 1)
    return np.column_stack([np.interp(stops, distance, axis) for axis in points.T])


def _bezier(controls: Points) -> Points:
    degree = len(controls) - 1
    weights = [math.comb(degree, i) * STEPS**i * (1 - STEPS) ** (degree - i) for i in range(degree + 1)]
    return np.hstack(weights) @ controls
