"""OpenClaw as the panel and the routes use it. Call it on the Companion's loop.

Whatever is not done raises OpenClawError. `origin` says who wants it: a program needs the approval of the
person at this machine for anything that changes OpenClaw or sets it to work.
"""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from app.core.origin import Origin
from app.gateways.openclaw.config import Value, check_edits, patch_for
from app.gateways.openclaw.defaults import Model, first_patch, mcp_patch
from app.gateways.openclaw.errors import Cause, OpenClawError, problem
from app.gateways.openclaw.installation import Installation, OpenClawStatus, Stage
from app.gateways.openclaw.listings import Checkup, Skill, Skills, skill_patch, skill_source
from app.gateways.openclaw.program import VERSION
from app.gateways.openclaw.work import Work
from app.storage.sections.openclaw import OpenClawSettings
from app.storage.settings import Settings
from robot.phrase import Phrase

if TYPE_CHECKING:
    from app.core.companion import Companion

T = TypeVar("T")

log = logging.getLogger(__name__)


class OpenClaw:
    def __init__(self, companion: Companion) -> None:
        self.status = OpenClawStatus(Stage.OFF)  # as last seen
        self.doing: Phrase | None = None  # the chore that is under way
        self.work = Work(self, companion)
        self._companion = companion
        self._settings = Settings()
        self._installation: Installation | None = None
        self._chore: asyncio.Task[Any] | None = None
        self._retiring: set[asyncio.Task[None]] = set()
        self._listeners: list[Callable[[], None]] = []
        companion.consent.on_stop = self.work.end_all

    @property
    def settings(self) -> OpenClawSettings:
        return self._settings.openclaw

    @property
    def installation(self) -> Installation:
        if self._installation is None:
            raise problem(Cause.NOT_NOW, "off")
        return self._installation

    def configure(self, settings: Settings) -> None:
        """Turning it off, or naming another OpenClaw, ends what Deskhand started."""
        before, self._settings = self.settings, settings
        if before.model_copy(update={"task_minutes": self.settings.task_minutes}) != self.settings:
            self._retire()
            self._installation = Installation(self.settings) if self.settings.enabled else None
            self.status = OpenClawStatus(Stage.UNKNOWN if self.settings.enabled else Stage.OFF)
            self.announce()

    async def close(self) -> None:
        self._retire()
        await asyncio.gather(*self._retiring)

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """It is called when `status`, `doing` or a task changes. Returns a function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def announce(self) -> None:
        for listener in tuple(self._listeners):
            listener()

    async def approve(self, origin: Origin, deed: str, *, always: bool = False, **values: object) -> None:
        """The person's own button is their approval, unless the deed is `always` asked about."""
        installation = self.installation
        if always or origin.is_remote:
            what, why = Phrase(f"openclaw.ask.{deed}.what", **values), Phrase(f"openclaw.ask.{deed}.why")
            if why_not := await self._companion.consent.ask([what], why, origin):
                raise OpenClawError(Cause.DENIED, why_not)
        if self._installation is not installation:
            raise problem(Cause.NOT_NOW, "cancelled")

    async def refresh(self, *, afresh: bool = False) -> OpenClawStatus:
        """With `afresh`, the program and Node are looked for again."""
        if (installation := self._installation) is not None:
            if afresh:
                await installation.program.detect()
            status = await installation.look()
            if installation is self._installation and status != self.status:
                self.status = status
                self.announce()
        return self.status

    async def install(self, origin: Origin) -> None:
        program = self.installation.program
        await program.check_installable()
        await self._check_stopped()
        await self.approve(origin, "install", version=VERSION, folder=program.home)
        await self._do("install", lambda: program.install(lambda count: self._show("download", count=count)))

    async def set_up(self, origin: Origin, *, replace: bool = False) -> None:
        """Of a configuration that Deskhand made, only the model changes. Any other needs `replace`."""
        installation, model = self.installation, Model.of(self._settings)
        await installation.program.path()
        config = await installation.file.read()
        if config is not None and not (config.is_ours or replace):
            raise problem(Cause.NOT_NOW, "has_config", path=installation.file.path)
        await self._check_stopped()
        deed = "set_up" if config is None else "replace" if replace else "model"
        profile, path = model.profile, installation.file.path
        await self.approve(origin, deed, always=deed == "replace", model=profile.model, path=path)
        if await installation.file.read() != config:
            raise problem(Cause.NOT_NOW, "cancelled")
        patch = model.patch() if deed == "model" else first_patch(model, installation.program.folder)
        await self._change(patch, afresh=deed == "replace")

    async def options(self) -> dict[str, Value]:
        return (await self.installation.config()).options

    async def edit(self, values: Mapping[str, object], origin: Origin) -> None:
        check_edits(values)
        await self.installation.config()
        if "gateway.port" in values:
            await self._check_stopped()
        changes = "\n".join(f"{path} = {json.dumps(value)}" for path, value in values.items())
        await self.approve(origin, "edit", changes=changes)
        await self._change(patch_for(values))

    async def register(self, is_registered: bool, origin: Origin) -> None:
        """Deskhand, as an MCP server of OpenClaw's."""
        await self.installation.config()
        await self.approve(origin, "register" if is_registered else "unregister")
        await self._change(mcp_patch(is_registered))

    async def start(self) -> None:
        installation = self.installation
        await self._do("start", lambda: installation.start(self._settings))

    async def stop(self) -> None:
        supervisor = self.installation.supervisor
        if not await supervisor.is_running():
            if (await self.refresh()).stage is Stage.RUNNING:
                raise problem(Cause.NOT_NOW, "not_ours")
            return
        self.work.end_all()  # first, or OpenClaw would take them up again when it next starts
        await self.give_up()
        await self._do("stop", supervisor.stop)

    async def give_up(self) -> None:
        """Cancel the chore that is under way."""
        if (chore := self._chore) is not None:
            chore.cancel()
            await asyncio.wait([chore])

    async def doctor(self) -> Checkup:
        program = self.installation.program
        await self.installation.config()
        return await self._do("doctor", lambda: program.read(Checkup, "doctor", "--lint"))

    async def skills(self) -> list[Skill]:
        program, agent = self.installation.program, (await self.installation.config()).agent
        listed = await self._do("skills", lambda: program.read(Skills, "skills", "list", "--agent", agent))
        return listed.skills

    async def install_skill(self, source: str, origin: Origin) -> None:
        source = await asyncio.to_thread(skill_source, source)
        program, agent = self.installation.program, (await self.installation.config()).agent
        await self.approve(origin, "skill", source=source)
        await self._do("skill", lambda: program.do("skills", "install", source, "--agent", agent))

    async def toggle_skill(self, name: str, is_enabled: bool, origin: Origin) -> None:
        patch = skill_patch(name, is_enabled)
        await self.installation.config()
        await self.approve(origin, "skill_on" if is_enabled else "skill_off", name=name)
        await self._change(patch)

    async def _check_stopped(self) -> None:
        if (await self.refresh()).stage in (Stage.STARTING, Stage.RUNNING):
            raise problem(Cause.NOT_NOW, "running")

    async def _change(self, patch: Mapping[str, object], *, afresh: bool = False) -> None:
        file = self.installation.file
        await self._do("config", lambda: file.change(patch, self._companion.clock.now(), afresh=afresh))

    async def _do(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        """One chore at a time: each is a heavy program, and several write the same file."""

        async def carry_out() -> T:
            await asyncio.gather(*map(asyncio.shield, retiring))
            try:
                result = await work()
            except OSError as error:
                raise problem(
                    Cause.FAILED, "file", path=error.filename or "", error=error.strerror
                ) from error
            await self.refresh()
            return result

        if self._chore is not None:
            raise problem(Cause.NOT_NOW, "busy")
        retiring = tuple(self._retiring)
        self._chore = chore = asyncio.create_task(carry_out())
        chore.add_done_callback(self._rest)
        self._show(name)
        await asyncio.wait([chore])  # it goes on if its caller goes away
        if chore.cancelled():
            raise problem(Cause.NOT_NOW, "cancelled")
        return chore.result()

    def _show(self, name: str, **values: object) -> None:
        self.doing = Phrase(f"openclaw.doing.{name}", **values)
        self.announce()

    def _rest(self, chore: asyncio.Task[Any]) -> None:
        if not chore.cancelled() and (failure := chore.exception()):  # its caller may have gone
            log.warning("OpenClaw: %s", failure)
        self._chore = self.doing = None
        self.announce()

    def _retire(self) -> None:
        async def wind_up(installation: Installation, chore: asyncio.Task[Any] | None) -> None:
            if chore is not None:
                chore.cancel()
                await asyncio.wait([chore])
            await installation.supervisor.stop()

        if self._installation is not None:
            self.work.end_all()
            task = asyncio.create_task(wind_up(self._installation, self._chore))
            self._retiring.add(task)
            task.add_done_callback(self._retiring.discard)
            self._installation = None
