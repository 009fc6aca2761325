"""One task's hold on the arm: taking it, giving way, and noticing that the task has been ended."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Protocol, TypeVar

from robot.arm.link import ArmLink
from robot.phrase import Phrase
from robot.planning.plan import Step
from robot.planning.planner import Planner
from robot.safety.guard import Cause, Halt
from robot.safety.policy import Verdict
from robot.skills.pick import Picker
from robot.skills.skill import Action
from robot.tasks.execution import Setback
from robot.tasks.outcome import Finding, Result
from robot.tasks.stack import TaskStack, Ticket
from robot.world.awareness import Awareness

T = TypeVar("T")


class Witness(Protocol):
    """Whoever shows a task to the user and speaks for them."""

    def took_arm(self, *, had_to_wait: bool) -> None: ...

    def rehearsed(self, action: Action, fault: Phrase | None) -> None:
        """Called on the planning thread."""

    def planning(self) -> None: ...

    def expect(self, steps: tuple[Step, ...]) -> None:
        """These are the steps still to come."""

    def judged(self, step: Step, verdict: Verdict) -> None: ...

    def began(self, step: Step) -> None: ...

    def ended(self, step: Step, setback: Setback | None) -> None: ...

    def repairing(self, remedy: Phrase) -> None: ...

    def suspended(self) -> None: ...

    async def approve(self, steps: tuple[Step, ...], reasons: tuple[Phrase, ...]) -> Phrase | None:
        """Ask the user. Returns None for yes, and otherwise why not."""


class EndedError(Exception):
    """The task cannot go on."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.phrase.key)
        self.finding = finding


def explain(halt: Halt) -> Phrase:
    if halt.cause is Cause.CONTROL_LOST:
        return Phrase("lost")
    if halt.cause is Cause.BLIND:
        return Phrase("eyes.blind", detail=halt.detail)
    return Phrase("real.limp") if halt.cause is Cause.LIMP else Phrase("halted", why=halt.reason)


class Custody:
    def __init__(
        self, arm: ArmLink, awareness: Awareness, stack: TaskStack, ticket: Ticket, witness: Witness
    ) -> None:
        self.arm = arm
        self.awareness = awareness
        self.ticket = ticket
        self.witness = witness
        self.has_moved = False
        self.handled: set[str] = set()  # ids of the things that this task has reached for
        self.picker: Picker | None = None  # offered before the scripted pick, until the first setback
        self.stack = stack
        self._claims = AsyncExitStack()
        self._is_engaged = False
        self._has_had_a_go = False  # since it last took the arm

    async def take(self) -> None:
        had_to_wait = await self._claims.enter_async_context(self.stack.turn(self.ticket))
        self.witness.took_arm(had_to_wait=had_to_wait)
        self._has_had_a_go = False
        self._check_cancelled()

    async def give_up(self) -> None:
        self._is_engaged = False
        await self._claims.aclose()

    async def get_ready_to_move(self) -> None:
        """Between steps: sit out a pause, and let a newer task go first if the hand is empty."""
        self.check_alive()
        may_give_way = (self._has_had_a_go or self.ticket.is_background) and self.arm.desk.held is None
        if self.ticket.is_paused or (may_give_way and self.stack.has_newcomer):
            self.witness.suspended()
            await self.give_up()
            await self.take()
        if not self._is_engaged:
            await self._claims.enter_async_context(self.arm.engaged())
            self._is_engaged = True
        self.has_moved = self._has_had_a_go = True
        self.check_alive()

    def check_alive(self) -> None:
        if (halt := self.arm.halt) is not None:
            result = Result.CANCELLED if halt.cause is Cause.STOP else Result.FAILED
            raise EndedError(Finding(result, explain(halt)))
        self._check_cancelled()

    def check_sight(self) -> None:
        """Without a picture nothing can be said of the desk, let alone done on it."""
        if (halt := self.arm.halt) is not None and halt.cause is Cause.BLIND:
            raise EndedError(Finding(Result.FAILED, explain(halt)))

    def _check_cancelled(self) -> None:
        if self.ticket.is_cancelled:
            raise EndedError(Finding(Result.CANCELLED, Phrase("task.cancelled")))

    async def think(self, job: Callable[[Planner], T], misses: Counter[str] | None = None) -> T:
        """Plan off the event loop. Cancelling the task ends the search at its next rehearsal."""

        def listen(action: Action, fault: Phrase | None) -> None:
            self.witness.rehearsed(action, fault)
            self._check_cancelled()

        self.witness.planning()
        planner = Planner(self.arm.kinematics, self.arm.speed, listen, misses or Counter(), self.picker)
        return await asyncio.to_thread(job, planner)
