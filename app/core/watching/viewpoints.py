"""Where a lookout gets its pictures."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from app.storage.settings import ScreenSettings
from robot.phrase import Phrase, PhraseError
from vision.frames import Frame, Region
from vision.screen.capture import CaptureError, Monitor, Privacy, ScreenCapture
from vision.screen.windows import Window
from vision.watching.gate import Gate


class BlindError(PhraseError):
    """There is no picture now. A later attempt may succeed."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    frame: Frame
    blanked: tuple[Region, ...] = ()  # in the frame
    corner: tuple[int, int] = (0, 0)  # of the frame, in the whole picture that areas are measured in


class Viewpoint(Protocol):
    async def look(self) -> Snapshot:
        """Raises BlindError."""

    def new_gate(self) -> Gate: ...

    def release(self) -> None:
        """Nobody watches now. It may be looked through again."""


class ScreenView:
    """Implements `Viewpoint`. What the settings exclude is blanked in every snapshot, previews included."""

    def __init__(self) -> None:
        self.settings = ScreenSettings()
        self.are_exclusions_known = True  # not if the settings are defaults that stand in for a broken file
        # Where Deskhand's windows are on the desktop, for systems that cannot list windows.
        self.own_areas: Callable[[], Sequence[Region]] = tuple
        self._capture = ScreenCapture()

    async def look(self, *, whole_monitor: bool = False) -> Snapshot:
        if not self.are_exclusions_known:
            raise BlindError(Phrase("watch.blind.exclusions_unknown"))
        settings = self.settings
        areas = [Region(*area) for area in settings.excluded_areas]
        privacy = Privacy(areas, settings.excluded_windows, own_areas=self.own_areas())
        region = Region(*settings.region) if settings.region and not whole_monitor else None
        with _explaining():
            shot = await asyncio.to_thread(self._capture.grab, settings.monitor, region, privacy)
        return Snapshot(shot.frame, shot.blanked, (shot.region.left, shot.region.top))

    async def monitors(self) -> list[Monitor]:
        with _explaining():
            return await asyncio.to_thread(self._capture.monitors)

    async def obstacle(self) -> Phrase | None:
        """What would keep the screen from being seen, as far as that is known without taking a picture."""
        try:
            monitors = await self.monitors()
        except BlindError as error:
            return error.reason
        wanted = self.settings.monitor
        is_gone = wanted and all(monitor.id != wanted for monitor in monitors)
        return Phrase("watch.blind.monitor_gone", detail=wanted) if is_gone else None

    async def windows(self) -> list[Window]:
        with _explaining():
            return await asyncio.to_thread(self._capture.windows)

    def new_gate(self) -> Gate:
        from vision.screen.gate import ScreenGate  # slow to import

        return ScreenGate()

    def release(self) -> None:
        # Closing waits for a picture that is still being taken, which the loop must not.
        asyncio.get_running_loop().run_in_executor(None, self._capture.close)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except CaptureError as error:
        raise BlindError(Phrase(f"watch.blind.{error.reason}", detail=error.detail)) from error
