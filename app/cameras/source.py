"""What Deskhand asks of anything that pictures the desk."""

from __future__ import annotations

from typing import Protocol

from robot.phrase import PhraseError
from vision.frames import Frame


class CameraError(PhraseError):
    """There is no picture that can be trusted. The reason is a clause, with no full stop."""


class FrameSource(Protocol):
    async def picture(self) -> Frame:
        """The desk as it is now, never from a queue. Raises CameraError, and may be called again after."""

    def close(self) -> None:
        """Let go of the device. A later `picture` takes it again."""
