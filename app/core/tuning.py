"""Sets the interpreter and the C library up for a process that runs all day and must stay responsive."""

from __future__ import annotations

import ctypes
import sys

_SWITCH_INTERVAL = 0.001  # s
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_LARGE_BLOCK = 1 << 20  # bytes
_MOST_SPARE = 4 << 20  # bytes at the end of each heap
_MOST_HEAPS = 2  # the threads take turns at the interpreter anyway


def tune_process() -> None:
    # While another thread computes, the loop waits this long after every call into Qt or SQLite.
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_INTERVAL))
    # Left to itself, glibc learns to keep large blocks that were freed, in a heap for each thread.
    # Pictures and physics pass through many threads, so it would come to hold hundreds of megabytes.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        mallopt(_M_TRIM_THRESHOLD, _MOST_SPARE)
        mallopt(_M_ARENA_MAX, _MOST_HEAPS)
