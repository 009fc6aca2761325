"""Pictures, and rectangles in them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]  # rows from the top, columns from the left, then red, green and blue


@dataclass(frozen=True)
class Region:
    """In pixels. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> Region:
        """The whole pixels that cover these edges."""
        x, y = math.floor(left), math.floor(top)
        return cls(x, y, max(math.ceil(right) - x, 0), max(math.ceil(bottom) - y, 0))

    @classmethod
    def of(cls, frame: Frame) -> Region:
        return cls(0, 0, frame.shape[1], frame.shape[0])

    @classmethod
    def around(cls, regions: Iterable[Region]) -> Region:
        lefts, tops, rights, bottoms = zip(
            *((r.left, r.top, r.right, r.bottom) for r in regions), strict=True
        )
        return cls.between(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """`frame[region.slices]` is the part of the region that lies in the frame."""
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    def touches(self, other: Region) -> bool:
        """Whether they share a pixel."""
        is_level = max(self.top, other.top) < min(self.bottom, other.bottom)
        return is_level and max(self.left, other.left) < min(self.right, other.right)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def within(self, other: Region) -> Region:
        """What they share; without area if that is nothing."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Region.between(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def without(self, others: Iterable[Region]) -> list[Region]:
        """Rectangles that make up what the others leave of it."""
        parts = [self]
        for other in others:
            parts = [piece for part in parts for piece in part._around_hole(other.within(part)) if piece.area]
        return parts

    def is_covered_by(self, others: Iterable[Region]) -> bool:
        return not self.without(others)

    def grown(self, across: int, down: int) -> Region:
        """By so much on either side."""
        return Region.between(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def moved(self, across: int, down: int) -> Region:
        return Region(self.left + across, self.top + down, self.width, self.height)

    def scaled(self, factor: float) -> Region:
        return Region.between(*(edge * factor for edge in (self.left, self.top, self.right, self.bottom)))

    def _around_hole(self, hole: Region) -> list[Region]:
        if not hole.area:
            return [self]
        return [
            Region.between(self.left, self.top, self.right, hole.top),
            Region.between(self.left, hole.top, hole.left, hole.bottom),
            Region.between(hole.right, hole.top, self.right, hole.bottom),
            Region.between(self.left, hole.bottom, self.right, self.bottom),
        ]


def merged(regions: Iterable[Region]) -> list[Region]:
    """Those that touch become one rectangle, until none touch."""
    apart: list[Region] = []
    for region in regions:
        while touching := [other for other in apart if other.touches(region)]:
            apart = [other for other in apart if other not in touching]
            region = Region.around([region, *touching])
        apart.append(region)
    return apart
