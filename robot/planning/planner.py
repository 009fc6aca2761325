"""Finds the steps for a goal by working back from preconditions, rehearsing each as it goes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

from robot.arm.kinematics import Kinematics
from robot.arm.motion import DEFAULT_SPEED
from robot.phrase import Phrase
from robot.planning.arrangements import recipes_for
from robot.planning.goal import (
    Aim,
    Gesture,
    Goal,
    GoHome,
    MoveHand,
    PointAt,
    SetGripper,
    ShowTip,
    TurnPart,
    Wave,
)
from robot.planning.labels import destination_of
from robot.planning.moves import BoxedInError, Mover, RehearsalListener
from robot.planning.plan import MOST_STEPS, LeftOut, NoPlanError, Plan, Stage, Step, TooManyStepsError
from robot.planning.rehearsal import obstacle_name
from robot.planning.spots import in_the_way_at, spots_for
from robot.skills import gestures
from robot.skills.pick import Picker
from robot.skills.skill import Skill
from robot.skills.workspace import Hindrances
from robot.world.desk import Desk
from robot.world.facts import At, Held, In, On, OnDesk, Placement, Row, Tower, landmark_of
from robot.world.things import Thing

_PATIENCE, _PATIENCE_PER_MOVE = 80, 8  # failed rehearsals and failed moves, for a whole goal
_GESTURES_REHEARSED = 4
_NEIGHBOURS_CONSIDERED = 4


@dataclass(frozen=True)
class _Context:
    """What the rest of the goal asks of the move at hand."""

    keep_off: frozenset[str]
    pending: tuple[Aim, ...] = ()
    settled: frozenset[str] = frozenset()  # already put where they belong
    waiting: tuple[str, ...] = ()  # the chain of things for whose sake this one is being moved

    def for_the_sake_of(self, thing_id: str) -> _Context:
        return replace(self, waiting=(*self.waiting, thing_id))


@dataclass(frozen=True)
class Planner:
    arm: Kinematics
    speed: float = DEFAULT_SPEED  # rad/s
    listener: RehearsalListener = lambda action, fault: None
    misses: Counter[str] = field(default_factory=Counter)  # grasps that failed in fact, by thing
    picker: Picker | None = None

    def plan(self, goal: Goal, desk: Desk) -> Plan:
        """Raises NoPlanError when no part of the goal can be met."""
        named = {name for aim in goal.aims for name in _named_by(aim)}
        if lost := next((thing for thing in desk.gone if thing.id in named), None):
            raise NoPlanError(Phrase("eyes.lost_sight", thing=lost))
        moves = sum(max(len(aim.subjects), 1) for aim in goal.aims)
        if 2 * moves > MOST_STEPS:
            raise TooManyStepsError
        mover = Mover(self.arm, desk, self.speed, self.listener)
        mover.misses, mover.patience = self.misses, _PATIENCE + _PATIENCE_PER_MOVE * moves
        mover.picker = self.picker
        return _Search(mover).meet(goal.aims, desk, _Context(goal.keep_off), ordered=goal.ordered)


def _named_by(aim: Aim) -> tuple[str | None, ...]:
    return (aim.thing,) if isinstance(aim, PointAt) else (*aim.subjects, landmark_of(aim))


def is_met(aim: Aim, desk: Desk) -> bool:
    """A gesture is never met by the desk alone: it has to be made."""
    return not isinstance(aim, Gesture) and aim.holds(desk)


def _after(steps: Sequence[Step], desk: Desk) -> Desk:
    return steps[-1].rehearsal.after if steps else desk


class _Search:
    def __init__(self, mover: Mover) -> None:
        self._mover = mover

    def meet(self, aims: Sequence[Aim], desk: Desk, context: _Context, *, ordered: bool) -> Plan:
        stages: list[Stage] = []
        remaining = list(aims)
        has_failed: set[Aim] = set()
        while remaining:
            if remaining[0] == SetGripper(is_open=True) and desk.held is not None:
                remaining.insert(0, _letting_go(desk[desk.held], desk))
            candidates = remaining[:1] if ordered else [aim for aim in remaining if not is_met(aim, desk)]
            if not candidates:
                break
            context = replace(context, pending=tuple(remaining))
            failures: list[LeftOut] = []
            # An aim that fails now may work once another has cleared the way.
            for aim in sorted(
                candidates, key=lambda aim: (aim in has_failed, _reluctance(aim, desk, candidates))
            ):
                try:
                    steps = self._steps_for(aim, desk, context)
                except NoPlanError as error:
                    has_failed.add(aim)
                    failures.append(LeftOut(aim, error.reason))
                    continue
                stages += [Stage(aim, tuple(steps))] if steps else []
                desk = _after(steps, desk)
                remaining.remove(aim)
                if not ordered:
                    context = replace(context, settled=context.settled | set(aim.subjects))
                break
            else:
                is_divisible = not ordered and all(isinstance(aim, In | OnDesk) for aim in aims)
                if not (stages and is_divisible):
                    raise NoPlanError(failures[0].reason)
                return Plan(tuple(stages), desk, tuple(failures))
        if not ordered and not all(isinstance(aim, Gesture) or aim.holds(desk) for aim in aims):
            raise NoPlanError(Phrase("plan.contradiction"))
        return Plan(tuple(stages), desk)

    def _steps_for(self, aim: Aim, desk: Desk, context: _Context) -> list[Step]:
        if is_met(aim, desk):
            return []
        if isinstance(aim, Tower | Row):
            return self._arrange(aim, desk, context)
        if isinstance(aim, Gesture):
            return self._gesture(aim, desk)
        return self._handle(aim, desk, context)

    def _arrange(self, arrangement: Tower | Row, desk: Desk, context: _Context) -> list[Step]:
        reasons = []
        for recipe in recipes_for(arrangement, desk, self._mover.workspace.arm):
            try:
                plan = self.meet(recipe, desk, context, ordered=isinstance(arrangement, Tower))
            except NoPlanError as error:
                reasons.append(error.reason)
                continue
            if arrangement.holds(plan.end):
                return list(plan.steps)
        raise NoPlanError(reasons[0] if reasons else Phrase("plan.no_room_to_arrange"))

    def _handle(self, aim: Placement | Held, desk: Desk, context: _Context) -> list[Step]:
        """Make the preconditions true, then move the thing."""
        steps: list[Step] = []
        while blocker := _blocker_of(aim, _after(steps, desk), context):
            steps += self._set_aside(blocker, _after(steps, desk), context.for_the_sake_of(aim.thing))
        cleared = _after(steps, desk)
        try:
            return steps + self._move(aim, cleared, context)
        except BoxedInError as error:
            others = [name for name in error.neighbours if name not in context.waiting]
            if way := self._past_neighbours(aim, others, cleared, context):
                return steps + way
            raise

    def _past_neighbours(
        self, aim: Placement | Held, neighbours: Sequence[str], desk: Desk, context: _Context
    ) -> list[Step] | None:
        """Set aside as few as will do, and then move the thing."""
        roundabout: list[list[Step]] = []
        for group in self._ways_in(aim.thing, neighbours, desk):
            steps: list[Step] = []
            try:
                for neighbour in group:
                    steps += self._set_aside(
                        neighbour, _after(steps, desk), context.for_the_sake_of(aim.thing)
                    )
                steps += self._move(aim, _after(steps, desk), context)
            except NoPlanError:
                continue
            if len({step.action.thing for step in steps if step.makes_way}) == len(group):
                return steps
            roundabout.append(steps)  # a neighbour was itself boxed in
        return min(roundabout, key=len, default=None)

    def _move(self, aim: Placement | Held, desk: Desk, context: _Context) -> list[Step]:
        if isinstance(aim, Held):
            return [] if aim.holds(desk) else [self._mover.pick_up(desk[aim.thing], desk)]
        landmark = landmark_of(aim)
        spots = spots_for(
            aim,
            desk,
            more_to_come=any(
                other != aim and type(other) is type(aim) and landmark_of(other) == landmark
                for other in context.pending
            ),
            keep_away=_reserved(aim, desk, context),
        )
        if not spots:
            raise NoPlanError(_no_room(aim, desk))
        return self._mover.move(aim, spots, desk)

    def _set_aside(self, blocker: Thing, desk: Desk, context: _Context) -> list[Step]:
        if blocker.id != desk.held:
            if blocker.hazard:
                raise NoPlanError(Phrase("plan.hazard_in_the_way", thing=blocker))
            if blocker.id in context.keep_off:
                raise NoPlanError(Phrase("plan.forbidden_in_the_way", thing=blocker))
            if blocker.id in context.settled:
                raise NoPlanError(Phrase("plan.in_the_way", obstacle=blocker))
        return [replace(step, makes_way=True) for step in self._handle(OnDesk(blocker.id), desk, context)]

    def _ways_in(self, thing_id: str, neighbours: Sequence[str], desk: Desk) -> Iterator[tuple[Thing, ...]]:
        """The fewest neighbours whose absence would let the jaws in, sturdy ones first."""
        movable = [desk[name] for name in neighbours if desk[name].kind.is_movable]
        movable = sorted(movable[:_NEIGHBOURS_CONSIDERED], key=lambda thing: thing.fragile)
        for count in (1, 2):
            for group in combinations(movable, count):
                without = desk.replacing(*(thing.standing_at(*thing.xy, floor=1.0) for thing in group))
                if self._mover.can_grasp(desk[thing_id], without):
                    yield group

    def _gesture(self, gesture: Gesture, desk: Desk) -> list[Step]:
        if isinstance(gesture, SetGripper) and desk.held is not None:
            if gesture.is_open:
                raise NoPlanError(Phrase("plan.would_drop", thing=desk[desk.held]))
            return []
        hindrances, faults = Hindrances(), list[Phrase]()
        skills = islice(self._skills_for(gesture, desk, hindrances), _GESTURES_REHEARSED)
        if step := self._mover.first_that_passes(skills, desk, faults):
            return [step]
        if faults:
            raise NoPlanError(Phrase("plan.rehearsals_failed", fault=faults[0]))
        if hindrances.obstacles:
            obstacle = obstacle_name(hindrances.obstacles.most_common(1)[0][0], desk)
            raise NoPlanError(Phrase("plan.in_the_way", obstacle=obstacle))
        raise NoPlanError(Phrase("plan.hand_out_of_reach"))

    def _skills_for(self, gesture: Gesture, desk: Desk, hindrances: Hindrances) -> Iterator[Skill]:
        workspace = self._mover.workspace
        match gesture:
            case GoHome():
                return gestures.go_home(workspace, desk, hindrances)
            case SetGripper():
                return gestures.set_gripper(workspace, desk, gesture.is_open, hindrances)
            case PointAt():
                return gestures.point_at(workspace, desk, desk[gesture.thing], hindrances)
            case Wave():
                return gestures.wave(workspace, desk, hindrances)
            case MoveHand():
                return gestures.move_hand(workspace, desk, (gesture.dx, gesture.dy, gesture.dz), hindrances)
            case TurnPart():
                return gestures.turn(workspace, desk, gesture.part, gesture.angle, hindrances)
            case ShowTip():
                return gestures.show_tip(workspace, desk, gesture.point, hindrances)


def _letting_go(held: Thing, desk: Desk) -> Placement:
    """Opening the hand drops nothing: the thing is set down in the container below it, or on the desk."""
    below = (each for each in desk.things if each.kind.is_container and each.distance_from(*held.xy) < 0)
    return next((In(held.id, container.id) for container in below), OnDesk(held.id))


def _blocker_of(aim: Placement | Held, desk: Desk, context: _Context) -> Thing | None:
    """The next thing that has to go before `aim` can be acted on."""
    thing = desk[aim.thing]
    if desk.held not in (None, thing.id):
        return desk[desk.held]
    if blocker := desk.cover_of(thing) or next(iter(desk.on_top_of(thing)), None):
        return blocker
    if isinstance(aim, On) and (base := desk[aim.base]).kind.is_movable:
        occupants = [other for other in desk.on_top_of(base) if other.id != thing.id]
        return desk.cover_of(base) or (occupants[0] if occupants and not spots_for(aim, desk) else None)
    # What merely stands on a wanted spot is a bystander, unless it is going to be moved anyway.
    due_to_move = {name for other in context.pending for name in other.subjects}
    occupants = _occupants_of(aim, desk) if isinstance(aim, Placement) else []
    return next((other for other in occupants if other.id in due_to_move), None)


def _occupants_of(placement: Placement, desk: Desk) -> list[Thing]:
    if isinstance(placement, At):
        return in_the_way_at(placement, desk)
    if isinstance(placement, On) and not spots_for(placement, desk):
        return list(desk.on_top_of(desk[placement.base]))
    return []


def _reluctance(aim: Aim, desk: Desk, candidates: Sequence[Aim]) -> tuple[float, ...]:
    """Orders the aims of a goal: what is in hand, then what is free to move, and what needs approval last."""
    if not isinstance(aim, Placement):
        return (math.inf,)  # a tower is built once its base is in place
    thing = desk[aim.thing]
    landmark_will_move = any(landmark_of(aim) in other.subjects for other in candidates)
    is_blocked = bool(desk.on_top_of(thing) or _occupants_of(aim, desk))
    # Big things go first: small ones fit into what they leave.
    return (landmark_will_move, thing.id != desk.held, thing.fragile, is_blocked, -round(thing.radius, 3))


def _reserved(placement: Placement, desk: Desk, context: _Context) -> list[Thing]:
    """Outlines that a thing put down anywhere must stay off, because other aims need them."""
    reserved = [desk[aim.thing].standing_at(aim.x, aim.y) for aim in context.pending if isinstance(aim, At)]
    if context.waiting and desk.held != placement.thing:
        reserved.append(desk[placement.thing])  # a blocker must leave the place where it is
    return reserved


def _no_room(placement: Placement, desk: Desk) -> Phrase:
    thing, where = desk[placement.thing], destination_of(placement, desk)
    if occupants := _occupants_of(placement, desk):
        return Phrase("plan.spot_blocked", thing=thing, where=where, obstacle=occupants[0])
    return Phrase("plan.no_room", thing=thing, where=where)
