"""Makes the videos of clips, as many at a time as there are cores."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.extras.catalogue import EXPORT
from app.extras.worker import SCRIPTS, ScriptWorker
from robot.episodes.export.clips import Clip, Selection, camera_phrase
from robot.episodes.export.options import Options
from robot.phrase import Phrase
from vision.worker import Worker

if TYPE_CHECKING:
    from app.core.exporting.studio import Size, Studio

PATIENCE = 300.0  # s; a worker of low priority may wait long for a busy processor or a slow disk

_MOST_LANES = 4  # each takes about 350 MB
_PIXELS_AT_A_TIME = 600_000  # they pass through the app's loop, which must not be held up


class Filming:
    """Its processes start when they are first needed."""

    def __init__(self, options: Options, on_frames: Callable[[int], None]) -> None:
        self._options, self._on_frames = options, on_frames
        self._heights: dict[str, int] = {}
        cores = os.cpu_count() or 1
        self.at_a_time = min(cores, _MOST_LANES)
        self._lanes = [_Lane(cores // self.at_a_time) for _ in range(self.at_a_time)]
        self._free: asyncio.LifoQueue[_Lane] = asyncio.LifoQueue()
        for lane in self._lanes:
            self._free.put_nowait(lane)

    async def settle_sizes(self, selection: Selection) -> None:
        """Comes first. A data set has one size for each camera; a note tells of pictures that lack it."""
        width, height = self._options.width, self._options.height
        for camera in selection.cameras:
            studio = self._lanes[-1].studio
            heights = [height] if height else await studio.call(_heights, selection.clips, camera, width)
            self._heights[camera] = heights[0] if heights else width
            if len(heights) > 1:
                size = {"width": width, "height": heights[0]}
                selection.notes.append(Phrase("export.note.stretched", camera=camera_phrase(camera), **size))

    async def film(self, clip: Clip, camera: str, path: Path) -> dict[str, Any]:
        """A part for lerobot_dataset.py. Raises EpisodeError, ExportError, ExtraError and WorkerError."""
        lane = await self._free.get()
        try:
            return {"path": str(path), "levels": await self._film(lane, clip, camera, path)}
        finally:
            self._free.put_nowait(lane)

    async def close(self) -> None:
        for lane in self._lanes:
            lane.studio.close()
            await lane.encoder.close()

    async def _film(self, lane: _Lane, clip: Clip, camera: str, path: Path) -> object:
        width, height = self._options.width, self._heights[camera]
        step = max(_PIXELS_AT_A_TIME // (width * height), 1)
        video = {"path": str(path), "width": width, "height": height, "fps": self._options.rate}
        await lane.encoder.call("begin", video, patience=PATIENCE)
        await lane.studio.call(_load, clip, camera, (width, height))
        for first in range(0, clip.length, step):
            await lane.encoder.call("add", payload=await lane.studio.call(_take, step), patience=PATIENCE)
            self._on_frames(min(step, clip.length - first))
        return (await lane.encoder.call("end", patience=PATIENCE)).value


class _Lane:
    """One process makes the pictures. Another encodes them, since PyAV may have a Python of its own."""

    def __init__(self, cores: int) -> None:
        # Mesa's software GL, given no threads of its own, draws on the caller's.
        variables = {"MUJOCO_GL": "disable", "LP_NUM_THREADS": str(cores if cores > 1 else 0)}
        self.studio = Worker(_new_studio, name="The export's camera", timeout=PATIENCE, environment=variables)
        self.encoder = ScriptWorker(EXPORT, SCRIPTS / "encode_video.py")


# These keep OpenCV and the GL driver out of the app's process.


def _new_studio() -> Studio:
    from app.core.exporting.studio import Studio

    return Studio()


def _heights(studio: Studio, clips: list[Clip], camera: str, width: int) -> list[int]:
    return studio.heights_of(clips, camera, width)


def _load(studio: Studio, clip: Clip, camera: str, size: Size) -> None:
    studio.load(clip, camera, size)


def _take(studio: Studio, count: int) -> bytes:
    return studio.take(count)
