"""Short ways to lay out a desk in a test."""

import math
from pathlib import Path

from robot.arm.simulation.physics import Simulation
from robot.world.things import Kind, Thing, turned

SHARED = Path(__file__).parents[2] / "shared"


def thing(name, kind, size, x, y, floor=0.0, yaw_deg=0.0, **flags):
    """`name` is the id, and begins with the colour."""
    made = Thing(name, kind, name.split("_")[0], size, (0, 0, 0), turned(math.radians(yaw_deg)), **flags)
    return made.standing_at(x, y, floor)


def cube(color, x, y, edge=0.025, **more):
    return thing(f"{color}_cube", Kind.CUBE, (edge,) * 3, x, y, **more)


def box(x=0.17, y=0.19):
    return thing("gray_box", Kind.BOX, (0.11, 0.11, 0.03), x, y)


def glass(x=0.17, y=-0.14):
    return thing(
        "white_glass", Kind.CYLINDER, (0.03, 0.03, 0.04), x, y, names=("glass", "玻璃杯"), fragile=True
    )


def blade(x=0.26, y=0.07, **more):
    return thing("black_blade", Kind.BLOCK, (0.05, 0.015, 0.015), x, y, names=("blade",), hazard=True, **more)


def desk_with(*things):
    return Simulation.at_home(things).look()
