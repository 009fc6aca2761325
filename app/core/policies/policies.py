"""The owner's policies, as `companion.policies`. No gateway may register one: loading it runs its code."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from app.core.cameras import Cameras
from app.core.clock import Clock, SystemClock, VirtualClock
from app.core.policies.loaded import Loaded
from app.core.policies.register import Register
from app.core.policies.registration import Registration
from app.storage.database import Database
from robot.arm.link import Body
from robot.language.request import Request, RunPolicy
from robot.phrase import Phrase
from robot.policies.chunks import check_jumps
from robot.policies.error import MismatchError, PolicyError
from robot.policies.task import PolicyTask
from robot.tasks.task import Task


class Policies:
    """Its methods raise PolicyError."""

    def __init__(self, database: Database, body: Body, cameras: Cameras, clock: Clock) -> None:
        self.register = Register(database)
        self.is_waited_for = isinstance(clock, VirtualClock)
        self._body, self._cameras = body, cameras

    async def add(self, wish: Registration) -> tuple[Phrase, ...]:
        """Load it to settle what was left open, and keep it. The owner must have said that they trust it."""
        name = await asyncio.to_thread(self.register.free_name, wish.name)
        async with aclosing(self._loaded(replace(wish, name=name))) as loaded:
            doubts = await loaded.start()
        await asyncio.to_thread(self.register.add, loaded.policy)
        return Phrase("policies.added", name=name), loaded.policy.summary, *doubts

    async def check(self, name: str) -> tuple[Phrase, ...]:
        """All that a run checks before it moves, with the arm and the cameras at hand. Nothing moves."""
        clock, desk = SystemClock(), self._body.desk
        async with aclosing(self._loaded(self.register.named(name))) as loaded:
            remarks = list(await loaded.start())
            await loaded.predict(desk)  # the first answer is slow
            began = clock.monotonic()
            chunk = await loaded.predict(desk)
            seconds = clock.monotonic() - began
        try:
            check_jumps(chunk, desk.targets, self._body.kinematics.joint_names, is_first=True)
        except MismatchError as error:  # the arm may be somewhere else when it is run
            remarks.append(Phrase("policies.not_from_here", why=error.reason))
        if seconds > chunk.seconds / 2:
            remarks.append(Phrase("policies.slow", seconds=chunk.seconds))
        timing = {"actions": len(chunk.actions), "ms": round(1000 * seconds)}
        return Phrase("policies.fits", name=loaded.name, **timing), *remarks

    def task_for(self, request: Request) -> Callable[..., Task]:
        """What makes a request's task. Of a policy that has gone, an ordinary one says so."""
        match request.clauses:
            case (RunPolicy(name),):
                try:
                    return partial(PolicyTask, self._loaded(self.register.named(name)))
                except PolicyError:
                    return Task
        return Task

    def _loaded(self, policy: Registration) -> Loaded:
        return Loaded(policy, self._body, self._cameras, is_waited_for=self.is_waited_for)
