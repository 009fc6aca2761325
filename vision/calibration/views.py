"""Collects the views of the hand-held sheet that a lens needs, and knows which are still missing."""

from __future__ import annotations

import math
from enum import StrEnum, auto

import numpy as np

from vision.calibration.sheet import SheetView

LEAST_TILT = math.radians(20)
NEAR_CORNER = 0.25  # of the picture's width and height
_LARGE = 0.3  # of the picture's width
_HELD_STILL = 0.005  # of the picture's width, between two pictures
_SAME_HOLD = 0.02  # likewise


class Wish(StrEnum):
    """Tilts give the focal length, and the picture's corners the distortion."""

    NEAR = auto()
    TOP_LEFT = auto()
    TOP_RIGHT = auto()
    BOTTOM_RIGHT = auto()
    BOTTOM_LEFT = auto()
    LEFT_AWAY = auto()
    RIGHT_AWAY = auto()
    TOP_AWAY = auto()
    BOTTOM_AWAY = auto()


CORNER_OF = {
    Wish.TOP_LEFT: (0, 0),
    Wish.TOP_RIGHT: (1, 0),
    Wish.BOTTOM_RIGHT: (1, 1),
    Wish.BOTTOM_LEFT: (0, 1),
}
LEANING_OF = {
    Wish.LEFT_AWAY: (-1, 0),
    Wish.RIGHT_AWAY: (1, 0),
    Wish.TOP_AWAY: (0, -1),
    Wish.BOTTOM_AWAY: (0, 1),
}


def grants(view: SheetView, wish: Wish) -> bool:
    shares = view.pixels / view.size
    if wish in CORNER_OF:
        return bool((np.abs(shares - CORNER_OF[wish]) < NEAR_CORNER).all(axis=1).any())
    if wish in LEANING_OF:
        return bool(np.dot(view.tilt, LEANING_OF[wish]) > LEAST_TILT)
    return bool(np.ptp(shares[:, 0]) > _LARGE)


def is_held_still(view: SheetView, before: SheetView | None) -> bool:
    """A moving sheet is blurred, and skewed by the rolling shutter."""
    return before is not None and view.strays_from(before) < _HELD_STILL * view.size[0]


class Album:
    def __init__(self) -> None:
        self.views: dict[Wish, SheetView] = {}

    @property
    def missing(self) -> list[Wish]:
        return [wish for wish in Wish if wish not in self.views]

    def has(self, view: SheetView) -> bool:
        return any(view.strays_from(kept) < _SAME_HOLD * view.size[0] for kept in self.views.values())

    def wish_granted_by(self, view: SheetView) -> Wish | None:
        """A view counts once, however long it is held."""
        if self.has(view):
            return None
        return next((wish for wish in self.missing if grants(view, wish)), None)
