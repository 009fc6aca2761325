"""Starts OpenClaw's gateway, and stops no gateway but that one."""

from __future__ import annotations

import asyncio
import subprocess
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from app.gateways.openclaw.errors import Cause, problem
from app.gateways.openclaw.processes import end, end_family, spawn, tail_of
from app.gateways.openclaw.program import KEY_VARIABLE, NO_KEY, Program
from app.gateways.openclaw.text import last_words
from app.storage.files import write_atomically
from app.storage.paths import log_path
from app.storage.records import decode, encode

START_SECONDS = 300.0

_FIRST_POLL, _POLL = 0.01, 1.0  # s
_CANNOT_START = 78  # its configuration is invalid, or another gateway has the state folder


@dataclass(frozen=True)
class _Started:
    """Kept in a file, so that a gateway that outlived a crash of Deskhand is still known as its own."""

    pid: int
    created: float  # ids are used again
    version: int = 1


class Supervisor:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._record = program.home / "started.json"
        self._child: subprocess.Popen[bytes] | None = None
        self.log = log_path("openclaw")

    async def is_running(self) -> bool:
        if self._child is not None:
            return self._child.poll() is None
        return await asyncio.to_thread(self._left_running) is not None

    async def start(
        self, key: str, is_ready: Callable[[], Awaitable[bool]], secrets: tuple[str, ...]
    ) -> None:
        """Returns when it is ready. If that fails or is cancelled, nothing is left running."""
        await self.stop()
        command = [await self._program.path(), "gateway", "run"]
        environment = {**self._program.environment(), KEY_VARIABLE: key or NO_KEY}
        await asyncio.to_thread(write_atomically, self.log, b"")  # which only the user may read
        with self.log.open("ab") as log:
            streams = (subprocess.DEVNULL, log, log)
            self._child = child = await spawn(command, environment, self._program.folder, streams)
        try:
            await asyncio.to_thread(self._note, child.pid)
            await asyncio.wait_for(self._wait(child, is_ready, secrets), START_SECONDS)
        except TimeoutError:
            await self.stop()
            raise problem(Cause.FAILED, "never_ready", seconds=START_SECONDS, log=self.log) from None
        except BaseException:
            await self.stop()
            raise

    async def stop(self) -> None:
        if (child := self._child) is not None:
            await end(child)
            self._child = None
        elif (pid := await asyncio.to_thread(self._left_running)) is not None:
            await asyncio.to_thread(end_family, pid)

    async def _wait(
        self,
        child: subprocess.Popen[bytes],
        is_ready: Callable[[], Awaitable[bool]],
        secrets: tuple[str, ...],
    ) -> None:
        pause = _FIRST_POLL
        while not await is_ready():
            if child.poll() is not None:
                said = last_words(await asyncio.to_thread(tail_of, self.log), secrets)
                key = "cannot_start" if child.returncode == _CANNOT_START else "ended"
                raise problem(Cause.FAILED, key, said=said, log=self.log)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _POLL)

    def _note(self, pid: int) -> None:
        with suppress(psutil.NoSuchProcess):  # it has ended already, which the wait will explain
            write_atomically(self._record, encode(_Started(pid, psutil.Process(pid).create_time())).encode())

    def _left_running(self) -> int | None:
        try:
            started = decode(_Started, self._record.read_text(encoding="utf-8"))
            process = psutil.Process(started.pid)
            is_same = abs(process.create_time() - started.created) < 1
            return started.pid if is_same and process.status() != psutil.STATUS_ZOMBIE else None
        except (OSError, ValueError, psutil.Error):
            return None
