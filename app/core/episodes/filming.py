"""Adds what a real arm's webcams see to the episode that is being recorded."""

from __future__ import annotations

import asyncio
import io
from collections.abc import Awaitable, Callable

from app.cameras.identity import WEBCAM
from app.cameras.source import CameraError
from app.core.cameras import Cameras
from app.core.clock import Clock
from app.core.episodes.take import Take
from robot.episodes.episode import FRONT, WRIST, Picture
from robot.phrase import Phrase
from vision.frames import Frame

PICTURES_A_SECOND = 15  # at most
LARGEST = (640, 480)  # px
_QUALITY = 85


class Filming:
    def __init__(
        self,
        cameras: Cameras,
        clock: Clock,
        subject: Callable[[], Take | None],
        complain: Callable[[Phrase], None],
    ) -> None:
        """It goes on for as long as there is a `subject`."""
        self._cameras, self._clock, self._subject, self._complain = cameras, clock, subject, complain
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self) -> None:
        """A camera is slow to open, so call it before the arm moves."""
        cameras = self._cameras
        for name, identity, picture in (
            (FRONT, cameras.identity, cameras.picture),
            (WRIST, cameras.wrist_identity, cameras.wrist_picture),
        ):
            is_running = name in self._tasks and not self._tasks[name].done()
            if self._subject() is not None and identity.startswith(WEBCAM) and not is_running:
                self._tasks[name] = asyncio.create_task(self._film(name, picture))

    def stop(self) -> None:
        while self._tasks:
            self._tasks.popitem()[1].cancel()

    async def _film(self, camera: str, picture: Callable[[], Awaitable[Frame]]) -> None:
        last = None
        while self._subject() is not None:
            due = self._clock.monotonic() + 1 / PICTURES_A_SECOND
            try:
                frame = await picture()
            except CameraError as error:
                self._complain(Phrase("episodes.no_video", why=error.reason))
                return
            take = self._subject()
            reel = None if take is None else take.reel
            if reel is not None and (tick := reel.tick_in_view) is not None and (reel, tick) != last:
                last = reel, tick
                reel.add_picture(camera, Picture(tick, await asyncio.to_thread(_as_jpeg, frame)))
            await self._clock.sleep(max(due - self._clock.monotonic(), 0))


def _as_jpeg(frame: Frame) -> bytes:
    from PIL import Image

    image, jpeg = Image.fromarray(frame), io.BytesIO()
    image.thumbnail(LARGEST, Image.Resampling.BOX)
    image.save(jpeg, "JPEG", quality=_QUALITY)
    return jpeg.getvalue()
