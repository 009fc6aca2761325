"""Keeps drivers and decoders in a process of their own, where they may hang or crash."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, Generic

from app.cameras.source import CameraError
from robot.phrase import Phrase
from vision.frames import Frame
from vision.worker import Arguments, Resident, Worker, WorkerError

IDLE_SECONDS = 5.0  # after the last picture, the device is let go
_PATIENCE = 20.0  # s, for the process to start and the device to open
_QUIET = {"OPENCV_LOG_LEVEL": "SILENT", "OPENCV_FFMPEG_LOGLEVEL": "-8"}  # or each retry would fill the log


class HungError(CameraError):
    """The driver does not return, and only the end of its process frees the device."""


class Remote(Generic[Resident]):
    """Several users may share it."""

    def __init__(self, build: Callable[[], Resident], title: Phrase) -> None:
        self._title = title
        self._worker = Worker(
            build, name="Its process", idle_seconds=IDLE_SECONDS, timeout=_PATIENCE, environment=_QUIET
        )
        self._waiting = 0

    async def fetch(
        self,
        method: Callable[Concatenate[Resident, Arguments], Frame],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Frame:
        """Raises CameraError."""
        self._waiting += 1
        try:
            return await self._worker.call(method, *args, **kwargs)
        except HungError:
            self._worker.close()
            raise
        except WorkerError as error:
            cause = str(error).rstrip(".")
            raise CameraError(Phrase("camera.failed", camera=self._title, cause=cause)) from error
        finally:
            self._waiting -= 1

    def close(self) -> None:
        """While someone else waits for a picture, it is left to end by idleness."""
        if not self._waiting:
            self._worker.close()
