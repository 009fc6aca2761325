"""Splits a file into lines, each of which may have its own encoding.

Windows PowerShell appends UTF-16 to whatever is there, so one file can hold both that and UTF-8.
"""

from __future__ import annotations

import codecs
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

LONGEST_LINE = 64 * 1024  # bytes
_CHUNK = 1024  # even, so that no UTF-16 character is split


@dataclass(frozen=True)
class Line:
    content: bytes  # without the line break; a line that is too long is cut a little past the limit
    encoding: str
    has_break: bool
    end: int  # the offset after it

    @property
    def is_too_long(self) -> bool:
        return len(self.content) > LONGEST_LINE

    def text(self, errors: str = "strict") -> str:
        return self.content.decode(self.encoding, errors).lstrip("\ufeff").strip()

    @property
    def is_whole(self) -> bool:
        """Editors leave out the last line break, but nothing can be missing from a complete object."""
        try:
            # Lines that end in a bare CR would otherwise wait for ever, unreported.
            return self.has_break or "\r" in self.text() or isinstance(json.loads(self.text()), dict)
        except (ValueError, RecursionError):
            return False


def lines_of(file: BinaryIO, offset: int) -> Iterator[Line]:
    file.seek(0)
    is_big_endian = file.read(2) == codecs.BOM_UTF16_BE
    while True:
        if not is_big_endian:
            offset = _past_zeros(file, offset)
        file.seek(offset)
        start = file.read(2)
        if len(start) < 2:  # too little to tell its encoding
            return
        is_little_endian = start == codecs.BOM_UTF16_LE or start[1] == 0
        encoding = "utf-16-be" if is_big_endian else "utf-16-le" if is_little_endian else "utf-8"
        line = _line_at(file, offset, encoding)
        yield line
        if not line.has_break:
            return
        offset = line.end


def _past_zeros(file: BinaryIO, offset: int) -> int:
    """A writer that keeps its place in a truncated file leaves zeros before what it writes."""
    file.seek(offset)
    while (chunk := file.read(_CHUNK)).startswith(b"\0"):
        offset = file.seek(offset + len(chunk) - len(chunk.lstrip(b"\0")))
    return offset


def _line_at(file: BinaryIO, offset: int, encoding: str) -> Line:
    line_break, content = "\n".encode(encoding), b""
    file.seek(offset)
    while True:
        chunk = file.read(_CHUNK)
        index = chunk.find(line_break)
        while index > 0 and index % len(line_break):  # those bytes belong to two other characters
            index = chunk.find(line_break, index + 1)
        if len(content) <= LONGEST_LINE:
            content += chunk if index < 0 else chunk[:index]
        if index >= 0:
            return Line(content, encoding, True, offset + index + len(line_break))
        offset += len(chunk)
        if len(chunk) < _CHUNK:
            return Line(content, encoding, False, offset)
