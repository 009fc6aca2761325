"""What a watcher needs from whatever finds the changes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from vision.frames import Frame, Region


@dataclass(frozen=True)
class Changes:
    news: tuple[Region, ...] = ()  # where something happened
    slight: tuple[Region, ...] = ()  # probably nothing, such as one digit or a video: read, but never judged


class Gate(Protocol):
    def changes(self, frame: Frame) -> Changes:
        """Since the frames before. None in the first frame, or in the first of another size."""
