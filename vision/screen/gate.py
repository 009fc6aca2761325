"""Finds where a screen changed, and tells news from carets, clocks, pointers and video.

A screen has no noise, so frames are compared pixel by pixel. What differs is gathered into blobs, and each
blob is known by its size, its shape and its past.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.frames import Frame, Region, merged
from vision.watching.gate import Changes

Cells = NDArray[np.uint8]  # 1 where a square of pixels changed

_CELL = 4  # px; three colours of four pixels are three 32-bit words
_THRESHOLD = 16  # levels of 255, in any colour
_MEMORY = 3  # samples for which a change counts as recent
_LONGEST_WAIT = 5  # samples for which a place that never rests goes unread

# In pixels of a 1080p screen.
_LARGE = 48  # more than any pointer, icon or spinner
_WORD = 20  # three small letters
_CLOCK = 72
_PANEL = 48  # along the top and the bottom, where clocks are
_CARET = (14, 32)
_VIDEO = 64

_WORD_SHAPE = 1.9  # width over height: more than two digits have, and less than three
_PAPER_SHARE = 0.5  # of the pixels among text have the background's colour, at least
_STROKE_SHARE = 0.01  # of them lie on a sharp edge, at least


@dataclass(frozen=True)
class _Video:
    area: Region
    rest: int = 0  # samples since it last moved


class ScreenGate:
    """Implements `Gate`. What it holds back as restless is handed over when it rests, and now and then."""

    def __init__(self) -> None:
        self._begin(np.zeros((0, 0, 3), dtype=np.uint8))

    def changes(self, frame: Frame) -> Changes:
        if frame.shape != self._previous.shape:
            self._begin(frame)
            return Changes()
        cells = self._compare(frame)
        recent = np.bitwise_or.reduce(self._past)
        self._past.append(cells)
        news, slight, restless = [], [], []
        if self._videos or cells.any():
            restless = self._follow_videos(frame, cells, recent)
            for blob in self._blobs(self._outside_videos(cells)):
                was_changing = bool(recent[_in_cells(blob).slices].any())
                if self._is_news(blob, was_changing):
                    news.append(blob)
                elif not self._is_caret(blob):
                    (restless if was_changing else slight).append(blob)
            np.copyto(self._previous, frame)
        return Changes(tuple(merged(news)), (*slight, *self._release(restless)))

    def _begin(self, frame: Frame) -> None:
        height, width = frame.shape[:2]
        rows, columns = -(-height // _CELL), -(-width // _CELL)
        self._previous = frame.copy()
        self._difference = np.zeros((rows * _CELL, columns * _CELL, 3), dtype=np.uint8)
        self._past = deque([np.zeros((rows, columns), dtype=np.uint8)], maxlen=_MEMORY)
        # A guess at HiDPI. If it is wrong, small news is taken as slight or the reverse, and still read.
        self._scale = max(1.0, min(height, width) / 1080)
        self._videos: list[_Video] = []
        self._held: list[Region] = []
        self._waited = 0

    def _compare(self, frame: Frame) -> Cells:
        import cv2  # slow to import

        cv2.absdiff(frame, self._previous, dst=self._difference[Region.of(frame).slices])
        rows, columns = self._past[0].shape
        differs = self._difference.reshape(rows, _CELL, -1).max(axis=1) > _THRESHOLD
        words = differs.view(np.uint32).reshape(rows, columns, 3)
        return np.asarray((words[..., 0] | words[..., 1] | words[..., 2]) != 0).view(np.uint8)

    def _blobs(self, cells: Cells) -> list[Region]:
        """The letters of a line make one blob. Each is trimmed to the pixels that changed."""
        import cv2

        reach = round(self._scale)
        joined = cv2.dilate(cells, np.ones((1, 2 * reach + 1), dtype=np.uint8))
        blobs = []
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            rough = Region(*cv2.boundingRect(outline))
            blob = Region(*cv2.boundingRect(cells[rough.slices])).moved(rough.left, rough.top).scaled(_CELL)
            if min(blob.width, blob.height) < _LARGE * self._scale:
                blob = Region(*cv2.boundingRect(self._changed_pixels(blob))).moved(blob.left, blob.top)
            blobs.append(blob.within(Region.of(self._previous)))
        return blobs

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

    def _follow_videos(self, frame: Frame, cells: Cells, recent: Cells) -> list[Region]:
        """A video is a large place that keeps changing and does not look like text. Returns those that moved."""
        videos = []
        for video in self._videos:
            if not cells[_in_cells(video.area).slices].any():
                videos += [_Video(video.area, video.rest + 1)] if video.rest < _MEMORY else []
            elif not _looks_like_text(frame[video.area.slices]):
                videos.append(_Video(video.area))
        self._videos = videos
        for blob in self._blobs(self._outside_videos(cells)):
            near = [video for video in self._videos if video.area.grown(_CELL, _CELL).touches(blob)]
            is_large = min(blob.width, blob.height) >= _VIDEO * self._scale
            place = _in_cells(blob).slices
            repeats = is_large and np.count_nonzero(cells[place] & recent[place]) > cells[place].sum() / 2
            if repeats and not _looks_like_text(frame[blob.slices]):
                area = blob
            elif (
                near
                and _paper_share(frame[blob.slices]) < _PAPER_SHARE
                and max(blob.width, blob.height) >= _LARGE * self._scale
            ):
                area = blob  # a part of the scene that stood still until now
            else:
                continue
            self._videos = [video for video in self._videos if video not in near]
            self._videos.append(_Video(Region.around([area, *(video.area for video in near)])))
        return [video.area for video in self._videos if not video.rest]

    def _outside_videos(self, cells: Cells) -> Cells:
        outside = cells.copy()
        for video in self._videos:
            outside[_in_cells(video.area).slices] = 0
        return outside

    def _release(self, restless: list[Region]) -> list[Region]:
        held = merged([*self._held, *restless])
        self._waited = self._waited + 1 if held else 0
        if self._waited >= _LONGEST_WAIT:
            self._held, self._waited = [], 0
            return held
        self._held = [region for region in held if any(map(region.touches, restless))]
        return [region for region in held if region not in self._held]


def _in_cells(region: Region) -> Region:
    return region.scaled(1 / _CELL)


def _some_rows(picture: Frame) -> NDArray[np.int16]:
    """Enough of the green to go by. An odd step keeps out of step with lines of text."""
    return picture[:: len(picture) // 48 | 1, :, 1].astype(np.int16)


def _paper_share(picture: Frame) -> float:
    """The share of the pixels that have one of the two commonest shades."""
    counts = np.bincount(_some_rows(picture).ravel())
    return float(np.sort(counts)[-2:].sum() / counts.sum())


def _looks_like_text(picture: Frame) -> bool:
    strokes = np.abs(np.diff(_some_rows(picture), axis=1)) > 2 * _THRESHOLD
    return _paper_share(picture) >= _PAPER_SHARE and strokes.mean() >= _STROKE_SHARE
