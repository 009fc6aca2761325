"""Grounds one clause of any sort."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import assert_never

from robot.arm.kinematics import Part
from robot.language.request import (
    Action,
    Allow,
    Arrange,
    Ask,
    Check,
    Clause,
    Forbid,
    Gesture,
    If,
    Motion,
    Move,
    Name,
    OneOf,
    Pick,
    Remark,
    Repeat,
    RunPolicy,
    Shift,
    Talk,
    Unsafe,
)
from robot.phrase import Phrase
from robot.planning.goal import Aim, Goal, GoHome, PointAt, SetGripper, ShowTip, TurnPart, Wave
from robot.planning.grounding import placing, prohibitions, questions
from robot.planning.grounding.arranging import arrange
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.doubts import require_known_nouns
from robot.planning.grounding.focus import Deed, Focus, Role
from robot.planning.grounding.meanings import (
    Answer,
    Branch,
    Impossible,
    Meaning,
    Naming,
    NoGoal,
    answer,
    impossible,
    refusal,
)
from robot.planning.grounding.preferences import Setting
from robot.planning.grounding.recalling import repeat
from robot.planning.grounding.seeking import search_for
from robot.planning.grounding.shifting import shift
from robot.world.desk import Desk
from robot.world.facts import Beside, In, On, Tower

_PLAIN_GESTURES: dict[Motion, Aim] = {
    Motion.HOME: GoHome(),
    Motion.OPEN: SetGripper(is_open=True),
    Motion.CLOSE: SetGripper(is_open=False),
    Motion.WAVE: Wave(),
}
_TURNED = {Motion.TURN_BASE: Part.BASE, Motion.TURN_WRIST: Part.WRIST}
_ABOUT_UNBOUND_THINGS = (Talk.NOTED, Talk.REPORTED, Talk.HYPOTHETICAL)


def ground(clause: Clause, desk: Desk, focus: Focus) -> tuple[Meaning, Focus]:
    """What the clause means on this desk, and the focus for the clause after it."""
    if isinstance(clause, OneOf):
        return _best_reading(clause, desk, focus)
    binder = Binder(
        desk, replace(focus, said_since=clause) if isinstance(clause, Ask | Check | Forbid) else focus
    )
    try:
        return _meaning(binder, clause), binder.focus
    except NoGoal as outcome:
        if isinstance(outcome.meaning, Answer):
            focus = binder.focus
        if isinstance(clause, Unsafe):
            focus = focus.without_referents()
        if outcome.about:  # the clauses after a refusal still run, and their "it" means the refused thing
            focus = focus.about(outcome.about)
        return outcome.meaning, focus


def _meaning(binder: Binder, clause: Clause) -> Meaning:
    if not isinstance(clause, Forbid) and (seek := search_for(binder, clause)):
        return seek
    match clause:
        case Move() | Pick() | Shift() | Arrange() | Gesture():
            return _goal(binder, clause)
        case Name(name, things):
            named = [binder.one(things, Setting(Role.TOPIC))] if things else []
            binder.focus = binder.focus.mentioning(named)
            return Naming(name, named[0].id if named else None)
        case Repeat():
            return repeat(binder, clause)
        case Forbid():
            return prohibitions.forbid(binder, clause)
        case Allow():
            return prohibitions.allow(binder, clause)
        case If():
            return _branch(binder, clause)
        case Check(claim):
            finding = questions.judge(binder, claim)
            return Answer((Phrase("answer.yes" if finding.is_true else "answer.no"), *finding.evidence))
        case Ask():
            return questions.ask(binder, clause)
        case Remark(talk):
            if talk in _ABOUT_UNBOUND_THINGS:
                binder.focus = binder.focus.without_referents()
            return answer(f"talk.{talk}")
        case Unsafe(danger):
            raise refusal(danger)
        case RunPolicy(name):  # one that is registered has a task of its own
            return Impossible(Phrase("policies.error.none", name=name))
        case OneOf():
            raise impossible("nowhere")
        case _:
            assert_never(clause)


def _goal(binder: Binder, clause: Action) -> Goal:
    aims = _aims(binder, clause)
    prohibitions.require_allowed_bases(binder, aims)
    focus = binder.focus
    subjects = frozenset(name for aim in aims for name in aim.subjects)
    keep_off = focus.untouchable
    if focus.spares_the_rest:
        keep_off |= {thing.id for thing in binder.desk.things if thing.kind.is_movable} - subjects
    binder.focus = replace(
        focus,
        handled=focus.handled | subjects,
        named=focus.named | subjects,
        deeds=(*(focus.deeds if focus.has_deeds else ()), Deed(clause, binder.bindings)),
        has_deeds=True,
        said_since=None,
        fresh_bars=frozenset(),
    )
    is_ordered = isinstance(clause, Gesture) or (isinstance(clause, Move) and clause.is_ordered)
    return Goal(tuple(aims), ordered=is_ordered and len(aims) > 1, keep_off=keep_off)


def _aims(binder: Binder, clause: Action) -> list[Aim]:
    match clause:
        case Move():
            return placing.move(binder, clause)
        case Pick():
            return placing.pick(binder, clause)
        case Shift():
            return shift(binder, clause)
        case Arrange():
            return arrange(binder, clause)
        case Gesture(motion) if motion in _PLAIN_GESTURES:
            return [_PLAIN_GESTURES[motion]]
        case Gesture(motion, _, degrees) if motion in _TURNED and degrees:
            return [TurnPart(_TURNED[motion], math.radians(degrees))]
        case Gesture(Motion.SHOW_TIP, point=point) if point:
            return [ShowTip(point)]
        case Gesture(Motion.TURN_THING):
            raise impossible("turning")
        case Gesture(_, things):
            if things is None:
                raise impossible("nowhere")
            targets = binder.bind(things, Setting(Role.TOPIC))
            binder.focus = binder.focus.mentioning(targets)
            return [PointAt(thing.id) for thing in targets]


def _branch(binder: Binder, clause: If) -> Branch:
    findings = []
    for claim in clause.claims:
        require_known_nouns(claim.things, binder.desk)
        findings.append(questions.judge(binder, claim))
    is_met = (all if clause.needs_all else any)(finding.is_true for finding in findings)
    if clauses := clause.then if is_met else clause.otherwise:
        return Branch(clauses)
    if any(map(_names_its_subject, clause.then + clause.otherwise)):
        binder.focus = binder.focus.without_referents()  # "it" may mean what the skipped step named
    evidence = next((each.evidence[0] for each in findings if each.evidence and not each.is_true), None)
    return Branch(
        (), Phrase("answer.skipped_because", why=evidence) if evidence else Phrase("answer.skipped")
    )


def _names_its_subject(clause: Clause) -> bool:
    if isinstance(clause, Action):
        return clause.things is not None and clause.things.pointer is None
    return isinstance(clause, OneOf | If)


def _best_reading(clause: OneOf, desk: Desk, focus: Focus) -> tuple[Meaning, Focus]:
    """The likeliest reading that the desk allows, unless it is already so and another is not."""
    outcomes = [ground(reading, desk, focus) for reading in clause.readings]
    possible = [outcome for outcome in outcomes if not isinstance(outcome[0], Impossible)]
    if not possible:
        return outcomes[0] if outcomes else (impossible("nowhere").meaning, focus)
    if _is_met(possible[0][0], desk):
        return next((outcome for outcome in possible if _is_met(outcome[0], desk) is False), possible[0])
    return possible[0]


def _is_met(meaning: Meaning, desk: Desk) -> bool | None:
    """None unless it is a goal that puts things by landmarks."""
    if not isinstance(meaning, Goal):
        return None
    facts = [aim for aim in meaning.aims if isinstance(aim, In | On | Beside | Tower)]
    return all(fact.holds(desk) for fact in facts) if facts else None
