"""What OpenClaw is given to do. Its replies go to the task list and to whoever asked, and nowhere else."""

from __future__ import annotations

import asyncio
import json
import re
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.openclaw.client import Client, Said
from app.gateways.openclaw.config import ERRAND_AGENT
from app.gateways.openclaw.errand import Bounds, research, within
from app.gateways.openclaw.errors import Cause, OpenClawError, invalid, problem
from app.gateways.openclaw.tasks import Kind, OpenClawTask, State, TaskList
from app.gateways.openclaw.text import plain, readable
from app.storage.database import StorageError
from robot.phrase import Phrase

if TYPE_CHECKING:
    from app.core.companion import Companion
    from app.gateways.openclaw.service import OpenClaw

MOST_RUNNING = 3
TOOL_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,127}$"

_LONGEST_TITLE = 80  # characters


class Work:
    def __init__(self, openclaw: OpenClaw, companion: Companion) -> None:
        self._openclaw, self._companion, self._clock = openclaw, companion, companion.clock
        self._running: dict[str, asyncio.Task[None]] = {}

    @cached_property
    def tasks(self) -> TaskList:
        return TaskList(self._companion.database, self._complain)

    async def delegate(self, text: str, origin: Origin, follows: str | None = None) -> OpenClawTask:
        """Returns once it is approved and under way. `follows` is a task whose conversation it continues."""
        text, minutes = readable("text", text), self._openclaw.settings.task_minutes
        earlier = self.tasks[follows] if follows else None
        if earlier and (earlier.kind is not Kind.TASK or earlier.state is State.RUNNING):
            raise invalid("follows", "follows")
        client = await self._free_client()
        deed, title = ("follow", plain(earlier.text, _LONGEST_TITLE)) if earlier else ("task", "")
        await self._openclaw.approve(origin, deed, always=True, text=text, earlier=title)
        task = self._new(Kind.TASK, text, origin, client.config.agent)
        task = replace(task, session=earlier.session) if earlier else task

        async def carry_out() -> str:
            reply = await within(
                minutes * 60.0, self._clock, client.chat(client.config.agent, task.session, text)
            )
            if reply is None:
                raise problem(Cause.FAILED, "out_of_time", minutes=minutes)
            return reply

        return self._launch(task, carry_out)

    async def send_on_errand(self, topic: str, bounds: Bounds, origin: Origin) -> OpenClawTask:
        topic, client = readable("topic", topic), await self._free_client()
        agent = ERRAND_AGENT if ERRAND_AGENT in client.config.agents else client.config.agent
        kind = "errand" if agent == ERRAND_AGENT else "open_errand"
        await self._openclaw.approve(
            origin, kind, always=True, text=topic, minutes=bounds.minutes, turns=bounds.turns
        )
        task = self._new(Kind.ERRAND, topic, origin, agent)

        def note(notes: str) -> None:
            current = self.tasks[task.id]
            self._put(replace(current, reply=notes, turns=current.turns + 1))

        def chat(text: str) -> Awaitable[str]:
            return client.chat(agent, task.session, text)

        return self._launch(task, lambda: research(topic, bounds, self._clock, chat, note))

    async def ending(self, task_id: str) -> OpenClawTask:
        """Giving up the wait does not cancel the task."""
        if (running := self._running.get(task_id)) is not None:
            await asyncio.wait([running])
        return self.tasks[task_id]

    async def cancel(self, task_id: str) -> OpenClawTask:
        self._end(task_id)
        return self.tasks[task_id]

    def forget(self, task_id: str) -> None:
        if self.tasks[task_id].state is State.RUNNING:
            raise problem(Cause.NOT_NOW, "still_running")
        self.tasks.remove(task_id)
        self._openclaw.announce()

    def end_all(self) -> bool:
        """Returns whether any was running."""
        running = list(self._running)
        for task_id in running:
            self._end(task_id)
        return bool(running)

    async def wake(self, text: str, origin: Origin) -> None:
        text, client = readable("text", text), await self._openclaw.installation.client()
        await self._openclaw.approve(origin, "wake", always=True, text=text)
        await client.wake(text)

    async def invoke(self, tool: str, arguments: Mapping[str, object], origin: Origin) -> str:
        if not re.fullmatch(TOOL_NAME, tool):
            raise invalid("tool", "name")
        try:
            shown = readable("args", json.dumps(arguments, ensure_ascii=False, allow_nan=False))
        except ValueError:
            raise invalid("args", "arguments") from None
        client = await self._openclaw.installation.client()
        await self._openclaw.approve(origin, "tool", tool=tool, arguments=shown)
        return await client.invoke(tool, arguments)

    async def history(self, task_id: str | None = None, limit: int = 50) -> list[Said]:
        """Of a task, or else of OpenClaw's main conversation, where a wake is heard."""
        session = self.tasks[task_id].session if task_id else None
        client = await self._openclaw.installation.client()
        return await client.history(session or f"agent:{client.config.agent}:main", limit)

    async def _free_client(self) -> Client:
        self._check_room()
        return await self._openclaw.installation.client()

    def _check_room(self) -> None:
        if len(self._running) >= MOST_RUNNING:
            raise problem(Cause.NOT_NOW, "too_many", most=MOST_RUNNING)

    def _new(self, kind: Kind, text: str, origin: Origin, agent: str) -> OpenClawTask:
        task_id = secrets.token_hex(6)
        return OpenClawTask(
            task_id, kind, text, origin, f"agent:{agent}:deskhand-{task_id}", self._clock.now()
        )

    def _launch(self, task: OpenClawTask, work: Callable[[], Awaitable[str]]) -> OpenClawTask:
        async def run() -> None:
            try:
                reply = await work()
            except OpenClawError as error:
                self._finish(
                    task.id, State.FAILED, problem=Wording(self._companion.language).say(error.reason)
                )
            else:
                self._finish(task.id, State.ANSWERED, reply=reply)

        self._check_room()  # others may have been approved meanwhile
        self._put(task)
        self._running[task.id] = asyncio.create_task(run())
        return task

    def _finish(self, task_id: str, state: State, reply: str = "", problem: str = "") -> None:
        del self._running[task_id]
        task = self.tasks[task_id]
        if reply:
            task = replace(task, reply=reply, turns=task.turns + 1)
        self._put(replace(task, state=state, ended_at=self._clock.now(), problem=problem))
        if state in (State.ANSWERED, State.FAILED):
            self._companion.notice(Phrase(f"openclaw.ended.{task.kind}.{state}"))

    def _end(self, task_id: str) -> None:
        if (running := self._running.get(task_id)) is not None:
            running.cancel()
            self._finish(task_id, State.CANCELLED)

    def _put(self, task: OpenClawTask) -> None:
        self.tasks.put(task)
        self._openclaw.announce()

    def _complain(self, error: StorageError) -> None:
        self._companion.notice(Phrase("notice.storage", error=error))
