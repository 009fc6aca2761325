"""How well the detector sees rendered desks: `python -m tests.benchmarks.perception [-n 12] [--seed 0]`."""

import argparse
import itertools
import math
import pickle
import random
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import mujoco
import numpy as np

from app.cameras.simulated import SimulatedCamera
from robot.arm.simulation.hulls import arm_hulls
from robot.arm.simulation.model import owners_of_geoms, pose_model, shared_model
from robot.world.desk import Desk
from robot.world.things import Kind, Thing
from tests.vision.desk.desks import DESK_COLORS, LAYOUTS, any_camera, any_room, desk_of, with_hand
from vision.desk.camera import STANDARD, Calibration
from vision.desk.detection import Detection
from vision.desk.detector import detect

LEVELS = ("standard", "varied", "harsh")
SKINS = ((0.93, 0.74, 0.64), (0.85, 0.62, 0.5), (0.65, 0.45, 0.33), (0.38, 0.25, 0.18))
IN_SIGHT = 0.4  # of a thing must show for it to count
SAME_THING = 0.015  # m


@dataclass
class Shot:
    layout: str
    room: str
    desk: Desk
    calibration: Calibration
    encoded: np.ndarray
    arm_hulls: tuple
    shown: dict  # the share of each thing that the camera sees

    @property
    def frame(self):
        return cv2.imdecode(self.encoded, cv2.IMREAD_COLOR_RGB)


def shoot(camera, layout, level, seed):
    rng = random.Random(f"{layout}/{level}/{seed}")
    desk = desk_of(layout, rng)
    if LEVELS[level] == "standard":
        room, calibration = "standard", STANDARD
        encoded = cv2.imencode(".png", camera.picture(desk, calibration)[..., ::-1])[1]
    else:
        room, calibration = rng.choice(list(DESK_COLORS)), any_camera(rng)
        conditions = any_room(rng, DESK_COLORS[room])
        if LEVELS[level] == "harsh":
            room, frame = "harsh", harsh_picture(camera, desk, calibration, conditions, rng)
        else:
            frame = camera.picture(desk, calibration, conditions)
        quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(80, 95)]
        encoded = cv2.imencode(".jpg", unevenly_lit(frame, rng)[..., ::-1], quality)[1]
    model = shared_model(desk.things)
    data = mujoco.MjData(model)
    pose_model(model, data, desk)
    mujoco.mj_kinematics(model, data)
    shown = {thing.id: share_shown(thing, model, data, calibration) for thing in desk.things}
    return Shot(layout, room, desk, calibration, encoded, arm_hulls(desk.joints), shown)


def harsh_picture(camera, desk, calibration, conditions, rng):
    """Two lamps of different warmth, each with its shadows; deep grain; and washed-out, shifted colours."""
    first = replace(conditions, noise=0)
    second = replace(any_room(rng, first.desk_color), exposure=first.exposure, blur=first.blur, noise=0)
    lit, other, without_desk = (
        camera.picture(desk, calibration, each).astype(np.float32)
        for each in (first, second, replace(first, desk_color=(0, 0, 0)))
    )
    numbers = np.random.default_rng(rng.getrandbits(32))
    fibres = cv2.resize(
        numbers.random((rng.randint(60, 200), 7)), lit.shape[1::-1], None, 0, 0, cv2.INTER_CUBIC
    )
    light = (lit + other) / 2 - (lit - without_desk) * fibres[..., None] * (0.24, 0.28, 0.32)
    gray = light.mean(axis=2, keepdims=True)
    light = (gray + (light - gray) * rng.uniform(0.7, 1.1)) @ (np.eye(3) + numbers.normal(0, 0.025, (3, 3)))
    light = 255 * (light.clip(0) / 255) ** rng.uniform(0.8, 1.2)
    return np.clip(light + numbers.normal(0, conditions.noise, light.shape), 0, 255).astype(np.uint8)


def unevenly_lit(frame, rng):
    """With dark corners, and one side brighter than the other."""
    y, x = np.ogrid[-0.5 : 0.5 : frame.shape[0] * 1j, -0.87 : 0.87 : frame.shape[1] * 1j]
    gain = (1 - rng.uniform(0, 0.35) * (x * x + y * y)) * (1 + rng.uniform(-0.12, 0.12) * x)
    return np.clip(frame * gain[..., None], 0, 255).astype(np.uint8)


def share_shown(thing, model, data, calibration):
    owners, hit, shown = owners_of_geoms(model), np.zeros(1, np.int32), []
    spread = np.linspace(-0.3, 0.3, 4)
    for share in itertools.product(spread, spread, [-0.45] if thing.kind.is_container else spread):
        point = thing.position + thing.rotation @ np.multiply(share, thing.size)
        mujoco.mj_ray(model, data, calibration.eye, point - calibration.eye, None, True, -1, hit)
        x, y = calibration.project(point)
        is_framed = 0 < x < calibration.lens.width and 0 < y < calibration.lens.height
        shown.append(is_framed and owners[hit[0]] == thing.id)
    return np.mean(shown)


@dataclass
class Marks:
    pairs: list[tuple[Thing, Detection]]
    missed: list[Thing]
    phantoms: list[Detection]
    intrusions: int


def marked(shot, view):
    """Pair things with detections, nearest first. What hardly shows may be found or not."""
    things, found, pairs = list(shot.desk.things), list(view.detections), []
    for thing, seen in sorted(itertools.product(things, found), key=lambda pair: error_of(*pair)):
        is_alike = Kind(seen.kind).is_movable == thing.kind.is_movable
        if thing in things and seen in found and is_alike and error_of(thing, seen) < SAME_THING:
            things.remove(thing)
            found.remove(seen)
            pairs += [(thing, seen)] * int(shot.shown[thing.id] >= IN_SIGHT)
    missed = [thing for thing in things if shot.shown[thing.id] >= IN_SIGHT]
    return Marks(pairs, missed, found, len(view.intrusions))


def error_of(thing, seen):
    return math.dist(thing.position, seen.position)


def size_error_of(thing, seen):
    true, found = ((*sorted(size[:2]), size[2]) for size in (thing.size, seen.size))
    return np.abs(np.subtract(true, found)).max()


def yaw_error_of(thing, seen):
    return abs(math.degrees(math.remainder(thing.yaw - seen.yaw, math.pi / 2)))


def row(name, marks, seconds):
    pairs = [pair for each in marks for pair in each.pairs]
    missed = sum(len(each.missed) for each in marks)
    square = [pair for pair in pairs if not pair[0].kind.is_round]
    spreads = (
        [1000 * error_of(*pair) for pair in pairs],
        [1000 * size_error_of(*pair) for pair in pairs],
        [yaw_error_of(*pair) for pair in square],
        [1000 * each for each in seconds],
    )
    position, size, yaw, cpu = (
        "{:.1f} / {:.1f}".format(*np.percentile(each or 0, [50, 95])) for each in spreads
    )
    kinds = np.mean([thing.kind == seen.kind for thing, seen in pairs])
    colors = np.mean([thing.color == seen.color for thing, seen in pairs])
    phantoms, intrusions = sum(len(each.phantoms) for each in marks), sum(each.intrusions for each in marks)
    counts = (len(marks), len(pairs) + missed, missed, phantoms, intrusions)
    cells = (name, *counts, position, size, yaw, f"{kinds:.1%}", f"{colors:.1%}", cpu)
    return f"| {' | '.join(map(str, cells))} |"


def notices_hand(shot, rng):
    """Whether a hand that is painted over the picture is reported."""
    fingertips = (rng.uniform(0.15, 0.28), rng.uniform(-0.15, 0.15))
    frame = with_hand(shot.frame, shot.calibration, fingertips, rng.uniform(-1.5, 1.5), rng.choice(SKINS))
    return bool(detect(frame, shot.calibration, shot.arm_hulls).intrusions)


def shots(count, first_seed, folder):
    """Rendering is slow, so a folder may keep the pictures for the next run."""
    camera = SimulatedCamera(first_seed)
    seeds = range(first_seed, first_seed + count)
    for seed, layout, level in itertools.product(seeds, LAYOUTS, range(len(LEVELS))):
        file = folder and folder / f"{layout}-{level}-{seed}.pickle"
        if file and file.exists():
            yield Shot(**pickle.loads(file.read_bytes()))
            continue
        shot = shoot(camera, layout, level, seed)
        if file:
            file.write_bytes(pickle.dumps(vars(shot)))
        yield shot
    camera.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=12, help="pictures of each layout at each level")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the rendered pictures")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    marks, seconds, hands = defaultdict(list), defaultdict(list), []
    rng = random.Random(options.seed)
    for shot in shots(options.n, options.seed, options.keep):
        frame = shot.frame
        detect(frame, shot.calibration, shot.arm_hulls)  # the first picture of a camera also charts the desk
        started = time.thread_time()
        view = detect(frame, shot.calibration, shot.arm_hulls)
        spent = time.thread_time() - started
        if shot.layout in ("random", "suites"):
            hands.append(notices_hand(shot, rng))
        level = shot.room if shot.room in LEVELS else "varied"
        by_desk = [f"varied, on a desk of {shot.room}"] if level == "varied" else []
        for name in (level, f"{level}: {shot.layout}", *by_desk):
            marks[name].append(marked(shot, view))
            seconds[name].append(spent)
    print("Errors and CPU time are the median / the 95th percentile.\n")
    print("| Set | Pictures | Things | Missed | Phantoms | Intrusions ", end="")
    print("| Position, mm | Size, mm | Yaw, ° | Kind | Colour | CPU, ms |\n" + "|---" * 12 + "|")
    for name in sorted(marks):
        print(row(name, marks[name], seconds[name]))
    print(f"\nPainted hands reported as intrusions: {sum(hands)} of {len(hands)}")


if __name__ == "__main__":
    main()
