"""Another program, started and talked to without ever blocking the loop.

asyncio's own subprocesses would be started on the loop's thread, and need a child watcher under qasync.
"""

from __future__ import annotations

import asyncio
import os
import queue
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Generic, TypeVar

import psutil

Item = TypeVar("Item")

_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def outside_environment() -> dict[str, str]:
    """Our variables, without those that would make another program load our libraries."""
    variables = dict(os.environ)
    for name in ("PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV"):
        variables.pop(name, None)
    return variables


def read_lines(stream: IO[bytes]) -> Iterator[str]:
    return (text for line in stream if (text := line.decode(errors="replace").strip()))


@dataclass(frozen=True)
class Exit:
    status: int | None  # None if it never ran
    cause: str = ""  # why it could not be started or read


class Child(Generic[Item]):
    """It starts at once. `read` cuts its output into items; its errors go to `log`, or else among those."""

    def __init__(
        self,
        command: Sequence[str | Path],
        read: Callable[[IO[bytes]], Iterator[Item]],
        *,
        variables: Mapping[str, str] | None = None,
        folder: Path | None = None,
        log: Path | None = None,
    ) -> None:
        self._command, self._read, self._folder, self._log = command, read, folder, log
        self._variables = outside_environment() if variables is None else variables
        self._loop = asyncio.get_running_loop()
        self._output: asyncio.Queue[Item | Exit] = asyncio.Queue()
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._is_unwanted = False
        self._ended = asyncio.Event()
        threading.Thread(target=self._run, name="child", daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def send(self, data: bytes) -> None:
        self._input.put(data)

    def close_input(self) -> None:
        self._input.put(None)

    async def receive(self) -> Item | Exit:
        """Nothing follows the Exit."""
        return await self._output.get()

    async def end(self) -> None:
        """Kill it and whatever it has started, and wait until it is gone."""
        if not self.has_ended:
            self._is_unwanted = True
            threading.Thread(target=self._kill, name="child-end", daemon=True).start()
            await self._ended.wait()

    # Everything below runs on threads of its own.

    def _run(self) -> None:
        try:
            with ExitStack() as stack:
                self._process = process = stack.enter_context(self._start(stack))
                stack.callback(self.close_input)
                threading.Thread(target=self._feed, args=(process,), name="child-input", daemon=True).start()
                cause = self._relay(process)
            ending = Exit(process.returncode, cause)
        except OSError as error:
            ending = Exit(self._process.wait() if self._process else None, str(error))
        self._deliver(ending)

    def _start(self, stack: ExitStack) -> subprocess.Popen[bytes]:
        if self._log is not None:
            self._log.parent.mkdir(parents=True, exist_ok=True)
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stack.enter_context(self._log.open("wb")) if self._log else subprocess.STDOUT,
            env=self._variables,
            cwd=self._folder,
            creationflags=_NO_CONSOLE,
        )

    def _relay(self, process: subprocess.Popen[bytes]) -> str:
        assert process.stdout is not None
        if self._is_unwanted:
            self._kill()
        try:
            for item in self._read(process.stdout):
                self._deliver(item)
        except ValueError as error:
            self._kill()
            return str(error)
        return ""

    def _feed(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin is not None
        with suppress(OSError, ValueError), process.stdin:  # it has gone, and its Exit will say so
            while (data := self._input.get()) is not None:
                process.stdin.write(data)
                process.stdin.flush()

    def _kill(self) -> None:
        if (process := self._process) is None or process.poll() is not None:
            return
        descendants = []
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        for each in descendants:  # a build, or on Windows the real Python behind its launcher
            with suppress(psutil.Error):
                each.kill()

    def _deliver(self, item: Item | Exit) -> None:
        with suppress(RuntimeError):  # the loop has closed
            if isinstance(item, Exit):
                self._loop.call_soon_threadsafe(self._ended.set)
            self._loop.call_soon_threadsafe(self._output.put_nowait, item)
