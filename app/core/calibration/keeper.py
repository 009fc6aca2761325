"""The calibration of the camera in use, and whether it still holds. It is `companion.calibration`."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum, auto

from app.cameras.identity import SIMULATED
from app.cameras.source import CameraError
from app.core.bulletin import Bulletin
from app.core.calibration.surveyor import Survey, Surveyor
from app.core.clock import Clock
from app.core.events import Notice
from app.core.wording import Wording
from app.perception.eyes import Eyes
from app.perception.observer import fitted
from app.storage.calibrations import Calibrated, CalibrationStore, Method
from robot.arm.link import ArmLink
from robot.arm.simulation.hulls import arm_hulls
from robot.phrase import Phrase
from vision.calibration.results import Accuracy, Signature, Steadiness, Verdict
from vision.desk.camera import STANDARD, Array, Calibration
from vision.frames import Frame

_NUDGE = 0.006  # m
_NUDGE_TURNS = 0.9  # rad from one nudge's direction to the next's, so that many do not add up


class Standing(StrEnum):
    MISSING = auto()  # never calibrated
    SOUND = auto()
    UNSURE = auto()  # calibrated, but the picture cannot show whether the camera has moved
    STRANGE = auto()  # the background is gone: the camera is covered, or has moved far
    MOVED = auto()  # it stays so until the user has dealt with it

    @property
    def is_trusted(self) -> bool:
        """Whether the arm may act on the poses that the camera gives."""
        return self in (Standing.SOUND, Standing.UNSURE)


_STANDINGS = {
    Verdict.STILL: Standing.SOUND,
    Verdict.UNSURE: Standing.UNSURE,
    Verdict.STRANGE: Standing.STRANGE,
    Verdict.MOVED: Standing.MOVED,
}


class Keeper:
    def __init__(
        self,
        body: ArmLink,
        eyes: Eyes,
        store: CalibrationStore,
        bulletin: Bulletin,
        clock: Clock,
        *,
        is_private: bool,
    ) -> None:
        """A private desk has a simulated camera of its own, which nobody has nudged."""
        self.identity = SIMULATED
        self.record: Calibrated | None = None
        self.standing = Standing.SOUND
        self.surveyor = Surveyor(in_process=is_private)
        self._body, self._eyes, self._store, self._bulletin, self._clock = body, eyes, store, bulletin, clock
        self._listeners: list[Callable[[], None]] = []
        self._checked: Frame | None = None
        self._millimetres, self._nudges = 0.0, 0
        eyes.vet_with(self.vet)
        if not is_private:
            self.use(SIMULATED)

    @property
    def is_simulated(self) -> bool:
        return self.identity == SIMULATED

    @property
    def summary(self) -> Phrase:
        """The standing in a sentence or two, with the error and the date."""
        record = self.record
        if not self.standing.is_trusted:
            return Phrase("calibration.alarm", trouble=self._trouble)
        if record is None or record.method is Method.EXACT:
            made = Phrase("calibration.made.exact")
        else:
            error, day = max(record.accuracy.millimetres, 0.1), record.at.date().isoformat()
            made = Phrase(f"calibration.made.{record.method}", millimetres=error, day=day)
        return Phrase("calibration.unsure", made=made) if self.standing is Standing.UNSURE else made

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """It is called when `standing` or `summary` changes. Returns a function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def use(self, identity: str) -> None:
        """Call it after `Eyes.use`. It gives the eyes that camera's stored calibration."""
        self.identity, record = identity, None
        with self._bulletin.reporting_storage_errors():
            record = self._store.get(identity)
        self._adopt(record)

    async def vet(self, frame: Frame) -> None:
        """Raises CameraError if poses must not be taken from this picture."""
        record = self.record
        if record is not None and self.standing is not Standing.MOVED and frame is not self._checked:
            found = await self._check(frame, record)
            if self.standing.is_trusted and not _STANDINGS[found.verdict].is_trusted:
                found = await self._check(await self._eyes.source.picture(), record)  # it may have shaken
            if record is self.record:
                self._checked = frame
                self._conclude(found)
        # Unless the arm goes by it, an uncalibrated camera may still say what comes and goes.
        if not self.standing.is_trusted and (self.record is not None or self._eyes.by_camera):
            raise CameraError(self._objection)

    async def sign(self, frame: Frame, calibration: Calibration, covers: Sequence[Array] = ()) -> Signature:
        """Of the background: not the arm, but for its base, nor the outlines in `covers`."""
        joints, calibration = self._body.desk.joints, fitted(calibration, frame)
        now, turned = await asyncio.to_thread(
            lambda: (arm_hulls(joints), arm_hulls(tuple(angle + 1 for angle in joints)))
        )
        arm = [calibration.project(hull) for hull in now if hull not in turned]
        return await self.surveyor.call(Survey.sign, frame, [*arm, *map(calibration.project, covers)])

    async def keep(self, record: Calibrated) -> None:
        """Raises StorageError, and nothing has then changed."""
        if self.is_simulated and record.mount is None:
            record = replace(record, mount=self._eyes.simulated.mount)
        self._store.keep(self.identity, record)
        self._adopt(record)
        await self._look_again()

    async def vouch(self) -> None:
        """The user says that the camera is fine. Raises CameraError and StorageError."""
        if (record := self.record) is not None:
            signature = await self.sign(await self._eyes.source.picture(), record.calibration)
            if record is self.record:
                await self.keep(replace(record, signature=signature))

    async def forget(self) -> None:
        """The simulated camera also goes back to its place. Raises StorageError."""
        self._store.forget(self.identity)
        self._adopt(None)
        await self._look_again()

    async def nudge(self) -> None:
        """Bump the simulated camera. Only its pictures will tell. Raises CameraError and StorageError."""
        camera = self._eyes.simulated
        mount, record = camera.mount, self.record
        if record is None:
            signature = await self.sign(await camera.picture(), mount)
            record = Calibrated(mount, Method.EXACT, Accuracy(0.0, 0.0, 0.0), self._clock.now(), signature)
        if self.is_simulated:
            self._nudges += 1
            record = replace(record, mount=_bumped(mount, self._nudges * _NUDGE_TURNS))
            self._store.keep(SIMULATED, record)
            self.record, camera.mount = record, record.mount or mount

    @property
    def _trouble(self) -> Phrase:
        return Phrase(f"calibration.trouble.{self.standing}", millimetres=round(self._millimetres))

    @property
    def _objection(self) -> Phrase:
        return Phrase(f"calibration.objection.{self.standing}", trouble=self._trouble)

    async def _check(self, frame: Frame, record: Calibrated) -> Steadiness:
        calibration = fitted(record.calibration, frame)
        return await self.surveyor.call(Survey.check, frame, record.signature, calibration)

    def _conclude(self, found: Steadiness) -> None:
        before, standing = self.standing, _STANDINGS[found.verdict]
        if before in (standing, Standing.MOVED) or (before, standing) == (Standing.STRANGE, Standing.UNSURE):
            return  # only seeing the background again lifts a suspicion
        self.standing, self._millimetres = standing, found.millimetres
        is_news = before.is_trusted and not standing.is_trusted
        if is_news and not self._eyes.by_camera:  # otherwise the arm's halt says it
            notice = Wording(self._bulletin.language).text("calibration.alarm", trouble=self._objection)
            self._bulletin.publish(Notice(notice))
        self._tell()

    def _adopt(self, record: Calibrated | None) -> None:
        self.record, self._checked = record, None
        if self.is_simulated:
            self._eyes.simulated.mount = (record and record.mount) or STANDARD
        self._eyes.calibration = record.calibration if record else STANDARD
        self.standing = Standing.SOUND if record or self.is_simulated else Standing.MISSING
        self._tell()

    async def _look_again(self) -> None:
        """Lifts the halt that a refused picture left."""
        if self._eyes.problem is not None:
            with suppress(CameraError):
                await self._eyes.glimpse()

    def _tell(self) -> None:
        for listener in tuple(self._listeners):
            listener()


def _bumped(mount: Calibration, direction: float) -> Calibration:
    x, y, z = mount.translation
    return replace(mount, translation=(x + _NUDGE * math.cos(direction), y + _NUDGE * math.sin(direction), z))
