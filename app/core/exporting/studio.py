"""The pictures of a clip: drawn from a simulated desk's states, or decoded from a real camera's recording.

It is slow to import and owns a GL context, so it lives in a process of its own.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from app.cameras.simulated import Conditions, RenderingError, SimulatedCamera
from app.cameras.wrist import LENS, mount_on
from robot.arm.looks.stage import Stage
from robot.arm.so101 import So101
from robot.episodes.episode import RATE, WRIST, Picture
from robot.episodes.export.clips import Clip, camera_phrase
from robot.episodes.export.options import ExportError
from robot.episodes.folder import EpisodeError, read_episode, read_pictures
from robot.phrase import Phrase
from robot.world.desk import Desk
from vision.desk.camera import STANDARD
from vision.frames import Frame

Size = tuple[int, int]  # width and height

LONGEST_GAP = 2  # s between a frame and the picture that stands for it

_NICENESS = 10  # the arm and the window come first
_CLEAN = Conditions(noise=0.0)  # noise takes time to make, and room to store
_SHADOW_PIXELS = 1024


class _QuickCamera(SimulatedCamera):
    """In software, multisampling and a fine shadow map take over half of a small picture's time."""

    def _stage_for(self, desk: Desk) -> Stage:
        stage = super()._stage_for(desk)
        stage.model.vis.quality.shadowsize, stage.model.vis.quality.offsamples = _SHADOW_PIXELS, 0
        return stage


class Studio:
    def __init__(self) -> None:
        if sys.platform != "win32":
            os.nice(_NICENESS)
        self._camera: SimulatedCamera | None = None
        self._reel: Iterator[Frame] = iter(())

    def heights_of(self, clips: Sequence[Clip], camera: str, width: int) -> list[int]:
        """The even heights that a camera's pictures have at this width, the commonest first."""
        heights: Counter[int] = Counter()
        for clip in clips:
            with suppress(EpisodeError):  # it is skipped when its turn comes
                across, down = _own_size(clip, camera)
                heights[2 * max(round(width * down / across / 2), 1)] += 1
        return [height for height, _ in heights.most_common()]

    def load(self, clip: Clip, camera: str, size: Size) -> None:
        self._reel = (self._drawn if clip.is_simulated else _recorded)(clip, camera, size)

    def take(self, count: int) -> bytes:
        """The next pictures, in RGB. Raises EpisodeError, and ExportError if nothing can be drawn."""
        try:
            return b"".join(picture.tobytes() for picture in islice(self._reel, count))
        except RenderingError as error:
            raise ExportError(Phrase("export.error.no_gl", cause=str(error))) from error

    def close(self) -> None:
        if self._camera is not None:
            self._camera.close()

    def _drawn(self, clip: Clip, camera: str, size: Size) -> Iterator[Frame]:
        episode, arm = read_episode(clip.folder), So101()
        self._camera = self._camera or _QuickCamera()
        try:
            for tick in _nearest_ticks(clip):
                desk = episode.desk_at(tick)
                mount = mount_on(arm, desk.joints) if camera == WRIST else STANDARD
                yield self._camera.picture(desk, replace(mount, lens=mount.lens.resized(*size)), _CLEAN)
        except (ValueError, LookupError) as error:  # things of which MuJoCo can build no desk
            raise clip.damage() from error


def _own_size(clip: Clip, camera: str) -> Size:
    if clip.is_simulated:
        lens = LENS if camera == WRIST else STANDARD.lens
        return lens.width, lens.height
    for picture in read_pictures(clip.folder, camera):
        height, width, _ = _decoded(picture, clip).shape
        return width, height
    raise clip.damage()


def _recorded(clip: Clip, camera: str, size: Size) -> Iterator[Frame]:
    """At each frame, the latest picture; until there is one, the first."""
    pictures = read_pictures(clip.folder, camera)
    current, coming = next(pictures, None), next(pictures, None)
    frame = None
    for tick in _nearest_ticks(clip):
        while coming is not None and coming.tick <= tick:
            current, coming, frame = coming, next(pictures, None), None
        if current is None or abs(tick - current.tick) > LONGEST_GAP * RATE:
            values = {"id": clip.id, "camera": camera_phrase(camera), "seconds": LONGEST_GAP}
            raise EpisodeError(Phrase("export.skip.gap", **values))
        if frame is None:
            pixels = cv2.resize(_decoded(current, clip), size, interpolation=cv2.INTER_AREA)
            frame = np.asarray(pixels, np.uint8)
        yield frame


def _decoded(picture: Picture, clip: Clip) -> Frame:
    pixels = cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), cv2.IMREAD_COLOR) if picture.jpeg else None
    if pixels is None:
        raise clip.damage()
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8)


def _nearest_ticks(clip: Clip) -> list[int]:
    return [round(tick) for tick in clip.ticks.tolist()]
