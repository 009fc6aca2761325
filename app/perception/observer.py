"""Takes a picture, has it searched, and brings the belief up to date. Of the arm it knows only the joints."""

from __future__ import annotations

import asyncio
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from app.cameras.source import CameraError, FrameSource
from app.perception.searching import Searcher
from robot.arm.grip import Hand
from robot.arm.kinematics import Kinematics
from robot.arm.simulation.hulls import arm_hulls
from robot.arm.simulation.sightlines import Sightlines
from robot.phrase import Phrase
from robot.world.desk import Desk, Joints, is_on_desk_top
from robot.world.sightings import Change, Correction, Exposure, Sight, Sighting
from robot.world.things import Kind, Point, Thing, turned
from robot.world.tracking import Tracker
from vision.desk.camera import STANDARD, Calibration, as_vector
from vision.desk.detection import Detection, Hull, View
from vision.frames import Frame

_IN_VIEW = 0.6  # of a thing; with less showing, it is no surprise if it is not found
_STILL = 0.005  # rad that the arm may move while a picture is taken
_AROUND_LOAD = 0.004  # m
_SAME_SHAPE = 0.01  # between two aspect ratios
_CUBIC = 1.18  # longest side over shortest; a camera cannot tell such a block from a cube
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))


@dataclass(frozen=True, eq=False)
class Glimpse:
    """One picture, and what was made of it."""

    frame: Frame
    calibration: Calibration  # for a picture of this size
    view: View
    ids: tuple[str | None, ...]  # of the thing that each of the view's detections shows
    desk: Desk  # as believed afterwards
    changes: tuple[Change, ...]  # none in the first picture of a desk
    is_first: bool


class Observer:
    def __init__(
        self,
        arm: Kinematics,
        posture: Callable[[], tuple[Joints, Joints]],
        source: FrameSource,
        searcher: Searcher,
    ) -> None:
        """`posture` gives the joints as measured and as commanded."""
        self.source, self.searcher, self.calibration = source, searcher, STANDARD
        self.on_glimpse: Callable[[Glimpse], None] = lambda glimpse: None
        self._arm, self._posture = arm, posture
        self._one_at_a_time = asyncio.Lock()
        self.start_afresh(())

    def start_afresh(self, scene: Sequence[Thing]) -> None:
        """Forget the desk. The scene lends its names and flags to what is seen from now on."""
        self.latest: Glimpse | None = None
        self.tracker = Tracker(scene)
        self._hand = Hand(self._arm, self.tracker)
        self.desk = self.tracker.desk(*self._posture())

    @property
    def eye(self) -> Point:
        return as_vector(self.calibration.eye)

    def follow_arm(self) -> None:
        posture = self._posture()
        self._hand.follow(*posture)
        self.desk = self.tracker.desk(*posture)

    def correct(self, thing_id: str, correction: Correction) -> None:
        self.tracker.correct(thing_id, correction)
        self.follow_arm()

    async def see(self) -> Glimpse:
        """Raises CameraError."""
        async with self._one_at_a_time:
            while (glimpse := await self._glimpse()) is None:
                pass
            self.latest = glimpse
        self.on_glimpse(glimpse)
        return glimpse

    async def _glimpse(self) -> Glimpse | None:
        """None if the desk was forgotten meanwhile."""
        self.follow_arm()
        tracker, grips, before = self.tracker, self._hand.grips, self.desk
        frame = await self.source.picture()
        calibration = _fitted(self.calibration, frame)
        is_steady = math.dist(before.joints, self.desk.joints) < _STILL
        hulls = _hulls(before) + (() if is_steady else _hulls(self.desk))
        view = await self.searcher.search(frame, calibration, hulls, anew=tracker.is_undecided)
        if tracker is not self.tracker:
            return None
        is_first, ids, changes = not tracker.pictures, dict[int, str](), tuple[Change, ...]()
        if grips == self._hand.grips:  # or the picture is older than what the hand has done since
            exposure_of = partial(_exposure, before, calibration, view)
            sightings = tuple(map(_sighting_of, view.detections))
            is_steady &= math.dist(before.joints, self.desk.joints) < _STILL
            ids, changes = tracker.see(Sight(sightings, self.eye, exposure_of, is_steady))
            self.follow_arm()
        named = tuple(ids.get(index) for index in range(len(view.detections)))
        return Glimpse(frame, calibration, view, named, self.desk, changes, is_first)


def _exposure(desk: Desk, calibration: Calibration, view: View, thing: Thing) -> Exposure:
    pixel, lens = calibration.project(thing.position), calibration.lens
    is_framed = 0 <= pixel[0] < lens.width and 0 <= pixel[1] < lens.height and is_on_desk_top(*thing.xy)
    is_covered = any(
        ((np.min(outline, axis=0) <= pixel) & (pixel <= np.max(outline, axis=0))).all()
        for outline in view.intrusions
    )
    if is_covered or not is_framed:
        return Exposure.HIDDEN
    sightlines = Sightlines(desk, as_vector(calibration.eye))
    share = sightlines.share_in_view(thing)
    if share < _IN_VIEW or sightlines.is_behind_arm(thing):
        return Exposure.HIDDEN
    return Exposure.WHOLE if share == 1 and not desk.on_top_of(thing) else Exposure.PART


def _fitted(calibration: Calibration, frame: Frame) -> Calibration:
    """A calibration holds for any size of the same picture, but not for another crop of it."""
    (height, width, _), lens = frame.shape, calibration.lens
    if (width, height) == (lens.width, lens.height):
        return calibration
    if abs(width / height - lens.width / lens.height) > _SAME_SHAPE:
        sizes = {"size": f"{width}×{height}", "calibrated": f"{lens.width}×{lens.height}"}
        raise CameraError(Phrase("eyes.other_shape", **sizes))
    return Calibration(lens.resized(width, height), calibration.rotation, calibration.translation)


def _hulls(desk: Desk) -> tuple[Hull, ...]:
    """The arm and its load: the detector would take a thing in the air for one further back on the desk."""
    if desk.held is None:
        return arm_hulls(desk.joints)
    load = desk[desk.held]
    corners = (_CORNERS * (np.array(load.size) / 2 + _AROUND_LOAD)) @ load.rotation.T + load.position
    return (*arm_hulls(desk.joints), tuple(map(as_vector, corners)))


def _sighting_of(found: Detection) -> Sighting:
    is_cube = found.kind == Kind.BLOCK and max(found.size) < _CUBIC * min(found.size)
    thing = Thing(
        "",
        Kind.CUBE if is_cube else Kind(found.kind),
        found.color,
        found.size,
        found.position,
        turned(found.yaw),
    )
    return Sighting(thing, is_clear=not found.is_partly_hidden)
