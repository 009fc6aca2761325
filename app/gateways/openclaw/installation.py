"""One OpenClaw as the settings name it: its program, its configuration and its gateway."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from enum import StrEnum

from app.gateways.openclaw.client import Client
from app.gateways.openclaw.config import Config, ConfigFile
from app.gateways.openclaw.defaults import MCP_SERVER, Model
from app.gateways.openclaw.errors import Cause, problem
from app.gateways.openclaw.program import Program
from app.gateways.openclaw.supervisor import Supervisor
from app.gateways.openclaw.text import LONGEST_REMARK, plain
from app.storage.sections.openclaw import OpenClawSettings
from app.storage.settings import Settings


class Stage(StrEnum):
    OFF = "off"
    UNKNOWN = "unknown"  # not looked at yet
    MISSING = "missing"
    NOT_SET_UP = "not_set_up"
    STOPPED = "stopped"
    STARTING = "starting"
    RUNNING = "running"


@dataclass(frozen=True)
class OpenClawStatus:
    stage: Stage
    program: str | None = None
    version: str | None = None
    node: str | None = None
    node_fits: bool = False
    folder: str | None = None
    port: int | None = None  # None until there is a configuration
    model: str | None = None
    set_up_by_deskhand: bool = False
    started_by_deskhand: bool = False
    mcp_registered: bool = False


class Installation:
    """Making one touches nothing."""

    def __init__(self, settings: OpenClawSettings) -> None:
        self.program = Program(settings)
        self.file = ConfigFile(self.program)
        self.supervisor = Supervisor(self.program)
        self._key = ""

    async def look(self) -> OpenClawStatus:
        found, config = self.program.found or await self.program.detect(), await self.file.read()
        is_ours = await self.supervisor.is_running()
        if config is not None and config.says_where and await Client(config).is_ready():
            stage = Stage.RUNNING
        elif is_ours:
            stage = Stage.STARTING
        elif found.version is None:
            stage = Stage.MISSING
        else:
            stage = Stage.NOT_SET_UP if config is None else Stage.STOPPED
        written = config or Config({})
        model = written.text("agents.defaults.model.primary") or written.text("agents.defaults.model")
        return OpenClawStatus(
            stage,
            found.program,
            found.version,
            found.node,
            found.node_fits,
            str(self.program.folder),
            port=None if config is None else config.port,
            model=plain(model, LONGEST_REMARK) or None,
            set_up_by_deskhand=written.is_ours,
            started_by_deskhand=is_ours,
            mcp_registered=written.get(MCP_SERVER) is not None,
        )

    async def config(self) -> Config:
        if (config := await self.file.read()) is None:
            raise problem(Cause.NOT_NOW, "not_set_up")
        if not config.is_legible:
            raise problem(Cause.FAILED, "illegible", path=self.file.path)
        return config

    async def _config_with_port(self) -> Config:
        if not (config := await self.config()).says_where:
            raise problem(Cause.FAILED, "bad_port", path=self.file.path)
        return config

    async def client(self) -> Client:
        """Nobody is asked, and no token is sent, until the port has answered as OpenClaw does."""
        client = Client(await self._config_with_port(), self._key)
        if not await client.is_ready():
            raise problem(Cause.DOWN, "down")
        return client

    async def start(self, settings: Settings) -> None:
        config = await self._config_with_port()
        client = Client(config)
        if not await client.is_ready():
            self._key = await asyncio.to_thread(Model.of(settings).key_for, config) if config.is_ours else ""
            await self.supervisor.start(self._key, client.is_ready, (*config.tokens, self._key))
