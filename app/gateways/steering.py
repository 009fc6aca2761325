"""Lets a gateway's own thread tell which words must not wait. Cached, since a flood repeats itself."""

from __future__ import annotations

from functools import lru_cache

from robot.language.controls import Control, read_control
from robot.language.interjections import cries_stop

_LONGEST_CRY = 80  # characters; reading more would hold up a real Stop
_is_cry = lru_cache(maxsize=256)(cries_stop)  # it is slow, and few words begin a command


@lru_cache(maxsize=512)
def is_stop(text: str) -> bool:
    return read_control(text) is Control.STOP


def may_be_stop(text: str) -> bool:
    """A quick guess, which takes in the cries that are a Stop only while the arm is busy."""
    words = text[:_LONGEST_CRY].split()
    return bool(words) and (_is_cry(words[0]) or is_stop(" ".join(words)))


@lru_cache(maxsize=512)
def may_steer(text: str) -> bool:
    """Whether it could be a control word. Whether it is one depends on what is going on."""
    return read_control(text) is not None or cries_stop(text)
