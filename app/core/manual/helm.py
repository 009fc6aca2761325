"""Manual control's hold on the arm: one move at a time, and never while a task has it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from app.core.manual.state import Running
from robot.arm.link import ArmLink
from robot.arm.motion import Motion
from robot.manual.bounds import RefusedError
from robot.phrase import Phrase
from robot.tasks.custody import explain
from robot.tasks.execution import DISTURBANCE
from robot.tasks.stack import TaskStack, Ticket
from robot.world.desk import Desk
from robot.world.things import Thing


class Helm:
    def __init__(self, arm: ArmLink, stack: TaskStack, on_change: Callable[[], None]) -> None:
        self.running: Running | None = None
        self.name = ""
        self.speed = arm.speed  # rad/s; the limit that the arm was engaged with
        self._arm, self._stack, self._on_change = arm, stack, on_change
        self._ticket = Ticket()
        self._task: asyncio.Task[Phrase | None] | None = None

    @property
    def is_called_off(self) -> bool:
        return self._ticket.is_cancelled

    @property
    def is_wanted(self) -> bool:
        """Whether a task that the user asked for is waiting for the arm."""
        return self._stack.has_newcomer

    async def run(
        self, running: Running, work: Callable[[], Awaitable[None]], name: str = ""
    ) -> Phrase | None:
        """Do `work` with the arm engaged. Returns why it was refused or cut short, unless it was called off.

        Cancelling the wait calls it off.
        """
        if self._task is not None and self.is_called_off:
            await asyncio.wait([self._task])
        if self._task is not None:
            return Phrase("by_hand.busy", what=Phrase(f"by_hand.running.{self.running}"))
        self._ticket = ticket = Ticket()
        # A task of its own, so that the arm is given up only once it has come to rest.
        self._task = task = asyncio.create_task(self._hold(work))
        self.running, self.name = running, name
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            self._stack.cancel(ticket)
            raise

    async def _hold(self, work: Callable[[], Awaitable[None]]) -> Phrase | None:
        try:
            self.check_alive()
            if self._stack.holder is not None or self._stack.has_newcomer:
                return Phrase("by_hand.task_has_arm")
            async with self._stack.turn(self._ticket):
                # From here on it ranks as a duty does, so `is_wanted` also tells of a task that is resumed.
                self._ticket.is_background = True
                self.speed = self._arm.speed
                self._on_change()
                async with self._arm.engaged():
                    await work()
        except RefusedError as error:
            return None if self.is_called_off else error.reason
        finally:
            self._task, self.running, self.name = None, None, ""
            self._on_change()
        return None

    def carry_on_as(self, running: Running) -> None:
        self.running = running
        self._on_change()

    def check_alive(self) -> None:
        """Raises RefusedError."""
        if (halt := self._arm.halt) is not None:
            raise RefusedError(explain(halt))
        if self.is_called_off:
            raise RefusedError(Phrase("task.cancelled"))

    async def travel(self, way: Sequence[Motion], checked: Desk) -> None:
        """Along motions that keep clear of everything. Raises RefusedError."""
        for motion in way:
            await self.play(motion, checked, may_touch=False)

    async def play(self, motion: Motion, checked: Desk, *, may_touch: bool) -> None:
        """Brakes if a thing that the motion keeps clear of leaves its place. Raises RefusedError."""
        disturbed: list[Thing] = []

        def should_brake(desk: Desk) -> bool:
            disturbed.extend(
                thing
                for thing in desk.moved_since(checked, DISTURBANCE)
                if thing.id != checked.held and (thing.hazard or thing.fragile or not may_touch)
            )
            return bool(disturbed) or self.is_called_off

        self.check_alive()
        if not should_brake(self._arm.desk) and await self._arm.perform(motion, should_brake):
            return
        self.check_alive()
        raise RefusedError(
            Phrase("by_hand.disturbed", thing=disturbed[0]) if disturbed else Phrase("by_hand.cut_short")
        )

    def cancel(self) -> bool:
        """Returns whether anything was running."""
        self._stack.cancel(self._ticket)
        return self._task is not None

    def stop(self) -> bool:
        if self._stack.holder is self._ticket:
            self._arm.stop()
        return self.cancel()

    async def finish(self) -> None:
        """Call off whatever runs, and wait until the arm has been given up."""
        while self._task is not None:
            self.cancel()
            await asyncio.wait([self._task])
