"""Text, and where it stands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from vision.frames import Frame, Region

_WIDEST_SPACE = 1.5  # line heights; a wider gap parts two columns


@dataclass(frozen=True)
class Line:
    text: str
    box: Region

    def lies_in(self, region: Region) -> bool:
        """Whether the line's middle runs through the region. The boxes of neighbouring lines overlap."""
        is_level = region.top <= self.box.centre[1] < region.bottom
        return is_level and self.box.left < region.right and region.left < self.box.right


class Reader(Protocol):
    async def read(self, frame: Frame) -> Sequence[Line]:
        """In reading order."""


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)


def joined(pieces: Iterable[Line]) -> list[Line]:
    """Whole lines, from the top down, out of pieces that stand side by side."""
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.left):
        start = next((line for line in lines if _continues(line.box, piece.box)), None)
        if start is None:
            lines.append(piece)
        else:
            whole = Line(f"{start.text} {piece.text}", Region.around([start.box, piece.box]))
            lines[lines.index(start)] = whole
    return in_reading_order(lines)


def in_reading_order(lines: Iterable[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and _are_level(rows[-1][0].box, line.box):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.left)]


def _are_level(one: Region, other: Region) -> bool:
    return abs(one.centre[1] - other.centre[1]) < min(one.height, other.height) / 3


def _continues(start: Region, piece: Region) -> bool:
    gap = piece.left - start.right
    return _are_level(start, piece) and gap < _WIDEST_SPACE * min(start.height, piece.height)
