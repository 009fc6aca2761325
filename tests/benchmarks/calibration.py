"""How well a camera is calibrated, and a moved one noticed: `python -m tests.benchmarks.calibration`."""

import argparse
import math
import random
import time
from collections import Counter, defaultdict
from dataclasses import replace

import cv2
import numpy as np

from app.cameras.simulated import SimulatedCamera
from robot.arm.simulation.hulls import arm_hulls
from robot.arm.so101 import HOME
from robot.world.desk import Desk
from tests.vision.calibration.rigs import ARM, album_of, bumped, touches_of, with_hand
from tests.vision.desk.desks import DESK_COLORS, any_camera, any_room, desk_of
from vision.calibration.judging import true_error
from vision.calibration.markers import find_sheet
from vision.calibration.mockup import with_laid_sheet
from vision.calibration.probes import sign
from vision.calibration.results import DegenerateError, Flaw
from vision.calibration.sheet import Placement
from vision.calibration.sheet_fit import solve_sheet
from vision.calibration.steadiness import check
from vision.calibration.touch_fit import solve_touches

TOUCHING = {  # click error in pixels, joint error in degrees, and whether one click is 30-150 pixels out
    "touch, 1 px": (1, 0, False),
    "touch, 3 px": (3, 0, False),
    "touch, 1.5 px, one bad click": (1.5, 0, True),
    "touch, 1.5 px, joints 0.3° out": (1.5, 0.3, False),
}
NUDGES = (1, 3, 5, 10, 40)  # mm


def any_webcam(rng):
    """One in four is a wide-angle one. All have tangential distortion, which neither method fits."""
    mount = any_camera(rng)
    lens = mount.lens
    if rng.random() < 0.25:
        lens = replace(
            lens, focal=(800, 800), distortion=(rng.uniform(-0.32, -0.22), rng.uniform(0.08, 0.12))
        )
    bending = (*lens.distortion[:2], rng.gauss(0, 0.0005), rng.gauss(0, 0.0005), 0)
    return replace(mount, lens=replace(lens, distortion=bending))


def compressed(frame):
    return cv2.imdecode(cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)


def by_sheet(camera, mount, rng, noise):
    room = any_room(rng, rng.choice(list(DESK_COLORS.values())))
    frame = camera.picture(Desk((), HOME, HOME), mount, replace(room, blur=0, noise=0))

    def spoil(picture):
        light = cv2.GaussianBlur(picture.astype(np.float32) * room.exposure, (0, 0), room.blur)
        light += room.noise * noise.standard_normal(light.shape, np.float32)
        return compressed(np.clip(light, 0, 255).astype(np.uint8))

    printed = Placement(ARM.toes.front, rng.uniform(188, 200))
    laid = find_sheet(spoil(with_laid_sheet(frame, mount, printed, arm_hulls(HOME), noise)))
    if laid is None:
        raise DegenerateError(Flaw.LITTLE_SHEET)
    views = list(album_of(frame, mount.lens, noise, spoil).views.values())
    return solve_sheet(views, laid, replace(printed, bar=round(printed.bar * 2) / 2))  # as a ruler reads


def by_touch(mount, noise, click_error, joint_error, has_slip):
    touches, slipped = touches_of(mount, noise, click_error, math.radians(joint_error)), None
    if has_slip:
        index, angle = noise.integers(len(touches)), noise.uniform(0, math.tau)
        pixel = touches[index].pixel + noise.uniform(30, 150) * np.array([math.cos(angle), math.sin(angle)])
        touches[index], slipped = replace(touches[index], pixel=tuple(pixel)), touches[index].number
    return solve_touches(touches, (mount.lens.width, mount.lens.height)), slipped


def measure_calibrating(camera, count, rng, noise):
    rows, refused = defaultdict(list), Counter()
    for _ in range(count):
        mount = any_webcam(rng)
        for name in ("sheet", *TOUCHING):
            try:
                if name == "sheet":
                    solution, slipped = by_sheet(camera, mount, rng, noise), None
                else:
                    solution, slipped = by_touch(mount, noise, *TOUCHING[name])
            except DegenerateError as error:
                refused[name, error.flaw.value] += 1
                continue
            is_blame_right = (solution.slip and solution.slip.number) == slipped
            rows[name].append(
                (true_error(solution.calibration, mount), solution.accuracy.millimetres, is_blame_right)
            )
    for name, values in rows.items():
        true, reported, blame = np.transpose(values)
        print(
            f"{name}: n {len(true)}, true mm median {np.median(true):.2f} max {true.max():.2f}, "
            f"reported median {np.median(reported):.2f}, "
            f"called good but over 3 mm {np.sum((reported <= 3) & (true > 3))}, "
            f"bad click named rightly or none {blame.sum():.0f}"
        )
    print("refused:", dict(refused))


def measure_noticing(camera, count, rng, noise):
    """Between signature and check, the things, the arm, the light and the noise all change."""
    verdicts, seconds = defaultdict(Counter), []
    for _ in range(count):
        mount, color = any_webcam(rng), rng.choice(list(DESK_COLORS.values()))
        first = desk_of("random", rng)
        frame = compressed(camera.picture(first, mount, any_room(rng, color)))
        signature = sign(frame, [mount.project(hull) for hull in arm_hulls(first.joints)[2:]])
        slid = tuple(
            thing.standing_at(thing.xy[0] + 0.004, thing.xy[1] + 0.003) for thing in first.things[:2]
        )
        nudged_things, other = first.replacing(*slid), desk_of("random", rng)
        for cost, desk in [(0, nudged_things), (0, other), (0, other), *((cost, other) for cost in NUDGES)]:
            motion = noise.normal(size=6) * (1, 1, 1, 0.5, 0.5, 0.5) * rng.choice([np.ones(6), *np.eye(6)])
            now = bumped(mount, cost, motion) if cost else mount
            frame = camera.picture(desk, now, any_room(rng, color))
            frame = compressed(with_hand(frame, noise) if rng.random() < 0.33 else frame)
            started = time.process_time()
            verdicts[cost][check(frame, signature, mount).verdict.value] += 1
            seconds.append(time.process_time() - started)
    for cost, counts in verdicts.items():
        print(f"moved by {cost} mm:", dict(counts))
    print(f"CPU for a check: median {1000 * np.median(seconds):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=30, help="cameras")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["calibrating", "noticing"])
    options = parser.parse_args()
    camera = SimulatedCamera(options.seed)
    for name, measure in (("calibrating", measure_calibrating), ("noticing", measure_noticing)):
        if options.only in (None, name):
            measure(camera, options.n, random.Random(options.seed), np.random.default_rng(options.seed))
    camera.close()


if __name__ == "__main__":
    main()
