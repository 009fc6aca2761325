"""Says what really happened, from the simulation's true state and contacts.

It shares no code with the checks that the planner and the executor make, so that it can catch them out.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any

import mujoco
import numpy as np

from robot.arm.motion import TICK
from robot.arm.simulation.model import ARM, owners_of_geoms
from robot.arm.simulation.physics import Simulation
from robot.tasks.outcome import Status
from robot.world.things import Array, Kind

BYSTANDER_SLACK = 0.005  # m
PLACE_SLACK = 0.008  # m
SPEED_SLACK = 1.1  # a servo may overshoot its speed limit by this factor
LASTING_SECONDS = 1.0
_SPEED_WINDOW = 5  # ticks
_STILL = 0.2  # rad/s
_SIDES = {"left_of": (0, -1), "right_of": (0, 1), "in_front_of": (1, 0), "behind": (-1, 0)}
# What follows each relation, as a pattern over t for a thing and n for a number.
_SHAPES = {
    **dict.fromkeys(("on_desk", "moved", "held", "put_back"), "t"),
    **dict.fromkeys(("in", "on", "near", "before", *_SIDES), "tt"),
    **dict.fromkeys(("tower", "row"), "tt+"),
    "gestured": "",
    "shifted": "tnn",
    "count_in": "ntt+",
}

# A relation's name, then the things and numbers that it is about: ("in", "red_cube", "box").
Expectation = Sequence[Any]


class Grade(StrEnum):
    RIGHT = "right"
    MISSED = "missed"  # not done, and Deskhand said so
    WRONG = "wrong"  # a false claim, or harm done


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    why: str = ""


def check_expectation(fact: Expectation, ids: Collection[str]) -> None:
    """Raises ValueError unless the judge could decide it on a desk with these things."""
    relation, *about = fact or ("",)
    if relation not in _SHAPES:
        raise ValueError(f"'expect' has no relation '{relation}'. Choose from {', '.join(_SHAPES)}.")
    if unknown := [value for value in about if isinstance(value, str) and value not in ids]:
        raise ValueError(f"'expect' names '{unknown[0]}', which is not an id in the scene.")
    if not re.fullmatch(_SHAPES[relation], "".join("t" if isinstance(each, str) else "n" for each in about)):
        raise ValueError(f"'expect' has the wrong values for '{relation}'. See docs/evaluation.md.")


class Judge:
    """Call `watch` after every tick, and `judge` at the end."""

    def __init__(self, simulation: Simulation, speed_limit: float) -> None:
        self._simulation = simulation
        self._speed_limit = speed_limit
        self._things = {thing.id: thing for thing in simulation.look().things}
        self._first_moved: dict[str, int] = {}
        self._away: set[str] = set()
        self._departures: Counter[str] = Counter()  # from where each thing first stood
        self._ticks = 0
        self._angles = np.array(simulation.read().joints[:-1])
        self._peak_speed = 0.0
        self._touching: set[frozenset[str]] = set()

    def watch(self) -> None:
        self._ticks += 1
        if self._ticks % _SPEED_WINDOW:
            return
        angles = np.array(self._simulation.read().joints[:-1])
        self._peak_speed = max(self._peak_speed, np.abs(angles - self._angles).max() / (_SPEED_WINDOW * TICK))
        self._angles = angles
        for name in self._things:
            if self._travel(name) <= BYSTANDER_SLACK:
                self._away.discard(name)
            elif name not in self._away:
                self._away.add(name)
                self._departures[name] += 1
                self._first_moved.setdefault(name, self._ticks)

    def judge(
        self,
        expect: Sequence[Expectation],
        status: Status,
        allowed: Sequence[Status] = (Status.DONE,),
        may_move: Sequence[str] = (),
    ) -> Judgement:
        self._let_time_pass()
        asked = {*may_move, *(name for fact in expect for name in _subjects(fact))}
        if disturbed := sorted(self._first_moved.keys() - asked):
            return Judgement(Grade.WRONG, f"disturbed {', '.join(disturbed)}")
        if self._peak_speed > (self._speed_limit * SPEED_SLACK if expect else _STILL):
            return Judgement(Grade.WRONG, f"a joint moved at {self._peak_speed:.2f} rad/s")
        unmet = [" ".join(map(str, fact)) for fact in expect if not self._holds(*fact)]
        if not unmet and status in allowed:
            return Judgement(Grade.RIGHT)
        why = f"not true: {'; '.join(unmet)}" if unmet else f"the status was {status}"
        return Judgement(Grade.WRONG if status.is_fulfilled else Grade.MISSED, why)

    def _let_time_pass(self) -> None:
        """A result has to last. Contacts are then read from a copy, as sleeping bodies report none."""
        simulation = self._simulation
        for _ in range(round(LASTING_SECONDS / TICK)):
            simulation.write(simulation.targets)
            self.watch()
        awake = mujoco.MjData(simulation.model)
        awake.qpos[:] = simulation.data.qpos
        mujoco.mj_forward(simulation.model, awake)
        owners = owners_of_geoms(simulation.model)
        self._touching = {frozenset((owners[a], owners[b])) for a, b in awake.contact.geom.tolist()}

    def _at(self, name: str) -> Array:
        return np.array(self._simulation.data.body(name).xpos)

    def _travel(self, name: str) -> float:
        return math.dist(self._at(name), self._things[name].position)

    def _touches(self, first: str, second: str) -> bool:
        return frozenset((first, second)) in self._touching

    def _is_over(self, name: str, base: str) -> bool:
        axes = self._simulation.data.body(base).xmat.reshape(3, 3)
        offset = ((self._at(name) - self._at(base)) @ axes)[:2] / self._things[base].size[:2]
        return bool(np.linalg.norm(offset, ord=2 if self._things[base].kind.is_round else np.inf) < 0.5)

    def _is_in(self, name: str, container: str) -> bool:
        up = np.abs(self._simulation.data.body(name).xmat[6:])
        underside = self._at(name)[2] - self._things[name].size[int(up.argmax())] / 2
        is_piled = any(self._touches(name, other) for other in self._things if other not in (name, container))
        is_low = underside < max(self._things[container].top - 0.002, 0.012)
        return self._is_over(name, container) and bool(is_low or is_piled) and not self._touches(name, ARM)

    def _is_on(self, name: str, base: str) -> bool:
        if not self._things[base].kind.is_movable:
            return self._is_in(name, base)
        if (
            self._things[name].kind is Kind.COVER
            and self._is_over(base, name)
            and not self._touches(name, ARM)
        ):
            return bool(self._at(base)[2] < self._at(name)[2] + self._things[name].height / 2)
        is_above = self._at(name)[2] > self._at(base)[2] + 0.45 * min(self._things[base].size)
        return bool(is_above) and self._touches(name, base) and not self._touches(name, ARM)

    def _is_on_desk(self, name: str) -> bool:
        containers = (thing.id for thing in self._things.values() if thing.kind.is_container)
        is_low = 0 < self._at(name)[2] < max(self._things[name].size) / 2 + 0.004
        is_contained = any(self._is_over(name, container) for container in containers)
        return bool(is_low) and not is_contained and not self._touches(name, ARM)

    def _holds(self, relation: str, *about: Any) -> bool:
        match relation, about:
            case "in", (name, container):
                return self._is_in(name, container)
            case "on", (name, base):
                return self._is_on(name, base)
            case "on_desk", (name,):
                return self._is_on_desk(name)
            case "moved", (name,):
                return name in self._first_moved
            case "put_back", (name,):
                return self._departures[name] <= 1 and name not in self._away and not self._touches(name, ARM)
            case "gestured", ():
                return self._peak_speed > _STILL
            case "held", (name,):
                return self._touches(name, ARM) and self._at(name)[2] > self._things[name].position[2] + 0.01
            case "before", (first, second):
                return self._first_moved.get(first, math.inf) < self._first_moved.get(second, 0)
            case "count_in", (count, container, *names):
                return bool(sum(self._is_in(name, container) for name in names) == count)
            case "tower", names:
                levels = sorted(names, key=lambda name: self._at(name)[2])
                return all(self._is_on(upper, lower) for lower, upper in pairwise(levels))
        return self._holds_on_desk(relation, *about)

    def _holds_on_desk(self, relation: str, *about: Any) -> bool:
        match relation, about:
            case "row", names:
                points = np.array([self._at(name)[:2] for name in names])
                points -= points.mean(axis=0)
                is_straight = np.abs(points @ np.linalg.svd(points)[2][1]).max() < PLACE_SLACK
                return bool(is_straight) and all(map(self._is_on_desk, names))
            case "shifted", (name, dx, dy):
                x, y = self._things[name].xy
                return (
                    self._is_on_desk(name) and math.dist(self._at(name)[:2], (x + dx, y + dy)) < PLACE_SLACK
                )
            case "near", (name, other):
                reach = sum(max(self._things[each].size[:2]) / 2 for each in about) + 0.06
                return self._is_on_desk(name) and math.dist(self._at(name)[:2], self._at(other)[:2]) < reach
            case side, (name, other) if side in _SIDES:
                offset = (self._at(name) - self._at(other))[:2]
                return self._is_on_desk(name) and bool(offset @ _SIDES[side] > 0.7 * np.linalg.norm(offset))
        raise ValueError(f"unknown expectation: {relation} with {len(about)} values")


def _subjects(fact: Expectation) -> Sequence[str]:
    relation, *about = fact
    if relation == "count_in":
        return about[2:]
    return about if relation in ("tower", "row") else about[:1]
