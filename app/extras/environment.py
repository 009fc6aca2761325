"""Finds, builds and removes the Python environment of an optional part.

An environment counts only with its receipt, which is written last and removed first.
"""

from __future__ import annotations

import asyncio
import importlib.util
import json
import logging
import shutil
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from app.extras.catalogue import Extra, ExtraError
from app.extras.child import Child, Exit, outside_environment, read_lines
from app.extras.indexes import with_index_settings
from app.extras.installation import Presence, Report, Step
from app.packaged import TOOLS, bundled, is_frozen, plain_python
from app.storage import paths
from app.storage.files import write_atomically
from robot.phrase import Phrase

_RECEIPT_VERSION = 1
_LINES_KEPT = 8
_LONGEST_DETAIL = 300  # characters

log = logging.getLogger(__name__)


def python_for(extra: Extra) -> Path | None:
    """The interpreter that has the part, or None while it is not installed."""
    environment = Environment(extra)
    pythons = {Presence.PROVIDED: Path(sys.executable), Presence.INSTALLED: environment.python}
    return pythons.get(environment.presence())


def not_installed(extra: Extra) -> Phrase:
    return Phrase("extras.error.missing", part=extra.title, name=extra.name)


@dataclass(frozen=True)
class Environment:
    """`install` and `remove` raise ExtraError."""

    extra: Extra

    @property
    def folder(self) -> Path:
        return paths.data_folder() / "extras" / self.extra.name

    @property
    def python(self) -> Path:
        return self.folder / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def _receipt(self) -> Path:
        return self.folder / "receipt.json"

    @property
    def _contents(self) -> dict[str, object]:
        return {"version": _RECEIPT_VERSION, "requirements": list(self.extra.requirements)}

    def presence(self) -> Presence:
        if not is_frozen() and all(map(importlib.util.find_spec, self.extra.modules)):
            return Presence.PROVIDED
        try:
            is_whole = json.loads(self._receipt.read_bytes()) == self._contents and self.python.exists()
        except (OSError, ValueError):
            return Presence.ABSENT
        return Presence.INSTALLED if is_whole else Presence.OUTDATED

    async def install(self, report: Report) -> None:
        """Cancelling it leaves nothing behind."""
        with self._locked():
            if self.presence().is_usable:
                return
            await asyncio.to_thread(self._erase)
            try:
                await self._build(report)
            except BaseException:
                await asyncio.to_thread(shutil.rmtree, self.folder, ignore_errors=True)
                raise

    async def remove(self) -> None:
        with self._locked():
            await asyncio.to_thread(self._erase)

    async def _build(self, report: Report) -> None:
        uv, cache = await asyncio.to_thread(self._prepare), self.folder / "cache"
        variables = await asyncio.to_thread(with_index_settings, outside_environment())
        # A cache of its own, so that removing the part gives all the room back.
        variables |= {"UV_CACHE_DIR": str(cache), "UV_LINK_MODE": "hardlink", "NO_COLOR": "1"}
        commands: dict[str, Sequence[str | Path]] = {
            "python": [uv, "venv", "--quiet", "--no-project", "--python", plain_python(), "env"],
            "packages": [uv, "pip", "install", "--python", self.python, *self.extra.requirements],
            "check": [self.python, "-I", "-c", f"import {', '.join(self.extra.modules)}"],
        }
        for name, command in commands.items():
            report(Step(Phrase(f"extras.step.{name}")))
            await self._follow(Child(command, read_lines, variables=variables, folder=self.folder), report)
        await asyncio.to_thread(shutil.rmtree, cache, ignore_errors=True)
        await asyncio.to_thread(write_atomically, self._receipt, json.dumps(self._contents).encode())

    def _prepare(self) -> str:
        from uv import find_uv_bin

        self.folder.mkdir(parents=True)
        return str(bundled(f"{TOOLS}/uv*") or find_uv_bin())

    async def _follow(self, child: Child[str], report: Report) -> None:
        last_lines: deque[str] = deque(maxlen=_LINES_KEPT)
        child.close_input()
        try:
            while not isinstance(line := await child.receive(), Exit):
                log.info("Installing %s: %s", self.extra.name, line)
                last_lines.append(line)
                report(Step(Phrase("extras.step.line", line=line)))
        finally:
            await child.end()
        if line.status != 0:
            detail = line.cause or _gist(list(last_lines))
            raise ExtraError(Phrase("extras.error.failed", part=self.extra.title, detail=detail))

    def _erase(self) -> None:
        self._receipt.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The window and the command line may both be at it."""
        from filelock import FileLock, Timeout

        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder.with_suffix(".lock"), timeout=0):
                yield
        except Timeout:
            raise ExtraError(Phrase("extras.error.busy", part=self.extra.title)) from None
        except OSError as error:
            raise ExtraError(Phrase("extras.error.disk", folder=self.folder, detail=error)) from None


def _gist(lines: list[str]) -> str:
    """uv puts what went wrong first, and Python last."""
    start = next((index for index, line in enumerate(lines) if line.startswith(("error", "×"))), -1)
    return " ".join(lines[start:])[:_LONGEST_DETAIL].rstrip(".")
