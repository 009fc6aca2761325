"""One request from start to finish."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from robot.language.request import Allow, Ask, Check, Clause, Forbid, Request, Things, Topic
from robot.phrase import Phrase
from robot.planning.goal import Goal
from robot.planning.grounding import Focus, Impossible, Seek, Unclear
from robot.planning.grounding.seeking import sought_in
from robot.planning.labels import describe
from robot.planning.plan import NoPlanError, TooManyStepsError
from robot.planning.planner import Planner
from robot.safety.policy import Unattended
from robot.tasks.agenda import Agenda, Item, after_searching, draw_up, needs_arm
from robot.tasks.approval import Approval
from robot.tasks.custody import Custody, EndedError, explain
from robot.tasks.execution import is_as_rehearsed
from robot.tasks.hunt import Hunt
from robot.tasks.lifting import Lifter
from robot.tasks.looking_round import plan_swing, wants_what_is_gone
from robot.tasks.naming import learn
from robot.tasks.ordering import in_working_order
from robot.tasks.outcome import Finding, Layer, Result, failure
from robot.tasks.pursuit import Pursuit
from robot.world.desk import Desk


class Task:
    """Run it once, then read `findings`. Whoever reports them early may clear the list."""

    def __init__(
        self,
        request: Request,
        focus: Focus,
        custody: Custody,
        *,
        plan_only: bool = False,
        caution: Phrase | None = None,
        unattended: Unattended | None = None,
    ) -> None:
        """With a `caution`, nothing moves until the user has been shown it and has said yes."""
        self.request = request
        self.focus = focus
        self.findings: list[Finding] = []
        self.question: Unclear | None = None
        self.first_desk: Desk | None = None  # that it was planned on
        self.goals: list[Goal] = []  # as the request was grounded there
        self.on_understood: Callable[[Focus], None] = lambda focus: None
        desk, may_search = custody.arm.desk, not (plan_only or caution or custody.ticket.is_background)
        self._is_searching = may_search and wants_what_is_gone(request.clauses, desk, focus)
        self.needs_arm = self._is_searching or needs_arm(request.clauses, desk, focus)
        self._custody, self._arm = custody, custody.arm
        self._plan_only = plan_only
        self._approval = Approval(caution, unattended)
        self._lifter = Lifter(custody, self._approval, self.findings)
        self._has_left_work = False

    @property
    def has_moved(self) -> bool:
        return self._custody.has_moved

    @property
    def handled(self) -> frozenset[str]:
        """The ids of the things that it has reached for."""
        return frozenset(self._custody.handled)

    def desk_to_undo_to(self) -> Desk | None:
        """The present desk, with the things that this task moved back where it found them."""
        if self.first_desk is None or not self.has_moved:
            return None
        found = (thing for thing in self.first_desk.things if thing.id in self._custody.handled)
        restored = self._arm.desk.replacing(*found)
        return replace(restored, held=self.first_desk.held)

    async def run(self) -> None:
        try:
            self._custody.check_sight()
            if self.needs_arm:
                await self._run_with_arm()
            elif agenda := self._accept(self._draw_up(self._arm.desk, Planner(self._arm.kinematics))):
                self.on_understood(agenda.focus)
                for item in agenda.items:
                    self._settle(item)
        except TooManyStepsError as error:
            self.findings.append(Finding(Result.REFUSED, error.reason))
        except NoPlanError as error:
            self.findings.append(Finding(Result.IMPOSSIBLE, error.reason))
        except EndedError as error:
            self.findings.append(error.finding)
            if self._has_left_work:
                self.findings.append(Finding(Result.REMARK, Phrase("task.left_the_rest")))
            desk = self._arm.desk
            if desk.held is not None and self.has_moved:
                self.findings.append(
                    Finding(Result.REMARK, Phrase("task.still_holding", thing=desk[desk.held]))
                )
        finally:
            await self._custody.give_up()

    def _draw_up(self, desk: Desk, planner: Planner) -> Agenda | Unclear | Impossible:
        return draw_up(in_working_order(self.request, desk, self.focus), desk, self.focus, planner)

    def _accept(self, reading: Agenda | Unclear | Impossible) -> Agenda | None:
        match reading:
            case Unclear():
                self.question = reading
                self.findings.append(Finding(Result.UNCLEAR, reading.question))
            case Impossible(reason, unseen) if unseen is not None:
                self._offer_search(reason, unseen)
            case Impossible():
                self.findings.append(Finding(Result.IMPOSSIBLE, reading.reason))
            case Agenda():
                return reading
        return None

    def _offer_search(self, reason: Phrase, unseen: Things) -> None:
        """Nobody asked for covers to be lifted, so that takes a yes."""
        clauses = self.request.clauses
        is_question = all(isinstance(clause, Ask | Check) for clause in clauses)
        self.findings.append(Finding(Result.ANSWERED if is_question else Result.IMPOSSIBLE, reason))
        if not self._custody.ticket.is_background and not any(
            isinstance(each, Forbid | Allow) for each in clauses[-1:]
        ):
            self.question = Unclear(Phrase("memory.offer"), (), unseen, is_offer=True)
            self.findings.append(Finding(Result.REMARK, self.question.question))

    def _settle(self, item: Item) -> None:
        """The part of a clause that takes no motion."""
        self.findings += item.findings
        if item.naming is not None:
            self.findings.append(
                learn(item.naming, item.desk, self._custody.awareness, plan_only=self._plan_only)
            )

    async def _run_with_arm(self) -> None:
        await self._custody.take()
        if self._arm.halt is not None and not self._plan_only:
            raise EndedError(Finding(Result.REFUSED, explain(self._arm.halt)))
        desk = await self._arm.look()
        self._custody.check_sight()
        if self._is_searching and wants_what_is_gone(self.request.clauses, desk, self.focus):
            desk = await self._look_round()
        agenda = self._accept(await self._custody.think(lambda planner: self._draw_up(desk, planner)))
        if agenda is None:
            return
        last = agenda.items[-1]
        self.first_desk = desk
        self.goals = [] if last.seek else [item.goal for item in agenda.items if item.goal]
        if agenda.steps or not last.seek:
            self._custody.witness.expect(agenda.steps)
        if self._plan_only:
            self._describe_plan(agenda)
            if last.seek:
                await Hunt(last, self._custody, self._lifter, self.findings).preview()
            return
        # An unconfirmed reading stays out of the conversation's memory, or "again" would run it unasked.
        is_doubtful = self._approval.caution is not None
        if not is_doubtful:
            self.on_understood(agenda.focus)
        try:
            await self._work_through(agenda)
        except EndedError as error:
            if not self._custody.ticket.is_cancelled and self._arm.halt is None:
                await self._put_cover_back(agenda, error.finding.result)
            raise
        finally:
            if is_doubtful and self._approval.caution is None:
                self.on_understood(agenda.focus)

    async def _put_cover_back(self, agenda: Agenda, ending: Result) -> None:
        """After a no to what follows a search, or a failure, as when the thing is no longer under it."""
        asked = {
            name for item in agenda.items if item.goal for aim in item.goal.aims for name in aim.subjects
        }
        first, held = agenda.items[0].desk, self._arm.desk.held
        if ending is Result.FAILED and held != first.held and held not in asked:
            self._lifter.take_charge_of(cover for cover in first.covers if cover.id == held)
        with suppress(EndedError, NoPlanError):  # the first failure is the one to tell of
            await self._lifter.finish()

    async def _look_round(self) -> Desk:
        if swing := await plan_swing(self._custody):
            goal, plan = swing
            self._custody.witness.expect(plan.steps)
            item = Item(self.request.clauses, self.focus, self._arm.desk, goal=goal, plan=plan)
            await Pursuit(item, (), self._custody, Approval(), []).run()
            self.findings.append(Finding(Result.REMARK, Phrase("eyes.looked_round")))
        return self._arm.desk

    def _describe_plan(self, agenda: Agenda) -> None:
        for item in agenda.items:
            self._settle(item)
            if item.plan is not None:
                self.findings += [Finding(Result.IMPOSSIBLE, each.reason) for each in item.plan.left_out]
        aims = tuple(stage.aim for item in agenda.items if item.plan for stage in item.plan.stages)
        if aims:
            todo = describe(aims, agenda.items[0].desk, "todo")
            phrase = Phrase("task.planned", todo=todo, count=len(agenda.steps))
            self.findings.append(Finding(Result.PLANNED, phrase))
        elif any(item.plan for item in agenda.items):
            self.findings.append(Finding(Result.PLANNED, Phrase("task.nothing_to_plan")))

    async def _work_through(self, agenda: Agenda) -> None:
        items, moved_on_request = agenda.items, set[str]()
        while items:
            desk = await self._arm.look()
            if items[0] is not agenda.items[0] and not is_as_rehearsed(desk, items[0].desk):
                # Conditions and references are judged against the desk at the moment they apply.
                agenda = await self._read_again(items[0].clauses, desk, items[0].focus)
                items = agenda.items
                self._custody.witness.expect(agenda.steps)
            item, items = items[0], items[1:]
            later = Agenda(items, agenda.focus).steps
            self._settle(item)
            try:
                if item.seek is not None:
                    agenda = await self._search(item, item.seek)
                    items = agenda.items
                elif item.goal is not None and item.plan is not None:
                    moved_on_request.update(name for aim in item.goal.aims for name in aim.subjects)
                    await Pursuit(item, later, self._custody, self._approval, self.findings).run()
                    if sought_in(item.clauses[0]):  # on a laid-out desk, it was uncovered without a search
                        self._lifter.take_charge_of(
                            each for each in item.desk.covers if each.id in self.handled
                        )
            except EndedError:
                self._has_left_work = bool(later)
                raise
        await self._lifter.finish(moved_on_request)

    async def _search(self, item: Item, seek: Seek) -> Agenda:
        """Returns the rest of the request, as it reads with what was found."""
        hunt = Hunt(item, self._custody, self._lifter, self.findings)
        is_success = await hunt.run()
        if self.first_desk is not None:  # so that "undo" knows where they were
            news = tuple(thing for thing in hunt.found if thing.id not in self.first_desk)
            self.first_desk = replace(self.first_desk, things=(*self.first_desk.things, *news))
        clauses, focus = item.clauses, after_searching(seek, item.focus).about(hunt.found)
        if seek.wanted is None and len(clauses) > 1:
            focus = focus.without_referents()  # "it" may be the cover, or what was under it
        if not is_success:
            return Agenda((), focus)
        first = clauses[0]
        if (
            isinstance(first, Ask)
            and (first.topic is Topic.WHERE or seek.wanted is None)
            and hunt.has_answered
        ):
            clauses = clauses[1:]
        agenda = await self._read_again(clauses, await self._arm.look(), focus)
        self.on_understood(agenda.focus)
        if agenda.steps:
            self._custody.witness.expect(agenda.steps)
        return agenda

    async def _read_again(self, clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> Agenda:
        try:
            reading = await self._custody.think(lambda planner: draw_up(clauses, desk, focus, planner))
        except NoPlanError as error:
            raise EndedError(failure(Layer.PLANNING, error.reason)) from None
        match reading:
            case Unclear():
                raise EndedError(failure(Layer.UNDERSTANDING, Phrase("failed.now_unclear")))
            case Impossible():
                raise EndedError(failure(Layer.UNDERSTANDING, reading.reason))
        return reading
