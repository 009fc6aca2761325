"""Keeps other programs' words from steering the terminal."""

from __future__ import annotations

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without escape sequences and changes of direction. Tabs and line breaks stay."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)
