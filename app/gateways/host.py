"""Keeps the gateways running as the settings say. Trouble with one touches neither the rest nor the app."""

from __future__ import annotations

import asyncio
import importlib
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from app.core.companion import Companion
from app.core.wording import Wording
from app.gateways.gateway import Gateway, Health, Report, Standing
from app.storage.paths import log_path
from app.storage.sections.section import Section
from app.storage.settings import Settings
from robot.phrase import Phrase

if TYPE_CHECKING:
    from app.gateways.http.window import Window
    from app.gateways.openclaw.service import OpenClaw

log = logging.getLogger(__name__)

LOCAL = "local"  # always on; every other gateway has the name of its table in the settings
KINDS = {
    LOCAL: "app.gateways.local.gateway:LocalGateway",
    "inbox": "app.gateways.inbox.gateway:InboxGateway",
    "http": "app.gateways.http.gateway:HttpGateway",
    "mcp": "app.gateways.mcp.gateway:McpGateway",
    "redis": "app.gateways.redis.gateway:RedisGateway",
    "ros": "app.gateways.ros.gateway:RosGateway",
}
PATIENCE = 10.0  # s for a gateway to close
_NO_SETTINGS = Section()

_Maker = Callable[[str, Section, Report], Awaitable[Gateway]]


def describe(name: str, standing: Standing, wording: Wording) -> str:
    """One line for a terminal."""
    line = wording.text(f"host.{standing.health}", name=Phrase(f"host.name.{name}"))
    return f"{line} {wording.say(standing.detail)}" if standing.detail else line


class Gateways:
    """Use it on the Companion's loop. Nothing starts before the first `configure`.

    Close it after the Companion: then senders hear how their commands ended, and Stop works during parking.
    """

    def __init__(self, companion: Companion) -> None:
        self.settings = Settings()
        self.standings = dict.fromkeys(KINDS, Standing(Health.OFF))
        self.on_change: Callable[[], None] = lambda: None  # of the standings
        # A front end puts its own here, which saves the settings, applies them and calls `configure`.
        self.change_settings: Callable[[Settings], None] = self.configure
        self.window: Window | None = None
        self._companion = companion
        self._slots = {name: _Slot(name, self._make, partial(self._note, name)) for name in KINDS}
        self._openclaw: OpenClaw | None = None
        self._loading_openclaw: asyncio.Task[None] | None = None
        self._is_closed = False

    @property
    def openclaw(self) -> OpenClaw:
        """Made on first use."""
        if self._openclaw is None:
            from app.gateways.openclaw.service import OpenClaw

            self._openclaw = OpenClaw(self._companion)
            self._openclaw.configure(self.settings)
        return self._openclaw

    def configure(self, settings: Settings) -> None:
        """Start, restart or stop each gateway whose table has changed, in the background."""
        if self._is_closed:
            return
        self.settings = settings
        for name, slot in self._slots.items():
            if name == LOCAL:
                slot.want(_NO_SETTINGS)
            else:
                table = getattr(settings, name)
                slot.want(table if table.enabled else None)
        if self._openclaw is not None:
            self._configure_openclaw()
        elif settings.openclaw.enabled and self._loading_openclaw is None:
            self._loading_openclaw = asyncio.create_task(self._load_openclaw())

    async def settle(self) -> None:
        """Wait until each gateway has been started or closed, as the last settings say."""
        await asyncio.gather(*(slot.settle() for slot in self._slots.values()))

    async def close(self) -> None:
        self._is_closed = True
        for slot in self._slots.values():
            slot.want(None)
        if self._loading_openclaw is not None:
            await self._loading_openclaw
        await self.settle()
        if self._openclaw is not None:
            await _close("openclaw", self._openclaw)

    async def _make(self, name: str, table: Section, report: Report) -> Gateway:
        module, _, class_name = KINDS[name].partition(":")
        # On a thread, because some take long enough to import to halt the arm.
        kind = getattr(await asyncio.to_thread(importlib.import_module, module), class_name)
        own = {LOCAL: (report, self), "http": (table, report, self)}.get(name, (table, report))
        gateway: Gateway = kind(self._companion, *own)
        return gateway

    async def _load_openclaw(self) -> None:
        try:
            await asyncio.to_thread(importlib.import_module, "app.gateways.openclaw.service")
        except Exception:
            log.exception("The OpenClaw service cannot be loaded")
        else:
            self._configure_openclaw()

    def _configure_openclaw(self) -> None:
        try:
            self.openclaw.configure(self.settings)
        except Exception:
            log.exception("The OpenClaw service did not take its settings")

    def _note(self, name: str, standing: Standing) -> None:
        if standing != self.standings[name]:
            self.standings[name] = standing
            try:
                self.on_change()
            except Exception:
                log.exception("A listener failed on the standing of %s", name)


class _Slot:
    """One kind of gateway. The old one has closed, and let go of its port, before the next is made."""

    def __init__(self, name: str, make: _Maker, report: Report) -> None:
        self._name, self._make, self._report = name, make, report
        self._wanted: Section | None = None
        self._current: Section | None = None
        self._gateway: Gateway | None = None
        self._turn = object()  # only the newest gateway's reports count
        self._following: asyncio.Task[None] | None = None

    def want(self, table: Section | None) -> None:
        self._wanted = table
        if table != self._current and (self._following is None or self._following.done()):
            self._following = asyncio.create_task(self._follow())

    async def settle(self) -> None:
        if self._following is not None:
            await asyncio.shield(self._following)

    async def _follow(self) -> None:
        while self._wanted != self._current:
            self._current = table = self._wanted
            self._report(Standing(Health.OFF if table is None else Health.STARTING))
            await self._stop()
            if table is not None:
                await self._start(table)

    async def _start(self, table: Section) -> None:
        try:
            self._gateway = await self._make(self._name, table, partial(self._pass_on, self._turn))
            await self._gateway.start()
        except Exception as error:
            log.exception("The %s gateway did not start", self._name)
            await self._stop()
            cause = f"{type(error).__name__}: {error}"
            self._report(Standing(Health.DOWN, Phrase("host.failed", cause=cause, log=log_path())))

    async def _stop(self) -> None:
        gateway, self._gateway, self._turn = self._gateway, None, object()
        if gateway is not None:
            await _close(self._name, gateway)

    def _pass_on(self, turn: object, standing: Standing) -> None:
        if turn is self._turn:
            self._report(standing)


async def _close(name: str, gateway: Gateway | OpenClaw) -> None:
    try:
        await asyncio.wait_for(gateway.close(), PATIENCE)
    except Exception:
        log.exception("The %s gateway did not close in good order", name)
