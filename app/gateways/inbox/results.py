"""The file of outcomes beside the inbox."""

from __future__ import annotations

import asyncio
import json
import os
from collections import deque
from collections.abc import Callable
from pathlib import Path

from app.gateways.views import Json

VERSION = 1
RETRY = 1.0  # s
_MOST_UNWRITTEN = 100_000  # records, while the file cannot be written


class Results:
    """Appends off the loop. `on_state` gets why the file cannot be written, or None."""

    def __init__(self, inbox: Path, on_state: Callable[[str | None], None]) -> None:
        self.path = inbox.parent / f"{inbox.stem}.results.jsonl"
        self._on_state = on_state
        self._unwritten: deque[Json] = deque(maxlen=_MOST_UNWRITTEN)
        self._writing: asyncio.Task[None] | None = None
        self._is_closing = False

    def add(self, record: Json) -> None:
        self._unwritten.append({"version": VERSION, **record})
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())

    async def close(self) -> None:
        self._is_closing = True
        if self._writing is not None:
            await self._writing

    async def _write_all(self) -> None:
        while self._unwritten:
            records = list(self._unwritten)
            self._unwritten.clear()
            try:
                await asyncio.to_thread(self._append, records)
            except OSError as error:
                self._on_state(error.strerror)
                if self._is_closing:
                    return
                self._unwritten.extendleft(reversed(records))
                await asyncio.sleep(RETRY)
            else:
                self._on_state(None)

    def _append(self, records: list[Json]) -> None:
        lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        # Opened each time, so that the user may delete or rotate it.
        with open(self.path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(lines.encode(errors="replace"))
