"""Calls the functions of a stand-alone script, which runs in the Python of an optional part."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import resources
from app.core.clock import Clock, SystemClock
from app.extras.catalogue import Extra, ExtraError
from app.extras.child import Child, Exit, outside_environment
from app.extras.environment import Environment, not_installed, python_for
from app.storage import paths
from resources.workers.host import Frame, encode_frame, read_frames
from robot.phrase import Phrase

SCRIPTS = resources.ROOT / "workers"
IDLE_SECONDS = 600.0


class ScriptError(ExtraError):
    """The function raised an exception, whose class was called `kind`. The worker lives on."""

    def __init__(self, extra: Extra, kind: str, detail: str) -> None:
        super().__init__(Phrase("extras.error.script", part=extra.title, detail=f"{kind}: {detail}"))
        self.kind, self.detail = kind, detail


@dataclass(frozen=True)
class Answer:
    value: Any
    payload: bytes


class ScriptWorker:
    """Started by a call, and ended when idle. resources/workers/host.py says how a script is written."""

    def __init__(
        self, extra: Extra, script: Path, *, idle_seconds: float = IDLE_SECONDS, clock: Clock | None = None
    ) -> None:
        self._extra, self._script, self._idle_seconds = extra, script, idle_seconds
        self._clock = clock or SystemClock()
        self._child: Child[Frame] | None = None
        self._turn = asyncio.Lock()
        self._idling: asyncio.Task[None] | None = None

    @property
    def _log(self) -> Path:
        return paths.log_path(f"worker-{self._script.stem}")

    async def call(
        self,
        function: str,
        arguments: Mapping[str, object] | None = None,
        payload: bytes = b"",
        *,
        patience: float,
        on_progress: Callable[[Any], None] = lambda _: None,
    ) -> Answer:
        """Calls take turns. `patience` is the longest silence, in seconds. Raises ExtraError.

        Cancelling a call, or running out of patience, ends the process; the next call starts another.
        """
        async with self._turn:
            self._stop_idling()
            child = self._running()
            child.send(encode_frame({"call": function, "arguments": dict(arguments or {})}, payload))
            try:
                while "progress" in (frame := await self._next_frame(child, patience)).head:
                    on_progress(frame.head["progress"])
            except BaseException:
                await self._end()
                raise
            self._idling = asyncio.create_task(self._end_when_idle())
        if "error" in frame.head:
            raise ScriptError(self._extra, frame.head["error"], frame.head["detail"])
        return Answer(frame.head["result"], frame.payload)

    async def close(self) -> None:
        """End the process now. A call that is under way fails."""
        self._stop_idling()
        await self._end()

    def _running(self) -> Child[Frame]:
        if self._child is None or self._child.has_ended:
            if (python := python_for(self._extra)) is None:
                raise ExtraError(not_installed(self._extra))
            is_ours = python != Environment(self._extra).python
            variables = dict(os.environ) if is_ours else outside_environment()
            # -P keeps the scripts' folder off the path, where one might hide a library of the same name.
            command = (python, "-P", SCRIPTS / "host.py", self._script)
            self._child = Child(command, read_frames, variables=variables, log=self._log)
        return self._child

    async def _next_frame(self, child: Child[Frame], patience: float) -> Frame:
        arrival = asyncio.create_task(child.receive())
        deadline = asyncio.create_task(self._clock.sleep(patience))
        try:
            await asyncio.wait((arrival, deadline), return_when=asyncio.FIRST_COMPLETED)
            if not arrival.done():
                raise ExtraError(Phrase("extras.error.slow", part=self._extra.title, seconds=patience))
        finally:
            arrival.cancel()
            deadline.cancel()
        if isinstance(frame := arrival.result(), Exit):
            detail = frame.cause or frame.status
            raise ExtraError(
                Phrase("extras.error.died", part=self._extra.title, detail=detail, log=self._log)
            )
        return frame

    async def _end_when_idle(self) -> None:
        await self._clock.sleep(self._idle_seconds)
        await self._end()

    def _stop_idling(self) -> None:
        if self._idling is not None:
            self._idling.cancel()

    async def _end(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            await child.end()
