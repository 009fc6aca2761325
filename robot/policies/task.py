"""One run of a policy as a task: gate, load, ask, play, and tell what was seen."""

from __future__ import annotations

import asyncio

from robot.language.request import Request
from robot.manual.bounds import Bounds
from robot.phrase import Phrase
from robot.planning.grounding import Focus
from robot.policies.aftermath import changes
from robot.policies.chunks import Chunk
from robot.policies.error import MismatchError, PolicyError
from robot.policies.gate import Gate, PolicyStep
from robot.policies.playing import Player
from robot.policies.source import Source
from robot.safety.policy import Level, Unattended
from robot.tasks.custody import Custody, EndedError, explain
from robot.tasks.execution import Setback
from robot.tasks.outcome import Finding, Result
from robot.tasks.task import Task
from robot.world.desk import Desk


class PolicyTask(Task):
    def __init__(
        self,
        source: Source,
        request: Request,
        focus: Focus,
        custody: Custody,
        *,
        plan_only: bool = False,
        caution: Phrase | None = None,
        unattended: Unattended | None = None,
    ) -> None:
        super().__init__(request, focus, custody, plan_only=plan_only, caution=caution, unattended=unattended)
        self.needs_arm = True
        self._source, self._witness, self._ticket = source, custody.witness, custody.ticket
        self._gate = Gate(source.name, self._arm.kinematics, is_simulated=self._arm.is_simulated)
        self._player = Player(source, self._arm, self._check)
        self._fragile_shown: set[str] = set()  # ids of those that the user has said yes in spite of

    async def _run_with_arm(self) -> None:
        self.on_understood(self.focus.without_referents())  # or "again" would mean the task before
        await self._custody.take()
        if self._arm.halt is not None and not self._plan_only:
            raise EndedError(Finding(Result.REFUSED, explain(self._arm.halt)))
        try:
            await self._run_policy()
        except PolicyError as error:
            is_refusal = isinstance(error, MismatchError) and not self._player.seconds
            key = "policies.not_run" if not self._player.seconds else "policies.broke_off"
            phrase = Phrase(key, name=self._source.name, why=error.reason)
            self.findings.append(Finding(Result.REFUSED if is_refusal else Result.FAILED, phrase))
        except EndedError as error:
            self.findings.append(error.finding)
        finally:
            await self._source.aclose()
        if self.first_desk is not None:
            await self._report(self.first_desk)

    async def _run_policy(self) -> None:
        step = await self._judge()
        self._witness.planning()
        doubts = await self._player.wait_for(self._source.start())
        self.findings += [Finding(Result.REMARK, doubt) for doubt in doubts]
        if self._plan_only:
            await self._first_chunk(self._arm.desk)
            phrase = Phrase("policies.planned", name=self._source.name, seconds=self._source.seconds)
            self.findings.append(Finding(Result.PLANNED, phrase))
            return
        while not await self._have_a_go(step):
            if self._ticket.is_paused:
                await self._custody.get_ready_to_move()
            step = await self._judge()
        phrase = Phrase("policies.ran", name=self._source.name, seconds=self._player.seconds)
        self.findings.append(Finding(Result.DONE, phrase))

    async def _judge(self) -> PolicyStep:
        desk = await self._arm.look()
        self._custody.check_sight()
        step = self._gate.step_on(desk, self._forbidden)
        self._witness.expect((step,))
        self._witness.judged(step, step.verdict)
        self._check()
        return step

    async def _have_a_go(self, step: PolicyStep) -> bool:
        """Returns False if it has to be judged afresh: after a pause, or a change of the desk."""
        # First, so that nobody is asked to approve a policy that would be turned down anyway.
        await self._first_chunk(step.before)
        if not await self._is_approved(step):
            return False
        # Before the arm is engaged: compiling a desk's model can hold the loop up for long enough to halt it.
        bounds = await asyncio.to_thread(Bounds, self._arm.kinematics, step.before)
        await self._custody.get_ready_to_move()
        # Afresh: while it waited, its cameras may have seen a change that Deskhand knows nothing of.
        chunk = await self._first_chunk(self._arm.desk)
        desk = self._arm.desk
        if desk.targets != step.before.targets or desk.moved_since(step.before):
            return False
        self.first_desk = self.first_desk or desk
        setback: Setback | None = Setback(None)
        self._witness.began(step)
        try:
            if await self._player.play(chunk, bounds, self._should_break_off):
                setback = None
        except PolicyError as error:
            setback = Setback(error.reason)
            raise
        finally:
            self._witness.ended(step, setback)
        self._approval.follow(await self._arm.look(), None)
        return setback is None

    async def _first_chunk(self, desk: Desk) -> Chunk:
        return await self._player.wait_for(self._player.predict(desk, is_first=True))

    async def _is_approved(self, step: PolicyStep) -> bool:
        approval, shown = self._approval, step.before
        approval.lapse_if_changed(shown)
        if self._has_new_fragile(shown):
            approval.lapse()
        verdict = approval.verdict_on(step)
        if approval.covers([step] if verdict.level is Level.ASK else []):
            return True
        reasons = tuple(each for each in (approval.caution, verdict.reason) if each is not None)
        await self._custody.give_up()
        if (why_not := await self._witness.approve((step,), reasons)) is not None:
            raise EndedError(Finding(Result.CANCELLED, why_not))
        await self._custody.take()
        desk = await self._arm.look()
        if desk.moved_since(shown):
            self.findings.append(Finding(Result.REMARK, Phrase("confirm.lapsed")))
            return False
        approval.grant([step], desk)
        self._fragile_shown = {thing.id for thing in shown.things if thing.fragile}
        return True

    @property
    def _forbidden(self) -> set[str]:
        """Also a thing that is only barred from one place, since a policy could put it there."""
        return {*self.focus.untouchable, *(bar.thing for bar in self.focus.bars), *self._ticket.forbidden}

    def _check(self) -> None:
        if not self._plan_only or self._ticket.is_cancelled:  # a halted arm can still be planned for
            self._custody.check_alive()
        verdict = self._gate.judge(self._arm.desk, self._forbidden)
        if verdict.level is Level.REFUSE and verdict.reason is not None:
            raise EndedError(Finding(Result.REFUSED, verdict.reason))

    def _should_break_off(self) -> bool:
        return self._ticket.is_paused or self._has_new_fragile(self._arm.desk)

    def _has_new_fragile(self, desk: Desk) -> bool:
        return any(thing.fragile and thing.id not in self._fragile_shown for thing in desk.things)

    async def _report(self, before: Desk) -> None:
        after = await self._arm.look()
        self._custody.handled.update(thing.id for thing in after.moved_since(before) if thing.id in before)
        remarks = (*self._player.remarks, *changes(before, after, self._arm.halt))
        self.findings += [Finding(Result.REMARK, remark) for remark in remarks]
