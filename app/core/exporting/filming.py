"""Makes the videos of clips, as many at a time as there are cores."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.extras.catalogue import EXPORT
from app.extras.worker import SCRIPTS, ScriptWorker
from robot.episodes.export.clips import Clip
from robot.episodes.export.options import ExportError, Size
from robot.phrase import Phrase
from vision.worker import Worker, WorkerError

if TYPE_CHECKING:
    from app.core.exporting.studio import Studio

PATIENCE = 300.0  # s; a worker of low priority may wait long for a busy processor or a slow disk

_MOST_LANES = 4  # each takes about 350 MB
_PIXELS_AT_A_TIME = 600_000  # they pass through the app's loop, which must not be held up


class Filming:
    """Its processes start when they are first needed."""

    def __init__(self, size: Size, rate: int, on_frames: Callable[[int], None]) -> None:
        self._size, self._rate, self._on_frames = size, rate, on_frames
        cores = os.cpu_count() or 1
        self.width = min(cores, _MOST_LANES)
        self._lanes = [_Lane(cores // self.width) for _ in range(self.width)]
        self._free: asyncio.LifoQueue[_Lane] = asyncio.LifoQueue()
        for lane in self._lanes:
            self._free.put_nowait(lane)

    async def film(self, clip: Clip, camera: str, path: Path) -> dict[str, Any]:
        """A part for lerobot_dataset.py. Raises EpisodeError, ExportError and ExtraError."""
        lane = await self._free.get()
        try:
            return {"path": str(path), "levels": await self._film(lane, clip, camera, path)}
        except WorkerError as error:
            raise ExportError(Phrase("export.error.pictures", cause=str(error).rstrip("."))) from error
        finally:
            self._free.put_nowait(lane)

    async def close(self) -> None:
        for lane in self._lanes:
            lane.studio.close()
            await lane.encoder.close()

    async def _film(self, lane: _Lane, clip: Clip, camera: str, path: Path) -> object:
        width, height = self._size
        step = max(_PIXELS_AT_A_TIME // (width * height), 1)
        video = {"path": str(path), "width": width, "height": height, "fps": self._rate}
        await lane.encoder.call("begin", video, patience=PATIENCE)
        await lane.studio.call(_load, clip, camera, self._size)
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


def _load(studio: Studio, clip: Clip, camera: str, size: Size) -> None:
    studio.load(clip, camera, size)


def _take(studio: Studio, count: int) -> bytes:
    return studio.take(count)
