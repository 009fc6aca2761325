"""The hand of a meddling user, for the suites that test recovery."""

from __future__ import annotations

import math
import random
from dataclasses import replace

from robot.arm.simulation.physics import Simulation
from robot.evaluation.suites import COMFORTABLE, Upset
from robot.world.desk import Desk
from robot.world.things import Thing, turned

_ARMS_LENGTH = 0.06  # m from the fingertips, so that a thing is never put down inside the hand


class Meddler:
    """Upsets one thing, once, at a random moment. Call `act` after every tick."""

    def __init__(self, upset: Upset, thing_id: str, rng: random.Random) -> None:
        self.has_acted = False
        self._upset, self._thing_id, self._rng = upset, thing_id, rng
        self._ticks_left = rng.randint(2, 40) if upset is Upset.MOVED else rng.randint(0, 12)

    def act(self, simulation: Simulation) -> None:
        if self.has_acted:
            return
        desk = simulation.look()
        thing = desk[self._thing_id]
        if self._upset is Upset.DROPPED and (desk.held != thing.id or thing.bottom < 0.015):
            return
        self._ticks_left -= 1
        if self._ticks_left < 0:
            self.has_acted = True
            if self._upset is Upset.MOVED:
                simulation.relocate([self._elsewhere(thing, desk, simulation)])
            else:
                simulation.relocate([self._slipped(thing, desk, simulation)])

    def _elsewhere(self, thing: Thing, desk: Desk, simulation: Simulation) -> Thing:
        thing = replace(thing, orientation=turned(self._rng.uniform(-math.pi, math.pi)))
        hand = simulation.arm.extremities(desk.joints)
        while True:
            moved = COMFORTABLE.free_place(thing, desk.things, 0.02, self._rng)
            if all(math.dist(moved.xy, point[:2]) > _ARMS_LENGTH for point in hand):
                return moved

    def _slipped(self, thing: Thing, desk: Desk, simulation: Simulation) -> Thing:
        """Slid sideways out from between the pads, and left to fall."""
        sideways = simulation.arm.hand_frame(desk.joints).axes[:, 1] * self._rng.choice((-1, 1))
        x, y, z = (thing.position + sideways * (thing.radius + 0.012)).tolist()
        return replace(thing, position=(x, y, max(z, thing.radius)))
