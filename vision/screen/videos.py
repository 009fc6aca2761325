"""A video is a large part of the screen that keeps changing, and does not look like text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.frames import Frame, Region

CELL = 4  # px
Cells = NDArray[np.uint8]  # 1 where a square of CELL pixels changed

_SMALLEST = 64  # px of a 1080p screen
_LONGEST_REST = 3  # samples, after which it is forgotten
_COVERED = 0.2  # a rise in the share of paper: a dialog has opened over it, or it has closed


def in_cells(region: Region) -> Region:
    return region.scaled(1 / CELL)


@dataclass(frozen=True)
class _Look:
    """Shares of a picture's pixels."""

    paper: float  # with one of the two commonest shades
    smooth: float  # hardly different from their neighbour
    edges: float  # clearly different
    strokes: float  # starkly different

    @classmethod
    def of(cls, picture: Frame) -> _Look:
        green = picture[:: len(picture) // 48 | 1, :, 1]  # an odd step keeps out of step with lines of text
        steps = np.abs(np.diff(green.astype(np.int16), axis=1, prepend=green[:, :1]))
        paper = np.sort(np.bincount(green.ravel()))[-2:].sum() / green.size
        return cls(paper, (steps <= 2).mean(), (steps > 32).mean(), (steps > 64).mean())

    @property
    def is_flat(self) -> bool:
        return self.paper >= 0.5

    @property
    def is_text(self) -> bool:
        # As in a translucent terminal. A photograph has many steps that are neither slight nor stark.
        is_on_a_backdrop = self.strokes >= 0.02 and self.smooth + self.strokes >= 0.7
        return (self.is_flat and self.edges >= 0.01) or is_on_a_backdrop


@dataclass(frozen=True)
class _Video:
    area: Region
    look: _Look
    rest: int = 0  # samples since it last moved


class Videos:
    def __init__(self, scale: float) -> None:
        self._smallest = _SMALLEST * scale
        self._videos: list[_Video] = []
        self._ended: list[Region] = []

    @property
    def areas(self) -> list[Region]:
        return [video.area for video in self._videos]

    @property
    def playing(self) -> list[Region]:
        return [video.area for video in self._videos if not video.rest]

    def follow(self, frame: Frame, cells: Cells) -> list[Region]:
        """Takes the next frame. Returns the places where something else now shows instead of a video."""
        videos, self._videos, self._ended = self._videos, [], []
        for video in videos:
            if cells[in_cells(video.area).slices].any():
                look = _Look.of(frame[video.area.slices])
                if look.is_text or look.paper > video.look.paper + _COVERED:
                    self._ended.append(video.area)
                else:
                    self._videos.append(_Video(video.area, look))
            elif video.rest < _LONGEST_REST:
                self._videos.append(_Video(video.area, video.look, video.rest + 1))
        return self._ended

    def consider(self, frame: Frame, blob: Region, cells: Cells, past: Iterable[Cells]) -> None:
        """Takes a changed place outside all videos for a new one, or for more of one, if it looks so."""
        near = [video for video in self._videos if video.area.grown(CELL, CELL).touches(blob)]
        size = max(blob.width, blob.height) if near else min(blob.width, blob.height)
        if size < self._smallest or any(map(blob.touches, self._ended)):
            return
        place = in_cells(blob).slices
        repeats = sum(2 * np.count_nonzero(cells[place] & each[place]) > cells[place].sum() for each in past)
        if not (near or repeats) or (look := _Look.of(frame[blob.slices])).is_text:
            return
        # One plain dialog often follows another, so a cartoon has to prove itself for longer.
        if not look.is_flat or (repeats > 1 and not near):
            area = Region.around([blob, *(video.area for video in near)])
            others = (video for video in self._videos if video not in near)
            self._videos = [*others, _Video(area, _Look.of(frame[area.slices]))]
