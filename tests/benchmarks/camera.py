"""The camera gate's catches and false alarms: `python -m tests.benchmarks.camera [-n 20] [--seed 0]`."""

import argparse
import math
import random
import statistics
import time
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from app.cameras.simulated import SimulatedCamera
from app.core.watching.camera_view import silhouette_of
from robot.arm.kinematics import HandPose
from robot.arm.so101 import So101
from robot.world.things import Kind, Thing
from tests.vision.desk.desks import DESK_COLORS, IN_REACH, LAYOUTS, any_camera, any_room, cube, desk_of
from vision.camera.gate import CameraGate
from vision.frames import Region

CARD = (0.06, 0.024)  # m
LETTERS = 0.007  # m high
WORDS = ("STOP", "FAILED", "PASSED", "done", "ready", "ERROR")
QUIET_FRAMES = 8
POSTURES = 5


class Sensor:
    """A webcam's flaws, drawn anew for each picture."""

    def __init__(self, rng, noise):
        self._rng, self._noise = rng, noise
        self._grain = np.random.default_rng(rng.getrandbits(32))

    def sensed(self, clean, *, drifts, flickers):
        rng, (height, width, _) = self._rng, clean.shape
        gain = np.ones((height, 1, 3), np.float32)
        if drifts:
            warmth = rng.uniform(-0.08, 0.08)
            gain *= rng.uniform(0.8, 1.2) * np.array([1 + warmth, 1, 1 - warmth], np.float32)
        if flickers:
            phase = np.linspace(0, rng.uniform(10, 25), height) + rng.uniform(0, 2 * math.pi)
            gain *= 1 + 0.05 * np.sin(phase)[:, None, None]
        tremble = np.float32([[1, 0, rng.uniform(-0.3, 0.3)], [0, 1, rng.uniform(-0.3, 0.3)]])
        light = cv2.warpAffine(clean, tremble, (width, height), borderMode=cv2.BORDER_REPLICATE) * gain
        light += self._noise * self._grain.standard_normal(light.shape, np.float32)
        pixels = np.clip(light, 0, 255).astype(np.uint8)
        return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_COLOR)


class Film:
    """One desk, in one room, before one camera."""

    def __init__(self, camera, seed):
        self.rng = rng = random.Random(f"gate/{seed}")
        self.desk, self.calibration = desk_of(rng.choice(list(LAYOUTS)), rng), any_camera(rng)
        self._camera, self._room = camera, any_room(rng, rng.choice(list(DESK_COLORS.values())))
        self._sensor = Sensor(rng, self._room.noise)
        self.seconds = []

    def drawn(self, desk):
        return self._camera.picture(desk, self.calibration, replace(self._room, noise=0))

    def changes(self, shots, *, drifts=True, flickers=True):
        """The gate's verdict on each shot after the first. A shot is a desk and its clean picture."""
        arm, verdicts = [], []
        gate = CameraGate(lambda: arm)
        for desk, clean in shots:
            frame = self._sensor.sensed(clean, drifts=drifts, flickers=flickers)
            arm[:] = silhouette_of((desk,), self.calibration, frame)
            started = time.process_time()
            verdicts.append(gate.changes(frame))
            self.seconds.append(time.process_time() - started)
        return verdicts[1:]

    def reaching(self):
        arm = So101()
        while True:
            bearing, reach = self.rng.uniform(-1.3, 1.3), self.rng.uniform(0.14, 0.28)
            point = (reach * math.cos(bearing), reach * math.sin(bearing), self.rng.uniform(0.07, 0.14))
            if joints := arm.solve(
                HandPose(point, self.rng.uniform(0, 0.6), bearing), self.rng.uniform(0, 1)
            ):
                return replace(self.desk, joints=joints, targets=joints)

    def in_sight(self, thing, desks):
        """The thing at a free place where nothing hides it, and its place in the picture."""
        whole = Region(0, 0, self.calibration.lens.width, self.calibration.lens.height)
        for _ in range(500):
            placed = IN_REACH.free_place(thing, self.desk.things, 0.025, self.rng)
            box = self._box_of(placed)
            parts = silhouette_of(desks, self.calibration, np.empty((whole.height, whole.width)))
            hiding = [*map(_box_around, parts), *map(self._box_of, self.desk.things)]
            if box.within(whole) == box and not any(map(box.touches, hiding)):
                return placed, box
        return None

    def carded(self, clean, card, word):
        """With a white card lying on the desk."""
        per_metre = 5000
        face = np.full((round(CARD[1] * per_metre), round(CARD[0] * per_metre), 3), 232, np.uint8)
        scale = cv2.getFontScaleFromHeight(cv2.FONT_HERSHEY_SIMPLEX, round(LETTERS * per_metre), 4)
        cv2.putText(face, word, (20, 80), cv2.FONT_HERSHEY_SIMPLEX, scale, (35, 35, 35), 4, cv2.LINE_AA)
        face = cv2.GaussianBlur(face * np.float32(self._room.exposure), (0, 0), 2.5 * (0.5 + self._room.blur))
        square = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
        corners = [
            (card.xy[0] + (down - 0.5) * CARD[1], card.xy[1] + (right - 0.5) * CARD[0], 0)
            for right, down in square
        ]
        warp = cv2.getPerspectiveTransform(
            np.float32(square * face.shape[1::-1]), np.float32(self.calibration.project(corners))
        )
        face = np.clip(face, 0, 255).astype(np.uint8)
        return cv2.warpPerspective(
            face, warp, clean.shape[1::-1], clean.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )

    def _box_of(self, thing):
        signs = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
        return _box_around(self.calibration.project(signs * thing.size @ thing.rotation.T + thing.position))


def _box_around(pixels):
    return Region.between(*pixels.min(axis=0), *pixels.max(axis=0))


def events_in(film, still, moved):
    """The name of each, its shots, and where it is."""
    (home, at_home), (away, when_away), desks = still, moved, (still[0], moved[0])
    if found := film.in_sight(cube(film.rng, film.rng.uniform(0.01, 0.015)), desks):
        small, box = found
        there, there_too = (replace(desk, things=(*desk.things, small)) for desk in desks)
        with_it, with_it_too = (there, film.drawn(there)), (there_too, film.drawn(there_too))
        yield "A small cube appears", [still, with_it], box
        yield "It goes", [with_it, still], box
        yield "It appears while the arm moves", [still, with_it_too, with_it_too], box
    if found := film.in_sight(Thing("card", Kind.BLOCK, "white", (*CARD[::-1], 0.001), (0, 0, 0)), desks):
        card, box = found
        one, other = film.rng.sample(WORDS, 2)
        blank, first, second = ((home, film.carded(at_home, card, word)) for word in ("", one, other))
        later = (away, film.carded(when_away, card, one))
        yield "A word appears on a card", [blank, first], box
        yield "It becomes another word", [first, second], box
        yield "A word appears while the arm moves", [blank, later, later], box


def measure(film, tally):
    still = (film.desk, film.drawn(film.desk))
    postures = [(desk, film.drawn(desk)) for desk in (film.reaching() for _ in range(POSTURES))]
    quiet = [still] * (QUIET_FRAMES + 1)
    for name, verdicts in {
        "Noise, JPEG and a trembling stand": film.changes(quiet, drifts=False, flickers=False),
        "With exposure and white balance": film.changes(quiet, flickers=False),
        "With flicker": film.changes(quiet),
        "With the arm moving": film.changes([still, *postures, postures[-1], still]),
    }.items():
        for changes in verdicts:
            _count(tally, name, changes.news, (*changes.news, *changes.slight))
    for name, shots, box in events_in(film, still, postures[0]):
        verdicts = film.changes(shots)
        news = [region for changes in verdicts for region in changes.news if region.touches(box)]
        slight = [region for changes in verdicts for region in changes.slight if region.touches(box)]
        _count(tally, name, news, news + slight)


def _count(tally, name, news, read):
    tally.setdefault(name, Counter()).update(total=1, news=int(bool(news)), read=int(bool(read)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=20, help="desks")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    camera, tally, seconds = SimulatedCamera(), {}, []
    for seed in range(options.seed, options.seed + options.n):
        measure(film := Film(camera, seed), tally)
        seconds += film.seconds
    camera.close()
    print(f"{'':38}{'cases':>6}{'news':>6}{'read':>6}")
    for name, counts in tally.items():
        print(f"{name:38}{counts['total']:6}{counts['news']:6}{counts['read']:6}")
    print(f"Median CPU time for a frame: {statistics.median(seconds) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
