"""Watches the inbox from a thread, and turns its new lines into commands."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from app.gateways.inbox.follower import Follower, Found
from app.gateways.inbox.lines import LONGEST_LINE, Line
from app.gateways.message import Incoming, fault_in
from app.gateways.steering import is_stop
from robot.phrase import Phrase

GLANCE = 0.03  # s between looks, each of which is one stat() while nothing changes


@dataclass(frozen=True)
class Entry:
    number: int  # of its line
    content: Incoming | Phrase  # a command, or why the line is none


class Reader:
    """Both callbacks are called on the loop. `on_state` gets why the file cannot be read, or None."""

    def __init__(
        self, path: Path, on_entries: Callable[[list[Entry]], None], on_state: Callable[[str | None], None]
    ) -> None:
        self._follower = Follower(path, time.monotonic)
        self._on_entries, self._on_state = on_entries, on_state
        self._loop = asyncio.get_running_loop()
        self._is_closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_looking, name="inbox", daemon=True)
        self._thread.start()

    async def close(self) -> None:
        self._is_closed.set()
        await asyncio.to_thread(self._thread.join, 2.0)  # a network drive may hang

    def _keep_looking(self) -> None:
        told: object = self  # nothing yet
        while not self._is_closed.is_set():
            problem = self._look()
            if problem != told and not self._is_closed.is_set():
                self._loop.call_soon_threadsafe(self._on_state, problem)
                told = problem
            self._is_closed.wait(GLANCE)
        self._follower.close()

    def _look(self) -> str | None:
        try:
            entries = entries_of(self._follower.look())
        except (OSError, ValueError) as error:  # the second is for a path that no system allows
            return getattr(error, "strerror", None) or str(error)
        if entries and not self._is_closed.is_set():
            self._loop.call_soon_threadsafe(self._on_entries, entries)
        return None


def entries_of(found: list[Found]) -> list[Entry]:
    entries = [Entry(each.number, _read(each.line)) for each in found if each.is_new]
    if entries or not found:
        return entries
    # Only old lines were written. That may have been meant as a command, as with `>` in place of `>>`.
    last = _read(found[-1].line)
    says_stop = len(found) == 1 and isinstance(last, Incoming) and is_stop(last.text)
    return [Entry(found[-1].number, last if says_stop else Phrase("inbox.fault.not_new"))]


def _read(line: Line) -> Incoming | Phrase:
    if line.is_too_long:
        return Phrase("inbox.fault.too_long", limit=LONGEST_LINE // 1024)
    try:
        return Incoming.model_validate_json(line.text())
    except UnicodeError:
        return Phrase("inbox.fault.encoding")
    except ValidationError as error:
        if not error.errors()[0]["loc"]:
            return Phrase("inbox.fault.not_json")
        return Phrase("inbox.fault.field", fault=fault_in(error))
