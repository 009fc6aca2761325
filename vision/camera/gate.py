"""Finds where a camera's picture changed, and tells news from noise, light and the arm's own motion.

Each picture is scaled down and compared with the one before, after allowing for the light. Behind the arm,
what was last seen is remembered, so the arm neither hides nor reveals anything by passing over it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.camera.light import CLIPPED, Expectation, Mask, Picture, gains
from vision.frames import Frame, Region, merged
from vision.watching.gate import Changes

Silhouette = Sequence[NDArray[np.float64]]  # for each convex part of the arm, the pixels of its corners

_LONGER_SIDE = 426  # px, roughly, once scaled down
_LONGEST_WAIT = 5  # samples for which what may be the arm's shadow goes unread
_STILL = 0.3  # px of the frame
# In pixels of the scaled picture.
_SMALLEST = 4  # that make a change
_GAP = 7  # between the letters of a word
_AROUND_ARM = 4
_BAND = 4  # the arm is cut out of a region in bands of this height


class CameraGate:
    """Implements `Gate`. `silhouette` tells where the arm is in the frame that is about to be shown."""

    _arm: Silhouette
    _before: Picture  # behind the arm, as it was last seen
    _was_clipped: Mask
    _is_known: Mask  # False where the arm has been in the way from the start
    _unread: Mask  # changed, though perhaps only by the arm's shadow

    def __init__(self, silhouette: Callable[[], Silhouette] = tuple) -> None:
        self._silhouette = silhouette
        self._shape: tuple[int, ...] = ()

    def changes(self, frame: Frame) -> Changes:
        arm = tuple(self._silhouette())
        if frame.shape != self._shape:
            self._begin(frame, arm)
            return Changes()
        now, bands = self._scaled(frame), self._bands_over(arm)
        is_clear = self._outside(bands)
        is_comparable, has_moved = is_clear & self._is_known, _has_moved(self._arm, arm)
        levels = self._before * gains(self._before, now, is_comparable)
        expectation = Expectation(levels, self._was_clipped, now)
        differs = expectation.broken() & is_comparable
        is_news = differs & expectation.broken_beyond_shade() if has_moved else differs
        self._unread |= (differs & ~is_news) | (is_clear & ~self._is_known)

        self._before = np.where(is_clear[..., None], now, levels)
        self._was_clipped = np.where(is_clear[..., None], now >= CLIPPED, self._was_clipped)
        self._is_known |= is_clear
        self._arm = arm
        slight = self._release(is_clear, has_moved)
        return Changes(self._regions(is_news, bands), self._regions(slight, bands))

    def _begin(self, frame: Frame, arm: Silhouette) -> None:
        self._shape, self._whole = frame.shape, Region.of(frame)
        self._factor = max(1, min(round(max(frame.shape) / _LONGER_SIDE), *frame.shape[:2]))
        self._before = self._scaled(frame)
        self._was_clipped = self._before >= CLIPPED
        self._is_known = self._outside(self._bands_over(arm))
        self._unread = np.zeros_like(self._is_known)
        self._arm, self._waited = arm, 0

    def _scaled(self, frame: Frame) -> Picture:
        rows, columns = (extent // self._factor for extent in frame.shape[:2])
        whole_cells = frame[: rows * self._factor, : columns * self._factor]
        return cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA).astype(np.float32)

    def _bands_over(self, arm: Silhouette) -> list[Region]:
        covered = np.zeros(self._before.shape[:2], np.uint8)
        for corners in arm:
            near = np.clip(corners / self._factor, -10 * _LONGER_SIDE, 10 * _LONGER_SIDE)
            cv2.fillConvexPoly(covered, cv2.convexHull(near.round().astype(np.int32)), 1)
        grown = cv2.dilate(covered, np.ones((2 * _AROUND_ARM + 1,) * 2, np.uint8))
        bands = []
        for top in range(0, len(grown) if arm else 0, _BAND):
            is_covered = grown[top : top + _BAND].any(axis=0)
            edges = np.flatnonzero(np.diff(is_covered, prepend=False, append=False)).reshape(-1, 2)
            bands += [Region(left, top, right - left, _BAND) for left, right in edges.tolist()]
        return bands

    def _outside(self, bands: Sequence[Region]) -> Mask:
        is_clear = np.ones(self._before.shape[:2], bool)
        for band in bands:
            is_clear[band.slices] = False
        return is_clear

    def _release(self, is_clear: Mask, has_moved: bool) -> Mask:
        """A word can look like a shadow. It is read once the arm rests, or has kept it waiting too long."""
        self._waited = self._waited + 1 if has_moved else 0
        if self._waited % _LONGEST_WAIT:
            return np.zeros_like(is_clear)
        released = self._unread & is_clear
        self._unread &= ~is_clear
        return released

    def _regions(self, differs: Mask, arm: Sequence[Region]) -> tuple[Region, ...]:
        if not differs.any():
            return ()
        joined = cv2.dilate(differs.view(np.uint8), np.ones((_GAP, _GAP), np.uint8))
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
        sizes = np.bincount(np.asarray(labels, np.intp)[differs], minlength=count)
        blobs = merged(Region(*box[:4]) for box in boxes[sizes >= _SMALLEST].tolist())
        parts = (part for blob in blobs for part in blob.without(filter(blob.touches, arm)))
        return tuple(part.scaled(self._factor).within(self._whole) for part in parts)


def _has_moved(before: Silhouette, now: Silhouette) -> bool:
    if [part.shape for part in before] != [part.shape for part in now]:
        return True
    return any(np.abs(one - other).max() > _STILL for one, other in zip(before, now, strict=True))
