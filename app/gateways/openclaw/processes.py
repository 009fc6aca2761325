"""Starts and ends programs without ever blocking the loop."""

from __future__ import annotations

import asyncio
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from app.gateways.openclaw.errors import Cause, problem

GRACE = 7.0  # s for a program to end when it is asked to

_MOST_OUTPUT = 4 * 2**20  # bytes that are read back, from the end
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # on Windows
_FIRST_POLL, _POLL = 0.002, 0.05  # s
_POLLS_PER_REPORT = 10


@dataclass(frozen=True)
class Finished:
    code: int
    output: str
    errors: str


async def spawn(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    streams: tuple[IO[bytes] | int, IO[bytes], IO[bytes]],
) -> subprocess.Popen[bytes]:
    def start() -> subprocess.Popen[bytes]:
        stdin, stdout, stderr = streams
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env=environment,
            cwd=folder,
            start_new_session=True,  # Ctrl+C in a terminal is for Deskhand, which ends these in order
            creationflags=_NO_CONSOLE,
        )

    starting = asyncio.ensure_future(asyncio.to_thread(start))
    try:
        return await asyncio.shield(starting)
    except asyncio.CancelledError:
        with suppress(OSError):
            await end(await starting, grace=0)
        raise
    except OSError as error:
        raise problem(Cause.FAILED, "cannot_run", program=command[0], error=error.strerror) from error


async def run(
    command: Sequence[str],
    environment: Mapping[str, str],
    *,
    seconds: float,
    given: str = "",
    on_errors: Callable[[str], None] | None = None,
) -> Finished:
    """`on_errors` is told now and then what standard error holds so far. Cancelling ends the program."""
    # Files, since a child that outlives the program would hold a pipe open. The folder is also the working
    # one, as OpenClaw reads any .env that it finds there.
    with tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        output, errors = folder / "output", folder / "errors"
        with tempfile.TemporaryFile() as stdin, output.open("wb") as stdout, errors.open("wb") as stderr:
            stdin.write(given.encode())
            stdin.seek(0)
            process = await spawn(command, environment, folder, (stdin, stdout, stderr))
        try:
            async with asyncio.timeout(seconds):
                polls = 0
                while process.poll() is None:
                    await asyncio.sleep(min(_FIRST_POLL * (polls + 1), _POLL))
                    if on_errors is not None and polls % _POLLS_PER_REPORT == 0:
                        on_errors(tail_of(errors))
                    polls += 1
        except TimeoutError:
            raise problem(Cause.FAILED, "slow", program=Path(command[0]).name, seconds=seconds) from None
        finally:
            await end(process, grace=0)
        return Finished(process.returncode, tail_of(output), tail_of(errors))


def tail_of(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _MOST_OUTPUT, 0))
        return file.read().decode(errors="replace")


async def end(process: subprocess.Popen[bytes], grace: float = GRACE) -> None:
    if process.poll() is None:
        await asyncio.to_thread(end_family, process.pid, grace)
        process.poll()


def end_family(pid: int, grace: float = GRACE) -> None:
    """Ask a process to end, then kill what is left of it and its descendants. It blocks."""
    with suppress(psutil.NoSuchProcess):
        head = psutil.Process(pid)
        family = [head, *head.children(recursive=True)]
        head.terminate()
        psutil.wait_procs([head], grace)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        psutil.wait_procs([head], 1)
