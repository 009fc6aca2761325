"""Carries out one rehearsed step, watching the desk as it goes and checking the result by looking."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from robot.arm.link import ArmLink
from robot.arm.motion import Motion
from robot.arm.simulation.model import layout_of
from robot.phrase import Phrase
from robot.planning.plan import Step
from robot.world.desk import Desk
from robot.world.outlines import hides
from robot.world.things import Thing

DRIFT = 0.002  # m by which the desk may differ from the one that was rehearsed
TWIST = math.radians(4)
GRIP_DRIFT = 0.02  # rad; jaws that stop wider than was rehearsed would not be opened enough to let go
DISTURBANCE = 0.008  # m; a thing that shifts this far during a motion has been moved by someone
_IN_PLACE = 0.15  # rad that the arm may move while its jaws close
ARRIVED = 0.06  # rad between a joint and its target


@dataclass(frozen=True)
class Setback:
    reason: Phrase | None  # None if the arm was told to stop
    fumbled: str | None = None  # the thing whose grasp did not hold


def is_as_rehearsed(desk: Desk, rehearsed: Desk) -> bool:
    """Whether motions worked out for one desk are still good for another."""
    return (
        desk.held == rehearsed.held
        and desk.targets == rehearsed.targets
        and (desk.held is None or desk.joints[-1] - rehearsed.joints[-1] < GRIP_DRIFT)
        and layout_of(desk.things) == layout_of(rehearsed.things)
        and not desk.moved_since(rehearsed, DRIFT)
        and all(_twist(thing, rehearsed[thing.id]) < TWIST for thing in desk.things)
    )


def _twist(thing: Thing, earlier: Thing) -> float:
    if thing.looks_round:
        return math.acos(min(float(thing.up @ earlier.up), 1.0))
    agreement = abs(sum(a * b for a, b in zip(thing.orientation, earlier.orientation, strict=True)))
    return 2 * math.acos(min(agreement, 1.0))


async def carry_out(step: Step, arm: ArmLink, is_called_off: Callable[[], bool]) -> Setback | None:
    """The arm must be engaged. Returns None once the step's effects have been seen to hold."""
    setbacks: list[Setback] = []

    def should_brake(motion: Motion, start: Desk, desk: Desk) -> bool:
        # Jaws that stopped half-way would hold a thing too loosely to carry it. Stop still halts them.
        is_under_way = desk is not start and desk.targets != motion.end
        is_unwanted = is_called_off() and not (is_under_way and _is_grip(step, motion))
        if setback := Setback(None) if is_unwanted else _surprise(step, motion, start, desk):
            setbacks.append(setback)
        return bool(setbacks)

    for motion in step.skill.motions(lambda: arm.desk):
        start = arm.desk
        has_finished = not should_brake(motion, start, start) and await arm.perform(
            motion, partial(should_brake, motion, start)
        )
        if not has_finished or should_brake(motion, start, arm.desk):
            return setbacks[0] if setbacks else Setback(None)
    return _verify(step, await arm.examine(step.action.concerns, is_called_off))


def _is_grip(step: Step, motion: Motion) -> bool:
    """Whether it only closes or opens the jaws on a thing."""
    stays_put = math.dist(motion.targets[0][:-1], motion.end[:-1]) < _IN_PLACE
    return step.action.thing is not None and motion.moves_gripper and stays_put


def _surprise(step: Step, motion: Motion, start: Desk, desk: Desk) -> Setback | None:
    """Something that makes it pointless or unsafe to go on with a motion."""
    if start.held is not None and desk.held != start.held and not motion.moves_gripper:
        return Setback(Phrase("setback.dropped", thing=start[start.held]), fumbled=start.held)
    for thing in desk.moved_since(start, DISTURBANCE):
        if thing.id not in (start.held, step.before.held) and not _is_uncovered(thing, step):
            return Setback(Phrase("setback.moved", thing=thing))
    return None


def _is_uncovered(thing: Thing, step: Step) -> bool:
    """Whatever a lifted cover turns out to have hidden is no surprise."""
    lifted = (cover for cover in step.before.covers if cover.id == step.action.thing != step.before.held)
    return any(cover.id != thing.id and hides(cover, thing) for cover in lifted)


def _verify(step: Step, desk: Desk) -> Setback | None:
    action = step.action
    if action.thing is not None and not all(effect.holds(desk) for effect in action.effects):
        if step.before.held is None:
            return Setback(Phrase("setback.missed", thing=desk[action.thing]), fumbled=action.thing)
        return Setback(Phrase("setback.misplaced", thing=desk[action.thing]))
    joints = slice(None) if desk.held is None else slice(-1)  # a gripper that holds stops short
    if any(
        abs(now - wanted) > ARRIVED for now, wanted in zip(desk.joints[joints], desk.targets, strict=False)
    ):
        return Setback(Phrase("setback.not_arrived"))
    return None
