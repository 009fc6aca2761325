"""What has been found out about pictures, so that none is analysed twice."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from vision.frames import Frame

Hashing = Literal["phash", "dhash", "ahash"]
Finding = TypeVar("Finding")

_FUNCTIONS = {"phash": "phash", "dhash": "dhash", "ahash": "average_hash"}
_NEAR = 4  # bits of 64
_TOLERANCE = 16  # levels of 255
_MOST_BYTES = 16_000_000
_MOST_ENTRIES = 256


@dataclass(frozen=True, eq=False)
class Key:
    bits: int
    pixels: Frame

    def matches(self, other: Key) -> bool:
        """A hash of 64 bits cannot tell "97%" from "98%", so it only finds candidates. Pixels decide."""
        if self.pixels.shape != other.pixels.shape or (self.bits ^ other.bits).bit_count() > _NEAR:
            return False
        difference = np.maximum(self.pixels, other.pixels) - np.minimum(self.pixels, other.pixels)
        return bool(difference.max() <= _TOLERANCE)


def key_of(picture: Frame, hashing: Hashing) -> Key:
    """Slow the first time, for its imports: call it on a thread."""
    import imagehash
    from PIL import Image

    digest = getattr(imagehash, _FUNCTIONS[hashing])(Image.fromarray(picture))
    return Key(int(str(digest), 16), picture.copy())


class Memo(Generic[Finding]):
    """In memory only. What was used longest ago is dropped first."""

    def __init__(self) -> None:
        self._entries: deque[tuple[Key, Finding]] = deque(maxlen=_MOST_ENTRIES)

    def recall(self, key: Key) -> Finding | None:
        for entry in self._entries:
            if entry[0].matches(key):
                self._entries.remove(entry)
                self._entries.appendleft(entry)
                return entry[1]
        return None

    def keep(self, key: Key, finding: Finding) -> None:
        self._entries.appendleft((key, finding))
        while sum(key.pixels.nbytes for key, _ in self._entries) > _MOST_BYTES:
            self._entries.pop()
