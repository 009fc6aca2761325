"""Finds, installs and runs the `openclaw` program."""

from __future__ import annotations

import asyncio
import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from app.gateways.openclaw.errors import Cause, OpenClawError, problem
from app.gateways.openclaw.processes import Finished, run
from app.gateways.openclaw.text import last_words
from app.storage.paths import data_folder
from app.storage.sections.openclaw import OpenClawSettings

VERSION = "2026.9.6"  # what is installed on request, and what the peer test runs
KEY_VARIABLE = "DESKHAND_MODEL_KEY"
NO_KEY = "no-key-needed"  # OpenClaw wants one even for a server that does not

_COMMAND_SECONDS, _VERSION_SECONDS, _INSTALL_SECONDS = 180.0, 30.0, 1800.0
_QUIET = {
    "OPENCLAW_NO_RESPAWN": "1",  # or a restart would leave a process that is not ours to stop
    "OPENCLAW_NO_AUTO_UPDATE": "1",
    "DO_NOT_TRACK": "1",
    "NO_COLOR": "1",
}
_NUMBERS = re.compile(r"\d+\.\d+\.\d+")

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Found:
    program: str | None = None
    version: str | None = None  # None if the program does not run
    node: str | None = None  # its version

    @property
    def node_fits(self) -> bool:
        if self.node is None:
            return False
        major, minor, _ = map(int, self.node.split("."))
        return (24, 16) <= (major, minor) < (25, 0) or (major, minor) >= (26, 1)


class Program:
    def __init__(self, settings: OpenClawSettings) -> None:
        self._settings = settings
        self.home = data_folder() / "openclaw"
        self.folder = _path(settings.folder) if settings.folder else self.home / "state"
        self.found: Found | None = None  # until it has been looked for
        self._installed = self.home / "program"

    def environment(self) -> dict[str, str]:
        """Without what would point OpenClaw at another gateway, or hand it a key that was meant for us."""
        kept = {
            name: os.environ[name] for name in os.environ if not name.startswith(("OPENCLAW_", "OPENAI_"))
        }
        node = [str(_path(self._settings.node_folder))] if self._settings.node_folder else []
        path = os.pathsep.join([*node, os.environ.get("PATH", os.defpath)])
        return {**kept, **_QUIET, "PATH": path, "OPENCLAW_STATE_DIR": str(self.folder), KEY_VARIABLE: NO_KEY}

    async def detect(self) -> Found:
        program, node = await asyncio.to_thread(lambda: (self._find_openclaw(), self._find("node")))
        version, node_version = await asyncio.gather(self._version_of(program), self._version_of(node))
        self.found = Found(program, version, node_version)
        return self.found

    async def path(self) -> str:
        found = self.found or await self.detect()
        if found.program is None:
            raise problem(Cause.NOT_NOW, "missing")
        if found.version is None:
            raise problem(Cause.NOT_NOW, "broken", program=found.program)
        return found.program

    async def run(self, *arguments: str, given: str = "") -> Finished:
        command = [await self.path(), *arguments]
        return await run(command, self.environment(), seconds=_COMMAND_SECONDS, given=given)

    async def do(self, *arguments: str, given: str = "") -> None:
        finished = await self.run(*arguments, given=given)
        if finished.code != 0:
            raise _failure(finished)

    async def read(self, shape: type[Shape], *arguments: str) -> Shape:
        """A command's JSON. Its exit status is not asked: a doctor with findings exits with 1."""
        finished = await self.run(*arguments, "--json")
        for start in re.finditer(r"^\{", finished.output, re.MULTILINE):  # prose may come before it
            try:
                return shape.model_validate(json.JSONDecoder().raw_decode(finished.output, start.start())[0])
            except (ValueError, ValidationError):
                continue
        raise _failure(finished)

    async def check_installable(self) -> str:
        """Returns the path of npm."""
        if self._settings.program:
            raise problem(Cause.NOT_NOW, "program_chosen")
        found, npm = await self.detect(), await asyncio.to_thread(self._find, "npm")
        if npm is None or not found.node_fits:
            raise problem(Cause.NOT_NOW, "no_node")
        return npm

    async def install(self, on_progress: Callable[[int], None]) -> None:
        """Into Deskhand's own folder, whole or not at all. Progress is the number of downloads so far."""
        npm, draft = await self.check_installable(), self.home / "program.partial"
        command = [npm, "install", "--global", "--prefix", str(draft), f"openclaw@{VERSION}"]
        command += ["--allow-scripts=openclaw", "--no-audit", "--no-fund", "--no-update-notifier"]
        try:
            await asyncio.to_thread(shutil.rmtree, draft, ignore_errors=True)
            finished = await run(
                [*command, "--loglevel=http"],
                self.environment(),
                seconds=_INSTALL_SECONDS,
                on_errors=lambda log: on_progress(log.count("npm http fetch")),
            )
            if finished.code != 0:
                said = "\n".join(each for each in finished.errors.splitlines() if "npm http " not in each)
                raise problem(Cause.FAILED, "install", said=last_words(said))
            await asyncio.to_thread(shutil.rmtree, self._installed, ignore_errors=True)
            await asyncio.to_thread(draft.rename, self._installed)
        finally:
            await asyncio.to_thread(shutil.rmtree, draft, ignore_errors=True)
        await self.detect()
        await self.path()

    def _find_openclaw(self) -> str | None:
        if self._settings.program:
            return shutil.which(_path(self._settings.program)) or self._find(self._settings.program)
        own = os.pathsep.join([str(self._installed / "bin"), str(self._installed)])  # POSIX, and Windows
        return shutil.which("openclaw", path=own) or self._find("openclaw")

    def _find(self, name: str) -> str | None:
        return shutil.which(name, path=self.environment()["PATH"])

    async def _version_of(self, program: str | None) -> str | None:
        if program is None:
            return None
        try:
            finished = await run([program, "--version"], self.environment(), seconds=_VERSION_SECONDS)
        except OpenClawError:
            return None
        numbers = _NUMBERS.search(finished.output)
        return numbers[0] if numbers and finished.code == 0 else None


def _path(written: str) -> Path:
    return Path(os.path.expanduser(written)).absolute()  # noqa: PTH111 - that one raises for an unknown user


def _failure(finished: Finished) -> OpenClawError:
    said = last_words(finished.errors) or last_words(finished.output) or str(finished.code)
    return problem(Cause.FAILED, "command", said=said)
