"""Tries a skill in a private twin of the observed desk before the arm may do it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from robot.arm.control import ControlLoop
from robot.arm.link import SETTLE_SECONDS
from robot.arm.motion import TICK
from robot.arm.simulation.model import ARM, DESK_TOP
from robot.arm.simulation.physics import Simulation
from robot.phrase import Phrase
from robot.safety.guard import TASKS, Guard
from robot.skills.skill import Action, Skill
from robot.world.desk import Desk
from robot.world.things import Kind, Thing

FRAME_TICKS = 3
FRAME_SECONDS = FRAME_TICKS * TICK
STRAIN = 0.025  # rad off target; the twin's servos stay well within this unless something holds them back
NUDGE = 0.002  # m; a bystander may shift 5 mm over a whole task, so one step gets less
RIM_STRAY = 0.004  # m by which a rising cover's rim may move sideways


@dataclass(frozen=True)
class Rehearsal:
    """A run that passed."""

    frames: tuple[Desk, ...]  # FRAME_SECONDS apart
    after: Desk


def obstacle_name(owner: str, desk: Desk) -> Thing | Phrase:
    """What to call the owner of a geom."""
    return {ARM: Phrase("name.arm"), DESK_TOP: Phrase("name.desk")}.get(owner) or desk[owner]


class _Load:
    """Being carried, a thing may touch only what it is lifted from and what it comes to rest on."""

    def __init__(self, twin: Simulation, thing_id: str | None) -> None:
        self._twin, self._thing_id = twin, thing_id
        self._on_the_way: dict[int, str] = {}
        self._at_rest: dict[int, str] = {}
        self.note_contacts(is_carrying=False)

    def note_contacts(self, is_carrying: bool) -> None:
        if self._thing_id is not None:
            (self._on_the_way if is_carrying else self._at_rest).update(self._twin.touched_by(self._thing_id))

    def struck(self) -> str | None:
        return next((owner for part, owner in self._on_the_way.items() if part not in self._at_rest), None)


class Twin:
    def __init__(self, desk: Desk, speed: float) -> None:
        self._simulation = Simulation(desk)
        self._speed = speed

    def rehearse(self, skill: Skill, desk: Desk) -> Rehearsal | Phrase:
        """Run the skill through the real control loop and guard. A Phrase says what went wrong."""
        twin, action = self._simulation, skill.action
        twin.restore(desk)
        control = ControlLoop(twin, Guard(twin.arm, self._speed))
        # After a halt the hand may rest against something. It may leave, as long as it shifts nothing.
        may_touch = {action.thing, *twin.touched_by_arm()}
        load = _Load(twin, action.thing)
        frames, ticks = [], 0
        for motion in skill.motions(twin.look):
            is_carrying = twin.look().held is not None and not motion.moves_gripper
            control.start(motion, TASKS)
            while control.is_moving:
                control.tick()
                if struck := twin.touched_by_arm() - may_touch:
                    return Phrase("rehearsal.struck", obstacle=obstacle_name(min(struck), desk))
                if math.dist(twin.read().joints[:-1], twin.targets[:-1]) > STRAIN:
                    return Phrase("rehearsal.strained")
                load.note_contacts(is_carrying)
                ticks += 1
                if ticks % FRAME_TICKS == 0:
                    frames.append(twin.look())
            if control.halt is not None:
                return Phrase("rehearsal.guard", why=control.halt.reason)
        if action.thing is not None and (owner := load.struck()):
            return Phrase(
                "rehearsal.load_struck", thing=desk[action.thing], obstacle=obstacle_name(owner, desk)
            )
        for _ in range(round(SETTLE_SECONDS / TICK)):
            if twin.is_at_rest:
                break
            control.tick()
        frames.append(twin.look())
        if fault := _fault(action, desk, frames):
            return fault
        return Rehearsal(tuple(frames), frames[-1]) if twin.is_at_rest else Phrase("rehearsal.restless")


def _fault(action: Action, before: Desk, frames: list[Desk]) -> Phrase | None:
    for frame in frames:
        for thing in frame.moved_since(before, NUDGE):
            if thing.id != action.thing:
                return Phrase("rehearsal.bystander", thing=before[thing.id])
    after = frames[-1]
    if action.thing is None:
        return None
    thing = before[action.thing]
    if thing.kind is Kind.COVER and before.held is None and not _rises_straight(thing, frames):
        return Phrase("memory.would_drag", thing=thing)
    if not all(effect.holds(after) for effect in action.effects):
        return Phrase("rehearsal.misplaced" if before.held else "rehearsal.no_grip", thing=thing)
    if not action.effects and after.held != before.held:
        return Phrase("rehearsal.no_grip", thing=thing)
    return None


def _rises_straight(cover: Thing, frames: list[Desk]) -> bool:
    """The twin does not have what is hidden, so a cover must keep out of all the room that it could take."""
    poses = [frame[cover.id] for frame in frames]
    rims = (pose.position - pose.up * pose.height / 2 for pose in poses if pose.bottom < cover.top)
    return poses[-1].bottom >= cover.top and all(math.dist(rim[:2], cover.xy) < RIM_STRAY for rim in rims)
