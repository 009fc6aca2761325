"""The printed sheet's layout, and what a picture of it shows.

A place on the sheet is millimetres to the right of its centre line, and down from the line that is laid
against the arm's base.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vision.desk.camera import Array

COLUMNS, ROWS = 9, 6
SQUARE, MARKER = 25.0, 19.0  # mm
LEFT, TOP = -COLUMNS * SQUARE / 2, 14.0  # of the squares
BAR = 200.0  # mm; the scale bar
SHORTEST_BAR, LONGEST_BAR = 160.0, 240.0  # as measured; beyond these, it is a slip of the keyboard
PAPER = np.array([(-139.0, 0.0), (139.0, 0.0), (139.0, 196.0), (-139.0, 196.0)])  # once it is folded

# Where four squares meet, in the order of OpenCV's ids.
CORNERS = np.array(
    [(LEFT + column * SQUARE, TOP + row * SQUARE) for row in range(1, ROWS) for column in range(1, COLUMNS)]
)
FEWEST_CORNERS = 16

Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True, eq=False)
class SheetView:
    size: tuple[int, int]  # the picture's width and height
    places: Array  # of the corners found
    pixels: Array
    tilt: tuple[float, float]  # rad by which the sheet's right and its lower side lean away from the camera

    def strays_from(self, other: SheetView) -> float:
        """By how many pixels the corners that both show have moved, at most."""
        mine, theirs = np.nonzero((self.places[:, None] == other.places).all(axis=-1))
        return float(np.abs(self.pixels[mine] - other.pixels[theirs]).max()) if len(mine) else np.inf


@dataclass(frozen=True)
class Placement:
    """The sheet as it lies against the base, centred on it."""

    front: float  # m; the x of the base's front
    bar: float = BAR  # mm that the printed scale bar measures

    def points(self, places: ArrayLike) -> Array:
        """In the arm's axes."""
        across, down = np.moveaxis(np.asarray(places, dtype=float), -1, 0) * self.bar / BAR / 1000
        return np.stack([self.front + down, across, np.zeros_like(down)], axis=-1)


def flat(places: Array) -> Array:
    """As points in metres, in the sheet's own axes."""
    return np.column_stack([places / 1000, np.zeros(len(places))])
