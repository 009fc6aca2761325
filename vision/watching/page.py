"""A map of what text is where."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from vision.frames import Frame, Region, merged
from vision.reading.lines import Line, in_reading_order

Read = Callable[[Frame], Awaitable[Sequence[Line]]]

# In pixels of a 1080p picture.
_MARGIN = 10  # read around a region, so that no line whose middle is inside is cut
_TALLEST_LETTER = 48
_SPACES = (32, 80)  # the widest gap within a line is twice its height, within these bounds

_INK = 24  # levels between neighbouring pixels
_HISTORY = 16  # pages


class Page:
    """A picture that is read only where, and when, somebody asks what it says."""

    def __init__(self, frame: Frame, read: Read) -> None:
        self.frame = frame
        self.history: Sequence[Sequence[Line]] = ()  # what was known of the pages before it
        self._read = read
        self._lines: Sequence[Line] = ()
        self._is_read = np.zeros(frame.shape[:2], dtype=bool)

    def turned(self, frame: Frame, changed: Sequence[Region]) -> Page:
        """The next page: the changed regions come from `frame`, and what is known of the rest is kept."""
        page = Page(self.frame.copy(), self._read)
        page._lines, page._is_read = self._lines, self._is_read.copy()
        page.history = (self._lines, *self.history)[:_HISTORY]
        for region in changed:
            page.frame[region.slices] = frame[region.slices]
            page._forget(region)
        return page

    def known_lines(self, regions: Sequence[Region]) -> list[Line]:
        return in_reading_order(line for line in self._lines if any(map(line.lies_in, regions)))

    async def lines(self, regions: Sequence[Region]) -> list[Line]:
        """Those that run through the regions, whole."""
        unread = [part for region in regions for part in self._unread(region)]
        for region in await asyncio.to_thread(self.whole_lines, unread) if unread else ():
            margin = _MARGIN * self._scale
            crop = region.grown(margin, margin).within(Region.of(self.frame))
            found = await self._read(self.frame[crop.slices])
            placed = (Line(line.text, line.box.moved(crop.left, crop.top)) for line in found)
            self._forget(region)
            self._lines = [*self._lines, *(line for line in placed if line.lies_in(region))]
            self._is_read[region.slices] = True
        return self.known_lines(regions)

    def whole_lines(self, regions: Iterable[Region]) -> list[Region]:
        """The regions, grown until they cut no line of text."""
        grown = (self._along_ink(region.within(Region.of(self.frame))) for region in regions)
        return merged(Region.around([region, *self._overhangs(region)]) for region in grown)

    @property
    def _scale(self) -> int:
        return max(1, round(min(self.frame.shape[:2]) / 1080))

    def _unread(self, region: Region) -> list[Region]:
        """In bands, so that two small gaps far apart do not have all between them read again."""
        region = region.within(Region.of(self.frame))
        gaps = ~self._is_read[region.slices]
        edges = np.flatnonzero(np.diff(gaps.any(axis=1), prepend=False, append=False)).tolist()
        bands = []
        for top, bottom in zip(edges[::2], edges[1::2], strict=True):
            columns = np.flatnonzero(gaps[top:bottom].any(axis=0))
            bands.append(Region.between(columns[0], top, columns[-1] + 1, bottom))
        return [band.moved(region.left, region.top) for band in bands]

    def _overhangs(self, region: Region) -> list[Region]:
        """The region's rows, as wide as each known line in them."""
        boxes = (line.box for line in self._lines if line.lies_in(region))
        return [Region(box.left, region.top, box.width, region.height) for box in boxes]

    def _forget(self, region: Region) -> None:
        self._is_read[region.slices] = False
        for line in self._lines:
            if line.lies_in(region):
                self._is_read[line.box.grown(0, -(line.box.height // 3)).slices] = False
        self._lines = [line for line in self._lines if not line.lies_in(region)]

    def _along_ink(self, region: Region) -> Region:
        reach = _TALLEST_LETTER * self._scale
        first = max(region.top - reach, 0)
        shades = self.frame[first : region.bottom + reach].astype(np.int16)
        red, green, blue = np.moveaxis(np.abs(np.diff(shades, axis=1, prepend=shades[:, :1])) > _INK, -1, 0)
        ink = red | green | blue
        if len(ink) > reach:
            ink[:, ink.all(axis=0)] = False  # the edge of a window
        rows = ink[:, region.slices[1]].any(axis=1)
        top, bottom = _spread(rows, region.top - first, region.bottom - first, gap=1)
        space = int(np.clip(2 * (bottom - top), *np.multiply(_SPACES, self._scale)))
        left, right = _spread(ink[top:bottom].any(axis=0), region.left, region.right, space)
        return Region.between(left, first + top, right, first + bottom)


def _spread(has_ink: NDArray[np.bool_], start: int, end: int, gap: int) -> tuple[int, int]:
    """Moves both ends outwards, until `gap` places in a row have no ink."""
    marks = np.flatnonzero(has_ink)
    for mark in marks[marks < start][::-1].tolist():
        if start - mark > gap:
            break
        start = mark
    for mark in marks[marks >= end].tolist():
        if mark - end >= gap:
            break
        end = mark + 1
    return start, end
