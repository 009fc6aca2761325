"""The simulated camera as a source of frames. It alone, of all that perceives, is shown the true desk."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from app.cameras.source import CameraError
from robot.phrase import Phrase
from robot.world.desk import Desk
from vision.desk.camera import STANDARD, Calibration
from vision.frames import Frame
from vision.in_process import InProcess
from vision.worker import Worker, WorkerError

if TYPE_CHECKING:
    from app.cameras.simulated import Conditions

_UNMOVED = 1e-4  # m, or as much of a quaternion or a radian: far less than a pixel


class SimulatedSource:
    """Implements `FrameSource`. While nothing changes it draws nothing, and gives the same frame again."""

    def __init__(self, true_desk: Callable[[], Desk], *, in_process: bool = False) -> None:
        self.mount = STANDARD  # where the camera really is, whatever its calibration says
        self.conditions: Conditions | None = None
        self._true_desk = true_desk
        self._studio = (
            InProcess(_Studio)
            if in_process
            else Worker(_Studio, name="The simulated camera", environment={"MUJOCO_GL": "disable"})
        )
        self._last: tuple[Desk, object, Frame] | None = None

    async def picture(self) -> Frame:
        desk, setting = self._true_desk(), (self.mount, self.conditions)
        if self._last is None or self._last[1] != setting or not _looks_the_same(desk, self._last[0]):
            try:
                self._last = desk, setting, await self._studio.call(_Studio.picture, desk, *setting)
            except WorkerError as error:
                raise CameraError(Phrase("eyes.not_drawn", cause=str(error).rstrip("."))) from error
        return self._last[2]

    def close(self) -> None:
        self._last = None
        self._studio.close()


class _Studio:
    """Keeps OpenCV and the GL driver out of a process that only asks for pictures."""

    def __init__(self) -> None:
        from app.cameras.simulated import SimulatedCamera

        with _explaining():
            self._camera = SimulatedCamera()

    def picture(self, desk: Desk, mount: Calibration, conditions: Conditions | None) -> Frame:
        with _explaining():  # without a driver, a context may seem to open and fail only here
            return self._camera.picture(desk, mount, conditions)

    def close(self) -> None:
        self._camera.close()


@contextmanager
def _explaining() -> Iterator[None]:
    from app.cameras.simulated import RenderingError

    try:
        yield
    except RenderingError as error:
        raise CameraError(Phrase("eyes.no_gl", cause=str(error))) from error


def _looks_the_same(desk: Desk, earlier: Desk) -> bool:
    def looks(each: Desk) -> list[object]:
        return [(thing.kind, thing.color, thing.size, thing.fragile, thing.hazard) for thing in each.things]

    def poses(each: Desk) -> list[float]:
        return [*each.joints, *(n for thing in each.things for n in (*thing.position, *thing.orientation))]

    return looks(desk) == looks(earlier) and math.dist(poses(desk), poses(earlier)) < _UNMOVED
