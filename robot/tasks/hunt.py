"""One search of the desk: lifts covers in the policy's order, and says what it did and did not see."""

from __future__ import annotations

from robot.language.request import Amount, Ask
from robot.phrase import Phrase
from robot.planning.goal import Goal, PointAt
from robot.planning.grounding.doubts import quoted
from robot.planning.grounding.hidden import last_known, liftable
from robot.planning.grounding.seeking import fitting, is_found
from robot.planning.hiding_places import candidate_for, could_hide
from robot.planning.plan import NoPlanError
from robot.search.policy import Candidate, Search
from robot.tasks.agenda import Item, after_searching, meanings_of
from robot.tasks.custody import Custody, EndedError
from robot.tasks.lifting import Lifter
from robot.tasks.outcome import Finding, Result
from robot.world.facts import landmark_of
from robot.world.outlines import hides
from robot.world.things import Kind, Thing


class Hunt:
    def __init__(self, item: Item, custody: Custody, lifter: Lifter, findings: list[Finding]) -> None:
        assert item.seek is not None
        self.found: list[Thing] = []
        self._item, self._seek, self._wanted = item, item.seek, item.seek.wanted
        self._custody, self._arm, self._lifter, self._findings = custody, custody.arm, lifter, findings
        self._seen: dict[Thing, tuple[Thing, ...]] = {}  # by cover: what was under it
        self._passed_over: list[Phrase] = []
        self._has_blind_spot = False
        self._is_forbidden = False
        desk, wanted = self._arm.desk, self._wanted
        known = [*fitting(wanted, desk, item.focus), *last_known(wanted, desk)] if wanted else []
        ids = {thing.id for thing in known}
        self._search = Search(custody.awareness.memory, lambda belief: belief.id in ids)
        # "A cube" or "the cubes" may be one that has never been seen, of any size.
        is_particular = wanted is not None and wanted.amount is Amount.THE
        self._last_known = [custody.awareness.things.get(each.id, each) for each in known if is_particular]

    async def run(self) -> bool:
        """Returns whether the request can go on. The last cover stays in the hand if it hid work to do."""
        try:
            while not self._is_over() and (cover := self._next()):
                await self._look_under(cover)
        except EndedError:
            self._report_looks()
            raise
        return self._report()

    async def preview(self) -> None:
        """Rehearses each cover from where the arm is now, and moves nothing."""
        covers, steps = [], []
        while cover := self._next():
            try:
                steps += [step for plan in await self._lifter.rehearse(cover) for step in plan.steps]
                covers.append(cover)
            except NoPlanError as error:
                self._pass_over(cover, error.reason)
        self._custody.witness.expect(tuple(steps))
        if covers:
            self._findings.append(
                Finding(Result.PLANNED, Phrase("memory.search.planned", covers=tuple(covers)))
            )
        self._findings += [
            Finding(Result.REMARK if covers else self._failure, each) for each in self._passed_over
        ]

    @property
    def has_answered(self) -> bool:
        """Whether its report says all that "where?" or "what is there?" would."""
        return self._wanted is None or (bool(self.found) and self._wanted.amount is Amount.THE)

    def _is_over(self) -> bool:
        uncovered = frozenset(thing.id for things in self._seen.values() for thing in things)
        return self._wanted is not None and is_found(
            self._wanted, self._arm.desk, self._item.focus, uncovered
        )

    def _candidates(self) -> list[Candidate]:
        desk = self._arm.desk
        hand = self._arm.kinematics.hand_pose(desk.targets).point[:2]
        covers = [
            cover
            for cover in liftable(desk)
            if desk.cover_of(cover) is None and (self._seek.covers is None or cover.id in self._seek.covers)
        ]
        return [candidate_for(cover, hand, self._last_known) for cover in covers]

    def _next(self) -> Thing | None:
        """The best cover that is worth lifting and may be lifted. It is never offered again."""
        while place := self._search.best(self._candidates()):
            self._search.rule_out(place)
            cover, focus = self._arm.desk[place.id], self._item.focus
            is_named = self._seek.covers is not None
            if (
                self._last_known
                and not is_named
                and not any(could_hide(cover, each) for each in self._last_known)
            ):
                self._passed_over.append(Phrase("memory.search.too_small", cover=cover))
            elif cover.hazard or cover.id in focus.untouchable | self._custody.ticket.forbidden:
                self._is_forbidden = True
                self._pass_over(
                    cover, Phrase("memory.search.hazard" if cover.hazard else "memory.search.forbidden")
                )
            else:
                return cover
        return None

    def _pass_over(self, cover: Thing, reason: Phrase) -> None:
        self._has_blind_spot = True
        self._passed_over.append(Phrase("memory.search.not_looked", cover=cover, reason=reason))

    async def _look_under(self, cover: Thing) -> None:
        try:
            await self._lifter.lift(cover)
        except NoPlanError as error:
            self._pass_over(cover, error.reason)
            return
        desk = await self._arm.look()
        if desk.held != cover.id:  # the user has said something else about it meanwhile
            self._pass_over(cover, Phrase("memory.search.forbidden"))
            return
        there = tuple(thing for thing in desk.others(cover) if hides(cover, thing))
        if self._custody.awareness.uncovered_spot() is None:
            self._seen[cover] = there
        else:
            there = ()
            self._pass_over(cover, Phrase("memory.search.no_view"))
        has_inner_cover = any(thing.kind is Kind.COVER for thing in there) and self._wanted is not None
        if not (self._is_needed(there) or (has_inner_cover and not self._is_over())):
            await self._lifter.put_back(cover.id)

    def _is_needed(self, things: tuple[Thing, ...]) -> bool:
        """Whether the rest of the request would only have to uncover them again."""
        focus = after_searching(self._seek, self._item.focus)
        goals = (
            each for each in meanings_of(self._item.clauses, self._arm.desk, focus) if isinstance(each, Goal)
        )
        aims = (aim for goal in goals for aim in goal.aims if not isinstance(aim, PointAt))
        named = {name for aim in aims for name in (*aim.subjects, landmark_of(aim))}
        return any(thing.id in named for thing in things)

    @property
    def _failure(self) -> Result:
        return Result.REFUSED if self._is_forbidden and not self._seen else Result.IMPOSSIBLE

    def _report_looks(self) -> None:
        if self._seen:
            self._findings.append(
                Finding(Result.REMARK, Phrase("memory.search.looked", covers=tuple(self._seen)))
            )

    def _report(self) -> bool:
        if self._wanted is None:
            return self._report_contents()
        wanted = {thing.id for thing in fitting(self._wanted, self._arm.desk, self._item.focus)}
        self._report_looks()
        has_them_all = self._wanted.amount is Amount.ALL and not (self._wanted.count or self._wanted.parts)
        is_success = self._is_over() or (has_them_all and bool(wanted))
        for cover, there in self._seen.items():
            if things := tuple(thing for thing in there if thing.id in wanted):
                self.found += things
                phrase = Phrase("memory.search.found", things=things, cover=cover)
                is_the_point = isinstance(self._item.clauses[0], Ask)
                self._findings.append(Finding(Result.DONE if is_the_point else Result.REMARK, phrase))
        if not is_success:
            is_everywhere = not self._has_blind_spot and self._seek.covers is None and not self.found
            key = "memory.search.nowhere" if is_everywhere else "memory.search.not_found"
            self._findings.append(Finding(self._failure, Phrase(key, what=quoted(self._wanted))))
        if has_them_all or not is_success:
            self._findings += [Finding(Result.REMARK, each) for each in self._passed_over]
        return is_success

    def _report_contents(self) -> bool:
        for cover, there in self._seen.items():
            self.found += there
            phrase = Phrase(
                "memory.search.saw" if there else "memory.search.saw_nothing", cover=cover, things=there
            )
            self._findings.append(Finding(Result.DONE, phrase))
        self._findings += [Finding(self._failure, each) for each in self._passed_over]
        return not self._passed_over
