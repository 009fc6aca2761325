"""Finds one move that survives rehearsal: a grasp, and a spot and a release that go with it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from robot.arm.kinematics import Kinematics
from robot.arm.simulation.clearance import Clearance
from robot.phrase import Phrase
from robot.planning.labels import destination_of
from robot.planning.plan import NoPlanError, Step
from robot.planning.rehearsal import Rehearsal, Twin, obstacle_name
from robot.skills.grasps import Grasp, find_grasps, narrowest_side
from robot.skills.leash import Leashed
from robot.skills.pick import Picker, once_gripped, pick
from robot.skills.place import place
from robot.skills.releases import CAREFUL, INTO_CONTAINER, TIGHT, Release, Spot, find_releases
from robot.skills.skill import Action, Skill, SkillName
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk
from robot.world.facts import Clear, HandFree, Held, In, On, Placement
from robot.world.outlines import gap_between
from robot.world.things import Thing

GRASPS_CONSIDERED = 24
GRASPS_REHEARSED = 8
RELEASES_ROUTED = 8  # for each grasp
RELEASES_REHEARSED = 3
_PRESSING = 0.002  # m between two outlines

# Told of every rehearsal and its fault, if any. It may raise to abandon the planning.
RehearsalListener = Callable[[Action, Phrase | None], None]


class BoxedInError(NoPlanError):
    """The thing is within reach, but these neighbours, if any, kept the jaws from the better grasps."""

    def __init__(self, reason: Phrase, neighbours: Sequence[str]) -> None:
        super().__init__(reason)
        self.neighbours = neighbours


@dataclass
class _Attempts:
    """What stood in the way of one move."""

    grasping: Hindrances = field(default_factory=Hindrances)
    releasing: Hindrances = field(default_factory=Hindrances)
    has_grasp: bool = False
    faults: list[Phrase] = field(default_factory=list)


class Mover:
    def __init__(self, arm: Kinematics, desk: Desk, speed: float, listener: RehearsalListener) -> None:
        self.workspace = Workspace(arm, Clearance(desk, arm.stray), speed)
        self.misses: Counter[str] = Counter()  # by thing: how many of its best grasps to pass over
        self.patience = math.inf  # failures still to be borne; after that, every move fails at once
        self.picker: Picker | None = None
        self._last_failure: NoPlanError | None = None
        self._twin = Twin(desk, speed)
        self._listener = listener

    def first_that_passes(self, skills: Iterable[Skill], desk: Desk, faults: list[Phrase]) -> Step | None:
        for skill in skills:
            result = self._twin.rehearse(skill, desk)
            if isinstance(result, Rehearsal):
                self._listener(skill.action, None)
                return Step(skill, desk, result)
            self._listener(skill.action, result)
            faults.append(result)
            self.patience -= 1
        return None

    def can_grasp(self, thing: Thing, desk: Desk) -> bool:
        return next(find_grasps(self.workspace, desk, thing, Hindrances()), None) is not None

    def pick_up(self, thing: Thing, desk: Desk) -> Step:
        if step := self._learned_pick(thing, desk):
            return step
        attempts = _Attempts()
        picks = self._picks(thing, desk, self._grasps(thing, desk, attempts), attempts, lift=True)
        if step := self.first_that_passes(picks, desk, attempts.faults):
            return step
        raise self._failure(thing, None, desk, attempts)

    def move(self, placement: Placement, spots: Sequence[Spot], desk: Desk) -> list[Step]:
        """A pick, unless the thing is already held, and a place."""
        if self.patience <= 0 and self._last_failure is not None:
            raise NoPlanError(self._last_failure.reason)
        thing, attempts = desk[placement.thing], _Attempts()
        if desk.held == thing.id:
            if put := self._put(placement, spots, desk, attempts):
                return [put]
        else:
            taken = self._learned_pick(thing, desk)
            if taken and (put := self._put(placement, spots, taken.rehearsal.after, _Attempts())):
                return [taken, put]
            grasps = self._with_a_release(placement, spots, desk, attempts)
            # A real hand ends a grasp a little off, so the place is planned again, from the air.
            for skill in self._picks(thing, desk, grasps, attempts, lift=self.workspace.arm.stray > 0):
                taken = self.first_that_passes([skill], desk, attempts.faults)
                if taken and (put := self._put(placement, spots, taken.rehearsal.after, attempts)):
                    return [taken, put]
        self.patience -= 1
        self._last_failure = self._failure(thing, placement, desk, attempts)
        raise self._last_failure

    def _learned_pick(self, thing: Thing, desk: Desk) -> Step | None:
        """Its faults are no reason why a move is impossible: the scripted pick has the last word."""
        if self.picker is None or (skill := self.picker.pick(self.workspace, desk, thing)) is None:
            return None
        result = self._twin.rehearse(skill, desk)
        if isinstance(result, Rehearsal):
            path = np.array([desk.targets, *(frame.targets for frame in result.frames)])
            reach = path[: 1 + sum(frame.held is None for frame in result.frames)]
            # A scripted route leaves room by construction. Here it has to be measured afterwards.
            owner = self.workspace.clearance.obstacle_along(desk, reach, self.workspace.room, thing.id)
            if owner is None:
                self._listener(skill.action, None)
                return Step(Leashed(skill, path), desk, result)
            result = Phrase("learning.too_close", obstacle=obstacle_name(owner, desk))
        self._listener(skill.action, result)
        return None

    def _grasps(self, thing: Thing, desk: Desk, attempts: _Attempts) -> Iterator[Grasp]:
        grasps = islice(find_grasps(self.workspace, desk, thing, attempts.grasping), GRASPS_CONSIDERED)
        missed = list(islice(grasps, self.misses[thing.id]))
        yield from grasps
        yield from missed

    def _with_a_release(
        self, placement: Placement, spots: Sequence[Spot], desk: Desk, attempts: _Attempts
    ) -> Iterator[Grasp]:
        """Geometry is far cheaper than rehearsal, so a grasp that leads nowhere is weeded out first."""
        thing = desk[placement.thing]
        dead_ends = set()
        for grasp in self._grasps(thing, desk, attempts):
            # Held upright, a thing can be turned any way, so such grasps differ only in width and depth.
            family = (grasp.width, grasp.depth) if grasp.tilt == 0 else grasp
            if family in dead_ends:
                continue
            if next(self._releases(placement, spots, once_gripped(desk, thing, grasp), attempts), None):
                yield grasp
            else:
                attempts.has_grasp = True
                dead_ends.add(family)

    def _picks(
        self, thing: Thing, desk: Desk, grasps: Iterable[Grasp], attempts: _Attempts, *, lift: bool
    ) -> Iterator[Skill]:
        skills = (pick(self.workspace, desk, thing, grasp, attempts.grasping, lift=lift) for grasp in grasps)
        for skill in islice(filter(None, skills), GRASPS_REHEARSED):
            attempts.has_grasp = True
            yield skill

    def _releases(
        self, placement: Placement, spots: Sequence[Spot], desk: Desk, attempts: _Attempts
    ) -> Iterator[Release]:
        thing = desk[placement.thing]
        may_tumble = isinstance(placement, In) and not thing.fragile
        standards = INTO_CONTAINER if may_tumble else (CAREFUL, TIGHT)
        return find_releases(self.workspace, desk, spots, standards, attempts.releasing)

    def _put(
        self, placement: Placement, spots: Sequence[Spot], desk: Desk, attempts: _Attempts
    ) -> Step | None:
        thing = desk[placement.thing]
        attempts.has_grasp = True
        clear_base = [Clear(placement.base)] if isinstance(placement, On) else []
        action = Action(
            SkillName.PLACE,
            Phrase("step.place", thing=thing, where=destination_of(placement, desk)),
            thing.id,
            preconditions=(Held(thing.id), *(fact for fact in clear_base if fact.holds(desk))),
            effects=(placement, HandFree()),
        )
        releases = islice(self._releases(placement, spots, desk, attempts), RELEASES_ROUTED)
        skills = (place(self.workspace, desk, release, action, attempts.releasing) for release in releases)
        return self.first_that_passes(islice(filter(None, skills), RELEASES_REHEARSED), desk, attempts.faults)

    def _failure(
        self, thing: Thing, placement: Placement | None, desk: Desk, attempts: _Attempts
    ) -> NoPlanError:
        widest = self.workspace.arm.widest_grip
        if narrowest_side(thing) > widest:
            width, most = narrowest_side(thing) * 1000, widest * 1000
            return NoPlanError(Phrase("plan.too_wide", thing=thing, width=width, most=most))
        owners = [owner for owner, _ in attempts.grasping.obstacles.most_common() if owner != thing.id]
        neighbours = [owner for owner in owners if owner in desk]
        if attempts.faults:
            reason = Phrase("plan.rehearsals_failed", fault=max(attempts.faults, key=attempts.faults.count))
            return BoxedInError(reason, neighbours)  # they may have left only poor grasps
        if attempts.has_grasp and placement is not None:
            where = destination_of(placement, desk)
            if not attempts.releasing.obstacles:
                return NoPlanError(Phrase("plan.spot_out_of_reach", thing=thing, where=where))
            obstacle = obstacle_name(attempts.releasing.obstacles.most_common(1)[0][0], desk)
            if (
                isinstance(obstacle, Thing)
                and desk.held is None
                and abs(gap_between(thing, obstacle)) < _PRESSING
            ):
                # Not the spot but the way up is blocked, by something that presses against the thing.
                return BoxedInError(Phrase("plan.boxed_in", thing=thing, obstacle=obstacle), [obstacle.id])
            return NoPlanError(Phrase("plan.spot_blocked", thing=thing, where=where, obstacle=obstacle))
        if not attempts.grasping.is_reachable:
            return NoPlanError(Phrase("plan.out_of_reach", thing=thing))
        if not neighbours:
            return NoPlanError(Phrase("plan.no_grasp", thing=thing))
        return BoxedInError(Phrase("plan.boxed_in", thing=thing, obstacle=desk[neighbours[0]]), neighbours)
