"""Lifts covers and puts them back. Each move is planned, gated and verified like any other."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from robot.phrase import Phrase
from robot.planning.goal import Aim, Goal
from robot.planning.grounding import Focus
from robot.planning.plan import NoPlanError, Plan, Step
from robot.tasks.agenda import Item
from robot.tasks.approval import Approval
from robot.tasks.custody import Custody
from robot.tasks.outcome import Finding, Result
from robot.tasks.pursuit import Pursuit
from robot.world.facts import Back, Held, OnDesk
from robot.world.things import Thing


class Lifter:
    def __init__(self, custody: Custody, approval: Approval, findings: list[Finding]) -> None:
        self._custody, self._arm = custody, custody.arm
        self._approval, self._findings = approval, findings
        self._stands: dict[str, Back] = {}  # of the covers that are still to go back, the last lifted first

    async def rehearse(self, cover: Thing) -> tuple[Plan, Plan]:
        """Up, and down again. Raises NoPlanError."""
        desk, lift, back = self._arm.desk, self._goal(Held(cover.id)), self._goal(_stand_of(cover))
        up = await self._custody.think(lambda planner: planner.plan(lift, desk))
        return up, await self._custody.think(lambda planner: planner.plan(back, up.end))

    async def lift(self, cover: Thing) -> None:
        """Raises NoPlanError, before anything moves, unless it could also be put back."""
        up, down = await self.rehearse(cover)
        self._stands = {cover.id: self._stands.get(cover.id, _stand_of(cover)), **self._stands}
        await self._pursue(Held(cover.id), up, later=down.steps)

    async def put_back(self, cover_id: str) -> bool:
        """Returns whether it is back. If it cannot go there, it is set down nearby and the user is told."""
        stand = self._stands.pop(cover_id)
        if cover_id not in self._arm.desk or cover_id in self._custody.ticket.overruled:
            return False
        try:
            await self._achieve(stand)
        except NoPlanError as error:
            reason = Phrase("memory.search.not_back", cover=self._arm.desk[cover_id], reason=error.reason)
            self._findings.append(Finding(Result.FAILED, reason))
            if self._arm.desk.held == cover_id:
                await self._achieve(OnDesk(cover_id))
        return stand.holds(self._arm.desk)

    async def finish(self, wanted_elsewhere: Collection[str] = ()) -> None:
        """Put back every cover that is still out of place, unless the hand has since been filled."""
        for name in [name for name in self._stands if name not in wanted_elsewhere]:
            desk = await self._arm.look()
            if name not in desk or self._stands[name].holds(desk):
                continue
            if desk.held not in (None, *self._stands):
                self._findings.append(
                    Finding(Result.REMARK, Phrase("memory.search.left_aside", cover=desk[name]))
                )
            elif await self.put_back(name):
                self._findings.append(Finding(Result.REMARK, Phrase("memory.search.back", cover=desk[name])))
        self._stands.clear()

    def take_charge_of(self, covers: Iterable[Thing]) -> None:
        """A plan has taken them out of its way. They are given as they stood."""
        for cover in covers:
            self._stands.setdefault(cover.id, _stand_of(cover))

    def _goal(self, aim: Aim) -> Goal:
        """Looking moves nothing but the cover."""
        others = frozenset(thing.id for thing in self._arm.desk.things) - set(aim.subjects)
        return Goal((aim,), keep_off=others)

    async def _achieve(self, aim: Aim) -> None:
        if self._custody.stack.holder is not self._custody.ticket:  # it was given up to ask the user
            await self._custody.take()
        desk, goal = await self._arm.look(), self._goal(aim)
        await self._pursue(aim, await self._custody.think(lambda planner: planner.plan(goal, desk)))

    async def _pursue(self, aim: Aim, plan: Plan, later: tuple[Step, ...] = ()) -> None:
        self._custody.witness.expect(plan.steps + later)
        item, said = Item((), Focus(), self._arm.desk, goal=self._goal(aim), plan=plan), list[Finding]()
        try:
            await Pursuit(item, later, self._custody, self._approval, said).run()
        finally:
            self._findings += [each for each in said if each.result is not Result.DONE]


def _stand_of(cover: Thing) -> Back:
    return Back(cover.id, *cover.xy, cover.bottom)
