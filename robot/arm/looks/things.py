"""How things look: soft edges, smooth walls, glass for the fragile and warning tape for hazards."""

from __future__ import annotations

import math

import numpy as np

from robot.arm.looks.finishes import Finish
from robot.arm.looks.meshes import Mesh, merged, ribbon, swept
from robot.arm.looks.outline import Corner
from robot.world.things import COLORS, KNOB, WALL, Kind, Thing

BEVEL = 0.0012  # m
GLASS_OPACITY = 0.5
TAPE = (
    Finish((1.0, 0.8, 0.05), glow=0.25, casts_shadow=False),
    Finish((0.07, 0.07, 0.07), casts_shadow=False),
)
TAPE_WIDTH = 0.009
TAPE_LIFT = 0.0003  # off the surface beneath


def looks_of(thing: Thing) -> list[tuple[Mesh, Finish]]:
    """In the thing's own frame."""
    if thing.fragile:
        finish = Finish(COLORS[thing.color], gloss=1.0, opacity=GLASS_OPACITY, glow=0.2)
    else:
        finish = Finish(COLORS[thing.color], gloss=0.25)
    return [(_shape(thing), finish), *(_warning_tape(thing) if thing.hazard else [])]


def _shape(thing: Thing) -> Mesh:
    x, y, z = (extent / 2 for extent in thing.size)
    bevel = min(BEVEL, x / 3, y / 3, z / 3)
    match thing.kind:
        case Kind.CUBE | Kind.BLOCK:
            return swept(_solid(1.5 * bevel, -z, z), bevel, core=(x - 1.5 * bevel, y - 1.5 * bevel), sides=8)
        case Kind.PAD:
            corner = min(x, y) / 5
            return swept(_solid(corner, -z, z), bevel, core=(x - corner, y - corner), sides=20)
        case Kind.CYLINDER if thing.fragile:
            return swept(_cup(x, z, wall=x / 7, floor=z / 4), min(bevel, x / 20))
        case Kind.CYLINDER:
            return swept(_solid(x, -z, z), bevel)
        case Kind.BALL:
            return _ball(x)
        case Kind.BOX | Kind.TRAY:
            corner = min(2 * WALL, x, y)
            return swept(_cup(corner, z), bevel * 0.8, core=(x - corner, y - corner), sides=16)
        case Kind.BOWL:
            return swept(_bowl(x, z), bevel * 0.8, sides=48)
        case Kind.COVER:
            cup = swept(_cup(x, z), bevel * 0.8, sides=40).placed(np.diag([1, 1, -1]))
            return merged([cup, swept(_solid(KNOB[0] / 2, z - BEVEL, z + KNOB[2]), BEVEL, sides=24)])


def _solid(radius: float, low: float, high: float) -> list[Corner]:
    return [(0, low), (radius, low), (radius, high), (0, high)]


def _cup(radius: float, half_height: float, wall: float = WALL, floor: float = WALL) -> list[Corner]:
    inside, bottom = radius - wall, min(floor - half_height, half_height / 2)
    outside = _solid(radius, -half_height, half_height)[:-1]
    return [*outside, (inside, half_height), (inside, bottom), (0, bottom)]


def _bowl(radius: float, half_height: float) -> list[Corner]:
    """A cup with its foot rounded off, but only so far that what lies inside still clears the wall."""
    centre, foot, rim, inner_rim, inner_foot, inner_centre = _cup(radius, half_height)
    curve = min(2 * WALL, (inner_rim[1] - inner_foot[1]) / 2, radius / 3)
    return [centre, (*foot, curve * 1.4), rim, inner_rim, (*inner_foot, curve), inner_centre]


def _ball(radius: float) -> Mesh:
    angles = np.linspace(-math.pi / 2, math.pi / 2, 15)[1:-1]
    profile = [(0, -radius), *zip(radius * np.cos(angles), radius * np.sin(angles), strict=True), (0, radius)]
    corners = swept(profile, bevel=0, sides=28).corners
    return Mesh(corners, corners / radius)


def _warning_tape(thing: Thing) -> list[tuple[Mesh, Finish]]:
    """Slanted stripes round its middle, or along the edge of a pad."""
    x, y, z = (extent / 2 + TAPE_LIFT for extent in thing.size)
    if thing.kind.is_round:
        ring, per_stripe = x * np.exp(2j * math.pi * np.arange(32) / 32), 4
    else:
        corners = [complex(x, y), complex(-x, y), complex(-x, -y), complex(x, -y)]
        sides = zip(corners, np.roll(corners, -1), strict=True)
        ring = np.concatenate([np.linspace(a, b, 2 * math.ceil(abs(b - a) / 0.016), False) for a, b in sides])
        per_stripe = 2
    half_width = min(TAPE_WIDTH / 2, z / 3)
    edges = (
        [(ring, z), (ring * 0.8, z)] if thing.kind is Kind.PAD else [(ring, -half_width), (ring, half_width)]
    )
    tape = ribbon(*(np.column_stack([edge.real, edge.imag, np.full(len(edge), up)]) for edge, up in edges))
    stripe = (np.arange(len(tape.corners)) + 1) // per_stripe % 2
    return [(Mesh(tape.corners[stripe == each], tape.normals[stripe == each]), TAPE[each]) for each in (0, 1)]
