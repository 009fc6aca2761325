"""The append-only files of an episode: records that each carry a checksum, so a torn end is told apart."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import IO

_HEAD = struct.Struct("<BII")  # kind, length of the body, CRC-32 of the kind and the body
_LONGEST = 64 << 20  # bytes; a greater length is damage

TICK_NUMBER = struct.Struct("<I")  # begins the body of a SIGHTING and of a PICTURE


class Record(IntEnum):
    SUMMARY = 1  # JSON: the summary as it was at the start
    SPAN = 2  # JSON; it replaces an earlier one with the same start
    EVENT = 3  # JSON
    THINGS = 4  # JSON: the things that the next ROWS speak of
    ROWS = 5  # float32, for each tick: action, held, state, and the pose of each movable thing
    SEEN_THINGS = 6  # JSON: the things that the next SIGHTINGs speak of
    SIGHTING = 7  # a tick, then float32: held, and the pose of each movable thing; it stands until the next
    PICTURE = 8  # a tick, then a JPEG


def packed(kind: Record, body: bytes) -> bytes:
    return _HEAD.pack(kind, len(body), zlib.crc32(body, kind)) + body


def records_in(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each record's kind and body, up to the first that is not whole."""
    while len(head := file.read(_HEAD.size)) == _HEAD.size:
        kind, length, checksum = _HEAD.unpack(head)
        if not kind or length > _LONGEST:  # a power cut may leave zeros
            return
        body = file.read(length)
        if len(body) != length or zlib.crc32(body, kind) != checksum:
            return
        yield kind, body
