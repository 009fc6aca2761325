"""Takes a picture, has it searched, and brings the belief up to date. Of the arm it knows only the joints."""

from __future__ import annotations

import asyncio
import itertools
import math
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.cameras.source import CameraError, FrameSource
from app.core.clock import Clock
from app.perception.searching import Searcher
from app.perception.vantage import Vantage
from robot.arm.grip import Hand
from robot.arm.kinematics import Kinematics
from robot.arm.simulation.hulls import arm_hulls
from robot.phrase import Phrase
from robot.world.desk import Desk, Joints
from robot.world.sightings import Acquaintance, Change, Correction, Sight, Sighting
from robot.world.things import Kind, Point, Thing, turned
from robot.world.tracking import Tracker
from vision.desk.camera import STANDARD, Calibration, as_vector
from vision.desk.detection import Detection, Hull, View
from vision.frames import Frame

PATIENCE = 20.0  # s for one picture, which may have to start a process or open a device
_STILL = 0.005  # rad that the arm may move while a picture is taken
_AROUND_LOAD = 0.004  # m
_SAME_SHAPE = 0.01  # between two aspect ratios
_CUBIC = 1.2  # longest side over shortest; a camera cannot tell such a block from a cube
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
        clock: Clock,
    ) -> None:
        """`posture` gives the joints as measured and as commanded."""
        self.source, self.searcher, self.calibration = source, searcher, STANDARD
        self.on_glimpse: Callable[[Glimpse], None] = lambda glimpse: None
        self.vet: Callable[[Frame], Awaitable[None]] = lambda frame: asyncio.sleep(0)  # may raise CameraError
        self.scene: Callable[[], Sequence[Thing]] = tuple  # for names and flags; asked at the first picture
        self.acquainted: Callable[[], Iterable[Acquaintance]] = tuple  # likewise
        self._arm, self._posture, self._clock = arm, posture, clock
        self._one_at_a_time = asyncio.Lock()
        self.start_afresh()

    def start_afresh(self) -> None:
        self.latest: Glimpse | None = None
        self.tracker = Tracker()
        self._found: set[str] = set()  # the ids of what has been seen with the arm in this posture:
        self._found_from: Joints = ()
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
        if self.latest is None:
            self.tracker.scene = self.scene()
            self.tracker.expect(self.acquainted())
        self.follow_arm()
        tracker, grips, before = self.tracker, self._hand.grips, self.desk
        frame = await self._picture()
        await self.vet(frame)
        calibration = fitted(self.calibration, frame)
        is_steady = math.dist(before.joints, self.desk.joints) < _STILL
        hulls = hulls_of(before) + (() if is_steady else hulls_of(self.desk))
        view = await self.searcher.search(frame, calibration, hulls, anew=tracker.is_undecided)
        if tracker is not self.tracker:
            return None
        last = self.latest
        if last and view is last.view and self.desk == last.desk and not tracker.is_undecided:
            return replace(last, frame=frame, changes=(), is_first=False)
        if grips != self._hand.grips:  # the picture is older than what the hand has done since
            return Glimpse(frame, calibration, view, (None,) * len(view.detections), self.desk, (), False)
        is_first = not tracker.pictures
        ids, changes = self._take_in(view, calibration, before)
        return Glimpse(frame, calibration, view, ids, self.desk, changes, is_first)

    def _take_in(
        self, view: View, calibration: Calibration, before: Desk
    ) -> tuple[tuple[str | None, ...], tuple[Change, ...]]:
        has_arm_moved = not self._found_from or math.dist(before.joints, self._found_from) > _STILL
        if has_arm_moved:
            self._found, self._found_from = set(), before.joints
        sight = Sight(
            tuple(map(_sighting_of, view.detections)),
            self.eye,
            Vantage(before, calibration, view.intrusions, self._found).exposure_of,
            is_steady=math.dist(before.joints, self.desk.joints) < _STILL,
            has_arm_moved=has_arm_moved,
        )
        ids, changes = self.tracker.see(sight)
        self._found.update(ids.values())
        self.follow_arm()
        return tuple(ids.get(index) for index in range(len(view.detections))), changes

    async def _picture(self) -> Frame:
        picture = asyncio.ensure_future(self.source.picture())
        patience = asyncio.ensure_future(self._clock.sleep(PATIENCE))
        try:
            await asyncio.wait([picture, patience], return_when=asyncio.FIRST_COMPLETED)
            if not picture.done():
                raise CameraError(Phrase("eyes.no_answer", seconds=PATIENCE))
            return picture.result()
        finally:
            picture.cancel()
            patience.cancel()


def fitted(calibration: Calibration, frame: Frame) -> Calibration:
    """A calibration holds for any size of the same picture, but not for another crop of it."""
    (height, width, _), lens = frame.shape, calibration.lens
    if (width, height) == (lens.width, lens.height):
        return calibration
    if abs(width / height - lens.width / lens.height) > _SAME_SHAPE:
        sizes = {"size": f"{width}×{height}", "calibrated": f"{lens.width}×{lens.height}"}
        raise CameraError(Phrase("eyes.other_shape", **sizes))
    return Calibration(lens.resized(width, height), calibration.rotation, calibration.translation)


def hulls_of(desk: Desk) -> tuple[Hull, ...]:
    """The arm and its load: the detector would take a thing in the air for one further back on the desk."""
    if desk.held is None:
        return arm_hulls(desk.joints)
    load = desk[desk.held]
    corners = (_CORNERS * (np.array(load.size) / 2 + _AROUND_LOAD)) @ load.rotation.T + load.position
    return (*arm_hulls(desk.joints), tuple(map(as_vector, corners)))


def _sighting_of(found: Detection) -> Sighting:
    kind, size = Kind(found.kind), found.size
    if kind is Kind.BLOCK and max(size) < _CUBIC * min(size):
        kind, size = Kind.CUBE, as_vector([sum(size) / 3] * 3)
    thing = Thing("", kind, found.color, size, found.position, turned(found.yaw))
    return Sighting(thing, is_clear=not found.is_partly_hidden)
