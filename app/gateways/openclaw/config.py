"""Reads OpenClaw's configuration, and changes it so that a failure leaves it as it was."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from app.gateways.openclaw.errors import Cause, invalid, problem
from app.gateways.openclaw.program import Program
from app.gateways.openclaw.text import LONGEST_REMARK, plain
from app.storage.files import write_atomically

PROVIDER = "deskhand"
MAIN_AGENT, ERRAND_AGENT = "main", "deskhand-errands"
USUAL_PORT, PORTS = 18789, range(1024, 65536)
KEPT_BACKUPS = 10

Value = bool | int | str


@dataclass(frozen=True)
class Option:
    name: str  # in the translations
    unset: Value  # what OpenClaw does if the key is absent
    choices: tuple[str, ...] = ()

    def accepts(self, value: object) -> bool:
        if self.choices:
            return value in self.choices
        return type(value) is type(self.unset) and (isinstance(value, bool) or value in PORTS)


# Nothing here can open the gateway to the network, name a program to run, or waive approval of commands.
EDITABLE = {
    "tools.exec.mode": Option("shell", "full", ("deny", "allowlist", "ask")),
    "tools.fs.workspaceOnly": Option("workspace_only", False),
    "tools.web.search.enabled": Option("web_search", True),
    "tools.web.fetch.enabled": Option("web_fetch", True),
    "cron.enabled": Option("cron", True),
    "agents.defaults.heartbeat.every": Option("heartbeat", "30m", ("0m", "30m", "2h")),
    "update.checkOnStart": Option("updates", True),
    "telemetry.enabled": Option("telemetry", False),
    "discovery.mdns.mode": Option("discovery", "minimal", ("off", "minimal")),
    "gateway.http.endpoints.chatCompletions.enabled": Option("chat", False),
    "gateway.port": Option("port", USUAL_PORT),
}


@dataclass(frozen=True)
class Config:
    tree: Mapping[str, Any]
    is_legible: bool = True

    def __repr__(self) -> str:
        return "<OpenClaw's configuration>"  # it holds tokens

    def get(self, path: str) -> Any:
        value: Any = self.tree
        for key in path.split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

    def text(self, path: str) -> str:
        return value if isinstance(value := self.get(path), str) else ""

    @property
    def is_ours(self) -> bool:
        return self.get(f"models.providers.{PROVIDER}") is not None

    @property
    def port(self) -> int:
        return int(port) if (port := self.get("gateway.port")) in PORTS else USUAL_PORT

    @property
    def says_where(self) -> bool:
        """Whether `port` is what the file means. If not, some other program may be there."""
        return self.is_legible and self.get("gateway.port") in (None, self.port)

    @property
    def tokens(self) -> tuple[str, str]:
        """For the gateway, and for its hooks."""
        return self.text("gateway.auth.token"), self.text("hooks.token")

    @property
    def agents(self) -> list[str]:
        return list(entries) if isinstance(entries := self.get("agents.entries"), Mapping) else []

    @property
    def agent(self) -> str:
        """The one that is given tasks."""
        return MAIN_AGENT if MAIN_AGENT in self.agents or not self.agents else self.agents[0]

    @property
    def options(self) -> dict[str, Value]:
        return {
            path: value if isinstance(value := self.get(path), Value) else option.unset
            for path, option in EDITABLE.items()
        }


def patch_for(values: Mapping[str, object]) -> dict[str, Any]:
    """Nests dotted paths."""
    patch: dict[str, Any] = {}
    for path, value in values.items():
        *tables, key = path.split(".")
        table = patch
        for name in tables:
            table = table.setdefault(name, {})
        table[key] = value
    return patch


def check_edits(values: Mapping[str, object]) -> None:
    if not values:
        raise invalid("values", "empty")
    for path, value in values.items():
        if (option := EDITABLE.get(path)) is None:
            raise invalid("values", "not_editable", path=plain(path, 80), paths=", ".join(EDITABLE))
        if not option.accepts(value):
            others = ("true", "false") if isinstance(option.unset, bool) else (f"{PORTS[0]}-{PORTS[-1]}",)
            raise invalid("values", "value", path=path, choices=" / ".join(option.choices or others))


class _Verdict(BaseModel):
    valid: bool
    issues: list[Any] = []


class ConfigFile:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.path = program.folder / "openclaw.json"
        self.backups = program.folder / "deskhand-backups"

    async def read(self) -> Config | None:
        """None if there is none. One that is not JSON5 is empty: it is still somebody's."""
        return await asyncio.to_thread(self._parse)

    async def change(self, patch: Mapping[str, object], now: datetime, *, afresh: bool = False) -> None:
        """Through standard input, so that no token is on a command line."""
        before = await asyncio.to_thread(self._back_up, now, "replaced" if afresh else "edited")
        try:
            if afresh:
                self.path.unlink(missing_ok=True)
            await self._program.do("config", "patch", "--stdin", given=json.dumps(patch))
            verdict = await self._program.read(_Verdict, "config", "validate")
            if not verdict.valid:
                raise problem(Cause.FAILED, "invalid", said=plain(json.dumps(verdict.issues), LONGEST_REMARK))
        except BaseException:
            await asyncio.to_thread(self._restore, before)
            raise

    def _content(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise problem(Cause.FAILED, "file", path=self.path, error=error.strerror) from error

    def _parse(self) -> Config | None:
        if (content := self._content()) is None:
            return None
        try:
            tree = json.loads(content)
        except ValueError:
            tree = _parse_json5(content)
        return Config(tree) if isinstance(tree, dict) else Config({}, is_legible=False)

    def _back_up(self, now: datetime, why: str) -> bytes | None:
        if (content := self._content()) is not None:
            write_atomically(self._free_name(f"{why}-{now:%Y%m%d-%H%M%S}"), content)
            # The first stays, since OpenClaw strips comments as it writes. So does every replaced file.
            for old in sorted(self.backups.glob("edited-*.json"))[1 : 1 - KEPT_BACKUPS]:
                old.unlink()
        return content

    def _free_name(self, stem: str) -> Path:
        taken = [int(each.stem[-3:]) for each in self.backups.glob(f"{stem}-[0-9][0-9][0-9].json")]
        return self.backups / f"{stem}-{max(taken, default=0) + 1:03}.json"

    def _restore(self, content: bytes | None) -> None:
        if content is None:
            self.path.unlink(missing_ok=True)
        elif content != self._content():
            write_atomically(self.path, content)


def _parse_json5(content: bytes) -> object:
    import json5  # slow, and only a file that was written by hand needs it

    try:
        return json5.loads(content.decode("utf-8-sig"))
    except ValueError:
        return None
