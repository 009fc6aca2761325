"""Goals for moving things, or the hand, by a distance."""

from __future__ import annotations

import math

from robot.language.request import Direction, Move, Pick, Place, Pointer, Relation, Shift
from robot.planning.goal import Aim, MoveHand
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Focus, Role
from robot.planning.grounding.meanings import impossible
from robot.planning.grounding.placing import movables, move, pick
from robot.planning.grounding.pointers import pointed_at
from robot.planning.grounding.preferences import Setting
from robot.planning.grounding.ranking import ARM, USER
from robot.world.facts import At, Beside, Placement, Side
from robot.world.outlines import gap_between
from robot.world.things import Thing

USUAL_SHIFT = 0.05  # m, when no distance is given
_DIRECTIONS = {
    Direction.LEFT: Side.LEFT,
    Direction.RIGHT: Side.RIGHT,
    Direction.FORWARD: Side.FRONT,
    Direction.BACKWARD: Side.BEHIND,
}


def shift(binder: Binder, clause: Shift) -> list[Aim]:
    things, direction = clause.things, clause.direction
    distance = _distance_of(clause, binder.focus)
    if things is not None and things.pointer is Pointer.UNSAID:
        things = things if pointed_at(things, Role.MOVED, (), binder.desk, binder.focus) else None
    is_vertical = direction in (Direction.UP, Direction.DOWN)
    rise = distance if direction is Direction.UP else -distance
    if things is None:
        if direction in _DIRECTIONS:
            dx, dy = _DIRECTIONS[direction].value
            return [MoveHand(dx * distance, dy * distance, 0.0)]
        if not is_vertical:
            raise impossible("hand_direction")
        return [MoveHand(0.0, 0.0, rise)]
    found = movables(binder, things)
    if is_vertical:
        if [thing.id for thing in found] == [binder.desk.held] and clause.distance is not None:
            return [MoveHand(0.0, 0.0, rise)]
        if direction is Direction.UP:
            return pick(binder, Pick(things))
        if clause.distance is not None:
            raise impossible("through_desk")
        return move(binder, Move(things, Place(Relation.DOWN)))
    aims: list[Aim] = [_shifted(binder, thing, clause, distance) for thing in found]
    binder.focus = binder.focus.mentioning(found)
    return aims


def _distance_of(clause: Shift, focus: Focus) -> float:
    """With no distance given, "left again" goes as far as last time."""
    last = focus.deeds[-1].clause if focus.deeds else None
    is_like_last = isinstance(last, Shift) and last.direction is clause.direction
    given = (clause.distance, last.distance if isinstance(last, Shift) and is_like_last else None)
    return next((distance for distance in given if distance is not None), USUAL_SHIFT)


def _shifted(binder: Binder, thing: Thing, clause: Shift, distance: float) -> Placement:
    x, y = thing.xy
    if thing.id == binder.desk.held and isinstance(origin := binder.focus.origins.get(thing.id), At):
        x, y = (origin.x, origin.y) if math.dist((x, y), (origin.x, origin.y)) < 0.02 else (x, y)
    if clause.direction in _DIRECTIONS:
        dx, dy = _DIRECTIONS[clause.direction].value
        return At(thing.id, x + dx * distance, y + dy * distance)
    if clause.landmark is None:
        raise impossible("nowhere")
    is_towards = clause.direction is Direction.TOWARDS
    if clause.landmark.pointer in (Pointer.USER, Pointer.ARM):
        target = (USER[0], y) if clause.landmark.pointer is Pointer.USER else ARM
    else:
        landmark = binder.one(clause.landmark, Setting(Role.LANDMARK, (thing,)))
        if landmark == thing:
            raise impossible("itself", thing=thing)
        if is_towards and clause.distance is None and gap_between(thing, landmark) < distance + 0.015:
            return Beside(thing.id, landmark.id)
        target = landmark.xy
    heading = math.atan2(target[1] - y, target[0] - x) + (0 if is_towards else math.pi)
    return At(thing.id, x + distance * math.cos(heading), y + distance * math.sin(heading))
