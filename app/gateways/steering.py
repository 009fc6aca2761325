"""Lets a gateway's own thread tell which words must not wait. Cached, since a flood repeats itself."""

from __future__ import annotations

from functools import lru_cache

from robot.language.controls import Control, read_control
from robot.language.interjections import cries_stop


@lru_cache(maxsize=512)
def is_stop(text: str) -> bool:
    return read_control(text) is Control.STOP


@lru_cache(maxsize=512)
def may_steer(text: str) -> bool:
    """Whether it could be a control word. Whether it is one depends on what is going on."""
    return read_control(text) is not None or cries_stop(text)
