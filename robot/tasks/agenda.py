"""Reads a whole request against the desk and rehearses all of it, before anything moves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from robot.language.request import Clause
from robot.phrase import Phrase
from robot.planning.goal import Goal
from robot.planning.grounding import (
    Answer,
    Branch,
    Focus,
    Impossible,
    Meaning,
    Naming,
    Refusal,
    Seek,
    Unclear,
    ground,
)
from robot.planning.grounding.seeking import as_if_found, is_plainly_described, is_stand_in
from robot.planning.plan import MOST_STEPS, Plan, Step, TooManyStepsError
from robot.planning.planner import Planner
from robot.safety.policy import Level, judge_aim
from robot.tasks.outcome import Finding, Result
from robot.world.desk import Desk
from robot.world.things import Thing


@dataclass(frozen=True)
class Item:
    """One clause, as it was read on the desk that the clauses before it should leave."""

    clauses: tuple[Clause, ...]  # this one and all that follow, to be read again if the desk changes
    focus: Focus
    desk: Desk
    findings: tuple[Finding, ...] = ()  # what is settled without moving: answers, refusals, false conditions
    goal: Goal | None = None
    plan: Plan | None = None
    seek: Seek | None = None  # the clauses cannot be planned until this search has been made
    naming: Naming | None = None


@dataclass(frozen=True)
class Agenda:
    items: tuple[Item, ...]
    focus: Focus  # once it has all been said

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for item in self.items if item.plan for step in item.plan.steps)


def meanings_of(clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> Iterator[Meaning]:
    """Without planning, so all on one desk, and as if every search succeeded."""
    while clauses:
        meaning, focus = ground(clauses[0], desk, focus)
        yield meaning
        if isinstance(meaning, Seek):
            desk, focus = as_if_found(meaning, desk, focus), after_searching(meaning, focus)
        else:
            clauses = (*(meaning.clauses if isinstance(meaning, Branch) else ()), *clauses[1:])


def after_searching(seek: Seek, focus: Focus) -> Focus:
    return replace(focus, searched=(*focus.searched, seek.things))


def needs_arm(clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> bool:
    """Whether reading the clauses gets as far as a goal or a search. A question need not wait for the arm."""
    for meaning in meanings_of(clauses, desk, focus):
        if isinstance(meaning, Goal | Seek | Unclear | Impossible):
            return isinstance(meaning, Goal | Seek)
    return False


def _objection_to(item: Item, seek: Seek) -> Unclear | Impossible | None:
    """No cover is lifted for a sentence whose rest would fail whatever is found."""
    for meaning in meanings_of(item.clauses, item.desk, item.focus):
        if isinstance(meaning, Unclear):
            return None if any(map(is_stand_in, meaning.choices)) else meaning
        if isinstance(meaning, Impossible):
            is_about_stand_in = any(map(is_stand_in, _things_in(meaning.reason)))
            may_turn_up = meaning.unseen is not None and seek.wanted is None
            is_beyond_stand_in = seek.wanted is not None and not is_plainly_described(seek.wanted)
            return None if is_about_stand_in or may_turn_up or is_beyond_stand_in else meaning
    return None


def _things_in(phrase: Phrase) -> Iterator[Thing]:
    for value in phrase.values.values():
        yield from (
            each for each in (value if isinstance(value, tuple) else (value,)) if isinstance(each, Thing)
        )


def draw_up(
    clauses: tuple[Clause, ...], desk: Desk, focus: Focus, planner: Planner
) -> Agenda | Unclear | Impossible:
    """Raises NoPlanError if a goal is understood but cannot be met."""
    if 2 * len(clauses) > MOST_STEPS:
        raise TooManyStepsError
    items: list[Item] = []
    while clauses:
        item = Item(clauses, focus, desk)
        meaning, focus = ground(clauses[0], desk, focus)
        clauses = clauses[1:]
        match meaning:
            case Unclear() | Impossible():
                return meaning
            case Seek():
                return _objection_to(item, meaning) or Agenda((*items, replace(item, seek=meaning)), focus)
            case Naming():
                item = replace(item, naming=meaning)
            case Branch():
                clauses = (*meaning.clauses, *clauses)
                if meaning.skipped is not None:
                    item = replace(item, findings=(Finding(Result.SKIPPED, meaning.skipped),))
            case Answer():
                result = Result.DONE if meaning.is_already_so else Result.ANSWERED
                item = replace(item, findings=tuple(Finding(result, each) for each in meaning.phrases))
            case Refusal():
                item = replace(item, findings=(Finding(Result.REFUSED, meaning.reason),))
            case Goal():
                item = _planned(item, meaning, planner)
                desk = replace(item.plan.end, recollection=desk.recollection) if item.plan else desk
        items.append(item)
        if len(Agenda(tuple(items), focus).steps) > MOST_STEPS:
            raise TooManyStepsError
    return Agenda(tuple(items), focus)


def _planned(item: Item, goal: Goal, planner: Planner) -> Item:
    allowed, refusals = [], []
    for aim in goal.aims:
        verdict = judge_aim(aim, item.desk)
        if verdict.level is not Level.REFUSE:
            allowed.append(aim)
        elif verdict.reason is not None:
            refusals.append(Finding(Result.REFUSED, verdict.reason))
    if not allowed:
        return replace(item, findings=tuple(refusals))
    # A blocker goes onto the desk, which is no way out for a thing that must not be put there.
    barred = {bar.thing for bar in item.focus.bars if bar.landmark is None}
    goal = replace(goal, aims=tuple(allowed), keep_off=goal.keep_off | barred)
    return replace(item, findings=tuple(refusals), goal=goal, plan=planner.plan(goal, item.desk))
