"""Finds a cry of "stop" inside a longer message. While the arm moves, that outranks whatever else is said."""

from __future__ import annotations

import re

from robot.language.controls import Control, read_control

_LOOKED_AT = 200  # characters


def cries_stop(text: str) -> bool:
    text = text.strip()[:_LOOKED_AT]
    pieces = re.split(r"[,.;:!?，。；：！？]", text)
    openings = [*text.split()[:1], text[:1], text[:2]]  # Chinese has no spaces
    return any(read_control(part) is Control.STOP for part in (*pieces, *openings))
