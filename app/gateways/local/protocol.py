"""What passes over the channel: JSON objects, one a line. It imports nothing slow, for `deskhand stop`.

A caller connects and sends one request, `{"version": 1, "op": ...}`. It gets one reply, which holds either
`result` or `error`. While it waits it may send `{"op": "cancel"}`. Hanging up leaves its command running.
"""

from __future__ import annotations

import json
from typing import Any

VERSION = 1
LONGEST_REQUEST = 256 * 1024  # bytes
LONGEST_REPLY = 16 * 1024 * 1024  # a tool may return a picture

Json = dict[str, Any]


class RefusedError(Exception):
    """The app's `error`. Its code is version, denied, invalid, clash, full, tool, cancelled or failed."""

    def __init__(self, code: str, message: str, field: str = "") -> None:
        super().__init__(message)
        self.code, self.message, self.field = code, message, field


def as_line(message: Json) -> bytes:
    return json.dumps({"version": VERSION, **message}).encode() + b"\n"


def from_line(line: bytes) -> Json:
    """Raises ValueError."""
    try:
        message = json.loads(line)
    except RecursionError:
        raise ValueError("It is nested too deeply") from None
    if not isinstance(message, dict):
        raise ValueError("It is not a JSON object")
    return message
