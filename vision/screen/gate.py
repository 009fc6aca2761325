"""Finds where a screen changed, and tells news from carets, clocks, pointers and video.

A screen has no noise, so frames are compared pixel by pixel. What differs is gathered into blobs, and each
blob is known by its size, its shape and its past.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.frames import Frame, Region, merged
from vision.screen.videos import CELL, Cells, Videos, in_cells
from vision.watching.gate import Changes

_THRESHOLD = 16  # levels of 255, in any colour
_MOST_BLOBS = 32
_MEMORY = 3  # samples for which a change counts as recent
_LONGEST_WAIT = 5  # samples for which a place that never rests goes unread

# In pixels of a 1080p screen.
_LARGE = 48  # more than any pointer, icon or spinner
_WORD = 20  # three small letters
_CLOCK = 72
_PANEL = 48  # along the top and the bottom, where clocks are
_CARET = (14, 32)

_WORD_SHAPE = 1.9  # width over height: more than two digits have, and less than three


class ScreenGate:
    """Implements `Gate`. What it holds back as restless is handed over when it rests, and now and then."""

    def __init__(self) -> None:
        self._begin(np.zeros((0, 0, 3), dtype=np.uint8))

    def changes(self, frame: Frame) -> Changes:
        if frame.shape != self._previous.shape:
            self._begin(frame)
            return Changes()
        cells = self._compare(frame)
        news: list[Region] = []
        slight: list[Region] = []
        restless: list[Region] = []
        if self._videos.areas or cells.any():
            news += self._videos.follow(frame, cells)
            for blob in self._blobs(cells):
                self._videos.consider(frame, blob, cells, self._past)
            restless += self._videos.playing
            for blob in self._blobs(cells):
                was_changing = any(past[in_cells(blob).slices].any() for past in self._past)
                if self._is_news(blob, was_changing):
                    news.append(blob)
                elif not self._is_caret(blob):
                    (restless if was_changing else slight).append(blob)
            np.copyto(self._previous, frame)
        self._past.append(cells)
        return Changes(tuple(merged(news)), (*slight, *self._release(restless)))

    def _begin(self, frame: Frame) -> None:
        height, width = frame.shape[:2]
        rows, columns = -(-height // CELL), -(-width // CELL)
        self._previous = frame.copy()
        self._difference = np.zeros((rows * CELL, columns * CELL, 3), dtype=np.uint8)
        self._past = deque([np.zeros((rows, columns), dtype=np.uint8)], maxlen=_MEMORY)
        # A guess at HiDPI. If it is wrong, small news is taken as slight or the reverse, and still read.
        self._scale = max(1.0, min(height, width) / 1080)
        self._videos = Videos(self._scale)
        self._held: list[Region] = []
        self._waited = 0

    def _compare(self, frame: Frame) -> Cells:
        import cv2  # slow to import

        cv2.absdiff(frame, self._previous, dst=self._difference[Region.of(frame).slices])
        rows, columns = self._past[0].shape
        differs = self._difference.reshape(rows, CELL, -1).max(axis=1) > _THRESHOLD
        words = differs.view(np.uint32).reshape(rows, columns, 3)  # the 12 bytes of a cell's row at once
        return np.asarray((words[..., 0] | words[..., 1] | words[..., 2]) != 0).view(np.uint8)

    def _blobs(self, cells: Cells) -> list[Region]:
        """The letters of a line make one blob. Videos are left out."""
        import cv2

        cells = cells.copy()
        for area in self._videos.areas:
            cells[in_cells(area).slices] = 0
        blobs = []
        for outline in self._outlines(cells):
            rough = Region(*cv2.boundingRect(outline))
            blob = Region(*cv2.boundingRect(cells[rough.slices])).moved(rough.left, rough.top).scaled(CELL)
            if min(blob.width, blob.height) < _LARGE * self._scale:
                blob = Region(*cv2.boundingRect(self._changed_pixels(blob))).moved(blob.left, blob.top)
            blobs.append(blob.within(Region.of(self._previous)))
        return blobs

    def _outlines(self, cells: Cells) -> Sequence[NDArray[Any]]:
        """Too many would take too long, so they are then gathered more coarsely."""
        import cv2

        down, across = 1, 2 * round(self._scale) + 1
        while True:
            joined = cv2.dilate(cells, np.ones((down, across), dtype=np.uint8))
            outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            if len(outlines) <= _MOST_BLOBS:
                return outlines
            down, across = 2 * down + 3, 2 * across + 1

    def _changed_pixels(self, region: Region) -> NDArray[np.uint8]:
        red, green, blue = np.moveaxis(self._difference[region.slices], -1, 0)
        return np.asarray(np.maximum(np.maximum(red, green), blue) > _THRESHOLD).view(np.uint8)

    def _is_news(self, blob: Region, was_changing: bool) -> bool:
        width, height = blob.width / self._scale, blob.height / self._scale
        screen, panel = len(self._previous), _PANEL * self._scale
        is_in_panel = screen > 10 * panel and (blob.bottom <= panel or blob.top >= screen - panel)
        if is_in_panel and width < _CLOCK:
            return False
        is_word = width >= _WORD and width >= _WORD_SHAPE * height
        return max(width, height) >= _LARGE or (is_word and not was_changing)

    def _is_caret(self, blob: Region) -> bool:
        """A bar, a block or an underline: small, solid and not square, as a status light would be."""
        is_small = blob.width <= _CARET[0] * self._scale and blob.height <= _CARET[1] * self._scale
        is_oblong = max(blob.width, blob.height) >= 1.4 * min(blob.width, blob.height)
        return is_small and is_oblong and self._changed_pixels(blob).mean() > 0.9

    def _release(self, restless: list[Region]) -> list[Region]:
        held = merged([*self._held, *restless])
        self._waited = self._waited + 1 if held else 0
        if self._waited >= _LONGEST_WAIT:
            self._held, self._waited = [], 0
            return held
        self._held = [region for region in held if any(map(region.touches, restless))]
        return [region for region in held if region not in self._held]
