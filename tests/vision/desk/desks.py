"""Seeded desks, cameras and rooms to look at."""

import math
from dataclasses import replace

import cv2
import numpy as np

from app.cameras.simulated import Conditions
from robot.arm.so101 import HOME
from robot.evaluation.suites import Zone, episode_for
from robot.world.desk import Desk
from robot.world.random_desk import random_desk
from robot.world.scene import load_scene, preset_names
from robot.world.things import COLORS, Kind, Thing, turned
from tests.vision.desk.aiming import looking_at
from vision.desk.camera import Lens

DESK_COLORS = {
    "pale wood": None,
    "oak": (0.76, 0.6, 0.42),
    "walnut": (0.42, 0.29, 0.2),
    "white": (0.9, 0.9, 0.88),
    "gray": (0.55, 0.56, 0.58),
    "black": (0.16, 0.16, 0.17),
    "green mat": (0.2, 0.42, 0.33),
}
IN_REACH = Zone(0.13, 0.28, -80, 80)


def thing(rng, kind, size, color=None):
    color = color or rng.choice(list(COLORS))
    return Thing(
        f"{kind}_{rng.getrandbits(32):x}", kind, color, size, (0, 0, 0), turned(rng.uniform(-3.2, 3.2))
    )


def cube(rng, edge, color=None):
    return thing(rng, Kind.CUBE, (edge, edge, edge), color)


def movable(rng, color=None):
    width = rng.uniform(0.02, 0.034)
    kind, size = rng.choice(
        [
            (Kind.CUBE, (width, width, width)),
            (Kind.CUBE, (width, width, width)),
            (Kind.BLOCK, (rng.uniform(0.045, 0.06), 0.7 * width, rng.uniform(0.5, 0.7) * width)),
            (Kind.CYLINDER, (width, width, rng.uniform(0.018, 0.045))),
            (Kind.BALL, (width, width, width)),
        ]
    )
    return thing(rng, kind, size, color)


def scattered(rng, things, gap=0.01):
    placed = []
    for each in things:
        placed.append(IN_REACH.free_place(each, placed, gap, rng))
    return placed


def shapes(rng):
    across = rng.uniform(0.045, 0.065)
    cover = thing(rng, Kind.COVER, (across, across, rng.uniform(0.028, 0.04)))
    pen = thing(rng, Kind.BLOCK, (rng.uniform(0.08, 0.13), 0.01, 0.01))
    return scattered(
        rng, [pen, cover, cube(rng, rng.uniform(0.015, 0.05)), *(movable(rng) for _ in range(3))]
    )


def stacks(rng):
    things = []
    for base in scattered(rng, [cube(rng, rng.uniform(0.025, 0.035)) for _ in range(2)], gap=0.05):
        things.append(base)
        for _ in range(rng.randint(1, 3)):
            below = things[-1]
            upper = cube(rng, max(0.02, below.size[0] - rng.choice([0, 0, 0.003, 0.005])))
            if rng.random() < 0.7:
                upper = replace(upper, orientation=turned(below.yaw + rng.gauss(0, 0.05)))
            things.append(upper.standing_at(*(each + rng.gauss(0, 0.001) for each in below.xy), below.top))
    return things


def filled(rng):
    sizes = {Kind.BOX: (0.11, 0.11, 0.03), Kind.BOWL: (0.11, 0.11, 0.03), Kind.TRAY: (0.12, 0.1, 0.012)}
    holders = [thing(rng, kind, sizes[kind]) for kind in rng.sample(list(sizes), 2)]
    things = scattered(rng, [*holders, thing(rng, Kind.PAD, (0.06, 0.06, 0.001))], gap=0)
    for holder in things[:3]:
        room, inside = 0.008 if holder.kind is Kind.PAD else 0.04, []
        for _ in range(rng.randint(1, 8)):
            x, y = (each + rng.uniform(-room, room) for each in holder.xy)
            new = movable(rng).standing_at(x, y, holder.floor)
            fits = holder.kind is Kind.PAD or holder.distance_from(x, y) < -new.radius - 0.004
            if fits and all(math.dist(new.xy, other.xy) > new.radius + other.radius for other in inside):
                inside.append(new)
        things += inside
    return things


def sorted_by_color(rng):
    """Each container holds things of its own colour."""
    things = filled(rng)
    holders = [each for each in things if each.kind.is_container]
    for index, each in enumerate(things):
        holder = next((holder for holder in holders if holder.distance_from(*each.xy) < 0), each)
        things[index] = replace(each, color=holder.color)
    return things


def touching(rng):
    """Pairs of cubes side by side, half of them of one colour."""
    things = []
    for first in scattered(rng, [cube(rng, rng.uniform(0.022, 0.032)) for _ in range(3)], gap=0.08):
        second = cube(rng, rng.uniform(0.022, 0.032), first.color if rng.random() < 0.5 else None)
        apart = (first.size[0] + second.size[0]) / 2 + rng.choice([0, 0.001, 0.004])
        x, y, _ = first.position + first.rotation @ (apart, rng.uniform(-0.008, 0.008), 0)
        things += [first, replace(second, orientation=first.orientation).standing_at(x, y)]
    return things


LAYOUTS = {
    "presets": lambda rng: load_scene(rng.choice(preset_names())),
    "random": lambda rng: random_desk(rng.getrandbits(32)),
    "suites": lambda rng: episode_for(rng.choice(["wide", "clutter", "tower"]), rng.getrandbits(32)).things,
    "shapes": shapes,
    "stacks": stacks,
    "filled": filled,
    "touching": touching,
    "sorted": sorted_by_color,
}


def desk_of(layout, rng):
    """The arm is at home, or raised and turned aside."""
    joints = rng.choice([HOME, (rng.choice([-1.5, 1.5]), -0.9, -0.3, 0.5, *HOME[4:])])
    return Desk(tuple(LAYOUTS[layout](rng)), joints)


def any_camera(rng):
    """A 720p webcam 55-75 cm away, 42-72° above the desk and up to 50° to either side."""
    focal = rng.uniform(900, 1150)
    centre = (639.5 + rng.uniform(-15, 15), 359.5 + rng.uniform(-15, 15))
    lens = Lens(1280, 720, (focal, focal), centre, (rng.uniform(-0.15, 0.05), rng.uniform(0, 0.04), 0, 0, 0))
    distance, up, around = (
        rng.uniform(0.55, 0.75),
        *map(math.radians, (rng.uniform(42, 72), rng.uniform(-50, 50))),
    )
    out = distance * math.cos(up)
    eye = (0.19 + out * math.cos(around), out * math.sin(around), distance * math.sin(up))
    return looking_at(lens, eye, (0.19, 0, 0), roll=rng.uniform(-0.08, 0.08))


def with_hand(frame, calibration, fingertips, bearing, skin):
    """A forearm and a hand painted in, 5 cm above the desk, that reach a spot from a direction."""
    picture = frame.copy()
    along = np.array([math.cos(bearing), math.sin(bearing), 0])
    across, tip = np.cross((0, 0, 1), along), np.array([*fingertips, 0.05])
    fingers = [
        ((0.01 + abs(side) / 2, side * 1.3), (0.09, side), 0.017) for side in (-0.03, -0.01, 0.01, 0.03)
    ]
    limbs = [
        *fingers,
        ((0.08, 0.075), (0.14, 0.03), 0.02),
        ((0.115, 0), (0.14, 0), 0.08),
        ((0.16, 0), (0.45, 0), 0.06),
    ]
    for share, shade in zip(np.linspace(1, 0.3, 8), np.linspace(0.65, 1, 8), strict=True):
        for *ends, width in limbs:
            start, end = (tip + along * back + across * side for back, side in ends)
            thickness = share * width * calibration.lens.focal[0] / math.dist(start, calibration.eye)
            pixels = calibration.project([start, end]).astype(int).tolist()
            cv2.line(picture, *pixels, [255 * shade * each for each in skin], round(thickness), cv2.LINE_AA)
    return picture


def pen(x, y, yaw, colors=("blue", "white", "black"), lengths=(0.035, 0.075, 0.012)):
    """A pen of 10 mm in several colours, as lying cylinders end to end about a middle."""
    half = math.sqrt(0.5)
    lying = (
        half * math.cos(yaw / 2),
        -half * math.sin(yaw / 2),
        half * math.cos(yaw / 2),
        half * math.sin(yaw / 2),
    )
    middles = np.cumsum(lengths) - np.array(lengths) / 2 - sum(lengths) / 2
    return [
        Thing(
            f"pen_{color}",
            Kind.CYLINDER,
            color,
            (0.01, 0.01, length),
            (x + at * math.cos(yaw), y + at * math.sin(yaw), 0.005),
            lying,
        )
        for color, length, at in zip(colors, lengths, middles, strict=True)
    ]


def any_room(rng, desk_color):
    bearing, slant, warmth = rng.uniform(0, 2 * math.pi), rng.uniform(0.2, 1.1), rng.uniform(-0.1, 0.1)
    return Conditions(
        sunlight=(slant * math.cos(bearing), slant * math.sin(bearing), -1),
        sun_strength=rng.uniform(0.3, 1.4),
        tint=(1 + warmth, 1 + rng.uniform(-0.03, 0.03), 1 - warmth),
        desk_color=desk_color,
        exposure=rng.uniform(0.65, 1.1),
        blur=rng.uniform(0.4, 1.6),
        noise=rng.uniform(1, 6),
    )
