"""Sees one goal through: gate, carry out, verify, and repair when something goes wrong.

Repairs escalate. First the same thing is tried again from a fresh look, then with another grasp, and
then the request is read again against the desk as it now is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from robot.phrase import Phrase
from robot.planning.goal import Aim, Gesture, Goal
from robot.planning.grounding import Impossible, ground
from robot.planning.labels import describe
from robot.planning.plan import NoPlanError, Stage, Step
from robot.planning.planner import is_met
from robot.safety.policy import Level
from robot.tasks.agenda import Item
from robot.tasks.approval import Approval
from robot.tasks.custody import Custody, EndedError
from robot.tasks.execution import Setback, carry_out, is_as_rehearsed
from robot.tasks.looking_round import plan_swing
from robot.tasks.outcome import Finding, Layer, Result, failure
from robot.world.desk import Desk
from robot.world.recollection import Sense

SETBACKS_IN_A_ROW = 4  # without an aim being met
SETBACKS_IN_ALL = 12
_OUT_OF_DATE = Setback(None)


class Pursuit:
    def __init__(
        self,
        item: Item,
        later: tuple[Step, ...],
        custody: Custody,
        approval: Approval,
        findings: list[Finding],
    ) -> None:
        assert item.goal is not None and item.plan is not None
        self._item, self._goal, self._plan = item, item.goal, item.plan
        self._later = later  # the steps of the clauses that follow
        self._custody, self._arm, self._witness = custody, custody.arm, custody.witness
        self._approval = approval
        self._findings = findings
        self._met: list[Aim] = []
        self._reported: list[Aim] = []
        self._set_aside: list[str] = []
        self._misses: Counter[str] = Counter()
        self._setbacks = self._setbacks_in_a_row = 0
        self._has_stepped = False  # under the present plan
        self._was_learned = False  # the last step; planning again after one is a matter of course

    async def run(self) -> None:
        """Raises EndedError if the goal was not met."""
        try:
            while setback := await self._follow() or await self._check_goal():
                self._custody.check_alive()
                await self._repair(setback)
        finally:
            self._report_progress()
        desk = self._arm.desk
        already = tuple(
            aim for aim in self._goal.aims if aim not in self._reported and self._is_expected(aim)
        )
        self._findings += [Finding(Result.DONE, phrase) for phrase in describe(already, desk, "already")]
        self._findings += [Finding(Result.IMPOSSIBLE, each.reason) for each in self._plan.left_out]

    def _is_expected(self, aim: Aim) -> bool:
        return all(aim != each.aim for each in self._plan.left_out)

    async def _follow(self) -> Setback | None:
        self._has_stepped = False
        for index, stage in enumerate(self._plan.stages):
            upcoming = tuple(step for each in self._plan.stages[index:] for step in each.steps)
            if not await self._pass_gate(stage, upcoming + self._later):
                return _OUT_OF_DATE
            for step in stage.steps:
                if setback := await self._take(step):
                    return setback
            if isinstance(stage.aim, Gesture) or stage.aim.holds(self._arm.desk):
                self._met.append(stage.aim)
                self._custody.stack.overrule(stage.aim.subjects)
                self._setbacks_in_a_row = 0
        return None

    async def _pass_gate(self, stage: Stage, upcoming: tuple[Step, ...]) -> bool:
        """Returns False if the plan has been overtaken, by the user's words or by a change of the desk."""
        self._custody.check_alive()
        if self._is_overtaken(stage.steps):
            return False
        verdicts = {step: self._approval.verdict_on(step) for step in upcoming}
        for step in stage.steps:
            verdict = verdicts[step]
            self._witness.judged(step, verdict)
            if verdict.level is Level.REFUSE:
                raise EndedError(Finding(Result.REFUSED, verdict.reason or Phrase("policy.unknown_thing")))
        if self._approval.covers(step for step in stage.steps if verdicts[step].level is Level.ASK):
            return True

        reasons = [self._approval.caution] if self._approval.caution else []
        for verdict in verdicts.values():
            if verdict.reason is not None and all(_is_new(verdict.reason, known) for known in reasons):
                reasons.append(verdict.reason)
        self._report_progress()
        shown = self._arm.desk
        await self._custody.give_up()
        if (why_not := await self._witness.approve(upcoming, tuple(reasons))) is not None:
            raise EndedError(Finding(Result.CANCELLED, why_not))
        await self._custody.take()
        desk = await self._arm.look()
        if desk.moved_since(shown):
            self._findings.append(Finding(Result.REMARK, Phrase("confirm.lapsed")))
            return False
        self._approval.grant(upcoming, desk)
        return True

    async def _take(self, step: Step) -> Setback | None:
        await self._custody.get_ready_to_move()
        ticket, thing = self._custody.ticket, step.action.thing
        desk = await self._arm.examine(step.action.concerns, lambda: ticket.is_called_off)
        if self._is_overtaken([step]) or not is_as_rehearsed(desk, step.before):
            return _OUT_OF_DATE
        self._custody.handled.update([thing] if thing else [])
        self._witness.began(step)
        setback = await carry_out(step, self._arm, lambda: ticket.is_called_off or thing in ticket.forbidden)
        self._witness.ended(step, setback)
        self._has_stepped, self._was_learned = True, step.action.is_learned
        self._approval.follow(self._arm.desk, step if setback is None else None)
        if setback is None and step.makes_way and step.before.held is not None:
            self._set_aside.append(step.before.held)
        return setback

    def _is_overtaken(self, steps: Sequence[Step]) -> bool:
        ticket = self._custody.ticket
        touches_forbidden = any(step.action.thing in ticket.forbidden for step in steps)
        return touches_forbidden or not ticket.overruled.isdisjoint(_subjects(self._goal))

    def _defer_to_later_words(self, desk: Desk) -> None:
        """Give up the aims for things that the user has since forbidden, or asked to have elsewhere."""
        ticket = self._custody.ticket
        withdrawn = ticket.forbidden | ticket.overruled
        kept = tuple(aim for aim in self._goal.aims if withdrawn.isdisjoint(aim.subjects))
        left = {name for aim in self._unmet(desk) for name in aim.subjects if name in withdrawn}
        left |= ticket.forbidden & {desk.held}
        if kept != self._goal.aims:
            self._report_progress()
        self._goal = replace(self._goal, aims=kept, keep_off=self._goal.keep_off | ticket.forbidden)
        if left:
            things = tuple(desk[name] for name in sorted(left))
            finding = Finding(Result.CANCELLED, Phrase("task.overruled", things=things))
            if self._goal.ordered or desk.held in ticket.forbidden:
                raise EndedError(finding)
            self._findings.append(finding)

    async def _check_goal(self) -> Setback | None:
        """What was met early on may have been undone since."""
        desk = await self._arm.look()
        self._custody.check_sight()
        for aim in self._unmet(desk):
            if (
                self._is_expected(aim)
                and aim.subjects
                and not (self._goal.ordered and aim != self._goal.aims[-1])
            ):
                return Setback(Phrase("setback.misplaced", thing=desk[aim.subjects[0]]))
        return None

    def _unmet(self, desk: Desk) -> list[Aim]:
        return [aim for aim in self._still_to_plan() if not is_met(aim, desk)]

    def _still_to_plan(self) -> tuple[Aim, ...]:
        """An aim that is part of a sequence, or a gesture, is done with. Any other must go on holding."""
        return tuple(
            aim
            for aim in self._goal.aims
            if not (aim in self._met and (self._goal.ordered or isinstance(aim, Gesture)))
        )

    async def _repair(self, setback: Setback) -> None:
        if self._custody.ticket.is_paused:
            await self._custody.get_ready_to_move()
        elif setback.reason is not None or not self._has_stepped:
            self._setbacks += 1
            self._setbacks_in_a_row += 1
        if setback.reason is not None:
            self._approval.lapse()
            self._custody.picker = None
        desk = await self._arm.look()
        may_be_behind_arm = self._custody.has_moved and desk.recollection.sense is Sense.CAMERA
        if may_be_behind_arm and any(thing.id in _subjects(self._goal) for thing in desk.gone):
            desk = await self._look_round()
        self._custody.check_sight()
        self._approval.lapse_if_changed(desk)
        self._defer_to_later_words(desk)
        reason = setback.reason or Phrase("setback.restless")
        if self._setbacks_in_a_row > SETBACKS_IN_A_ROW or self._setbacks > SETBACKS_IN_ALL:
            problem = failure(Layer.EXECUTION, Phrase("failed.tries", reason=reason, count=self._setbacks))
        else:
            is_repeat = setback.fumbled is not None and self._setbacks_in_a_row > 1
            if is_repeat and setback.fumbled is not None:
                self._misses[setback.fumbled] += 1
            if setback.reason is not None or not (self._has_stepped and self._was_learned):
                self._witness.repairing(Phrase("repair.new_grasp" if is_repeat else "repair.new_look"))
            try:
                await self._replan(replace(self._goal, aims=self._still_to_plan()), desk)
            except NoPlanError as error:
                problem = failure(Layer.PLANNING, error.reason)
            else:
                if setback.reason is not None:
                    self._remark(Phrase("repair.recovered", setback=setback.reason))
                return
        await self._read_again(desk, problem)

    async def _look_round(self) -> Desk:
        """What has gone from view in the middle of the work may have ended up behind the arm."""
        await self._custody.get_ready_to_move()
        if self._arm.desk.held is None and (swing := await plan_swing(self._custody)):
            for step in swing[1].steps:
                await carry_out(step, self._arm, lambda: self._custody.ticket.is_called_off)
        self._custody.check_alive()
        return self._arm.desk

    async def _replan(self, goal: Goal, desk: Desk) -> None:
        self._plan = await self._custody.think(lambda planner: planner.plan(goal, desk), self._misses)
        self._witness.expect(self._plan.steps + self._later)

    async def _read_again(self, desk: Desk, problem: Finding) -> None:
        """The words may now fit something else. If they do not, or part is already done, give up."""
        if self._met or not self._item.clauses:
            raise EndedError(problem)
        meaning, _ = ground(self._item.clauses[0], desk, self._item.focus.begin(desk))
        if isinstance(meaning, Impossible):
            raise EndedError(failure(Layer.UNDERSTANDING, meaning.reason))
        if not isinstance(meaning, Goal) or _subjects(meaning) == _subjects(self._goal):
            raise EndedError(problem)
        self._witness.repairing(Phrase("repair.new_reading"))
        try:
            await self._replan(meaning, desk)
        except NoPlanError:
            raise EndedError(problem) from None
        self._goal, self._setbacks_in_a_row = meaning, 0
        self._setbacks += 1
        self._remark(Phrase("repair.read_again"))

    def _remark(self, phrase: Phrase) -> None:
        if all(finding.phrase.key != phrase.key for finding in self._findings):
            self._findings.append(Finding(Result.REMARK, phrase))

    def _report_progress(self) -> None:
        """Say what has been seen to be done, and has not been said yet."""
        desk = self._arm.desk
        aside = [name for name in dict.fromkeys(self._set_aside) if name not in _subjects(self._goal)]
        self._set_aside.clear()
        if aside:
            things = tuple(desk[name] for name in aside)
            self._findings.append(Finding(Result.REMARK, Phrase("did.set_aside", things=things)))
        unmet = self._unmet(desk)
        news = tuple(
            aim for aim in dict.fromkeys(self._met) if aim not in self._reported and aim not in unmet
        )
        self._reported += news
        self._findings += [Finding(Result.DONE, phrase) for phrase in describe(news, desk, "did")]
        if unseen := tuple(desk[name] for aim in news for name in aim.subjects if name in desk.unseen):
            self._findings.append(Finding(Result.REMARK, Phrase("eyes.out_of_sight", things=unseen)))


def _subjects(goal: Goal) -> set[str]:
    return {name for aim in goal.aims for name in aim.subjects}


def _is_new(reason: Phrase, known: Phrase) -> bool:
    """Two reasons about one thing are the same reason, wherever the thing is by then."""

    def gist(phrase: Phrase) -> tuple[object, ...]:
        return (phrase.key, *(getattr(value, "id", value) for value in phrase.values.values()))

    return gist(reason) != gist(known)
