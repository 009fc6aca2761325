"""Which cameras are in use, and the one way to their pictures. It is `companion.cameras`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from app.cameras.devices import Devices, find
from app.cameras.identity import SIMULATED, VIDEO, WEBCAM, title_of
from app.cameras.remote import IDLE_SECONDS
from app.cameras.source import CameraError, FrameSource
from app.cameras.video import VideoSource
from app.cameras.webcam import WebcamSource
from app.cameras.wrist import SimulatedWrist
from app.core.bulletin import Bulletin
from app.core.calibration.keeper import Keeper
from app.core.clock import Clock
from app.core.events import Event, Notice, TraceRecorded
from app.core.wording import Wording
from app.perception.eyes import Eyes
from app.storage.settings import CameraSettings
from robot.arm.link import ArmLink
from robot.phrase import Phrase
from vision.frames import Frame
from vision.worker import Worker, WorkerError


class Cameras:
    """No camera is opened before a picture is asked of it, and an idle one closes by itself."""

    def __init__(self, body: ArmLink, eyes: Eyes, keeper: Keeper, bulletin: Bulletin, clock: Clock) -> None:
        self.identity = SIMULATED  # of the desk camera; its calibration is stored under this
        self.wrist_identity = ""  # empty for none
        self.on_change: Callable[[], None] = lambda: None
        self._body, self._eyes, self._keeper, self._bulletin, self._clock = (
            body,
            eyes,
            keeper,
            bulletin,
            clock,
        )
        self._wanted = CameraSettings()
        self._was_overruled = False
        self._wrist: FrameSource | None = None
        self._lister = Worker(Devices, name="The search for cameras", idle_seconds=IDLE_SECONDS)
        bulletin.subscribe(self._on_event)

    @property
    def is_simulated(self) -> bool:
        return self.identity == SIMULATED

    @property
    def shows_the_arm(self) -> bool:
        """Whether the desk camera's pictures are of the desk that the arm works on."""
        return self._shows_the_arm(self.identity)

    @property
    def objection(self) -> Phrase | None:
        """Why the arm should not be told to go by the desk camera."""
        if not self.shows_the_arm:
            return self._other_desk(self.identity)
        return None if self._keeper.standing.is_trusted else Phrase("camera.objection.calibration")

    def configure(self, settings: CameraSettings) -> None:
        """Tasks that go by the camera keep theirs until they end."""
        self._wanted = settings
        self._eyes.by_camera = settings.perception == "camera" and not self._is_overruled
        if self._is_overruled and not self._was_overruled:
            notice = Wording(self._bulletin.language).say(self._other_desk(settings.desk))
            self._bulletin.publish(Notice(notice))
        self._was_overruled = self._is_overruled
        if settings.wrist != self.wrist_identity:
            self.release_wrist()
            self.wrist_identity = settings.wrist
            self._wrist = self._wrist_source(settings.wrist)
        self._change_desk_camera()
        self.on_change()

    def follow_arm(self) -> None:
        """The arm is another one, so the camera may no longer show its desk, or may now."""
        self.configure(self._wanted)

    async def picture(self) -> Frame:
        """From the desk camera, calibrated or not. Raises CameraError."""
        if self._wanted.desk != self.identity:
            raise CameraError(Phrase("camera.waiting", camera=title_of(self._wanted.desk)))
        if self.is_simulated:
            with suppress(CameraError):  # another of its users may close it in the middle of a picture
                return await self._eyes.source.picture()
        return await self._eyes.source.picture()

    async def wrist_picture(self) -> Frame:
        """Raises CameraError."""
        if self._wrist is None:
            raise CameraError(Phrase("camera.no_wrist"))
        return await self._wrist.picture()

    def release_wrist(self) -> None:
        if self._wrist is not None:
            self._wrist.close()

    async def webcams(self) -> list[str]:
        """Those plugged in. One in use keeps its identity at another port. Raises CameraError."""
        try:
            devices = await self._lister.call(Devices.plugged_in)
        except (WorkerError, ImportError, OSError) as error:
            raise CameraError(Phrase("camera.not_listed", cause=str(error).rstrip("."))) from error
        in_use = [each for each in (self.wrist_identity, self.identity) if each.startswith(WEBCAM)]
        known_as = {find(identity, devices, in_use): identity for identity in in_use}
        return [known_as.get(device, device.identity) for device in devices]

    def close(self) -> None:
        self.release_wrist()
        self._lister.close()

    @property
    def _is_overruled(self) -> bool:
        """A picture of another desk must never be what a task is planned or verified by."""
        return self._wanted.perception == "camera" and not self._shows_the_arm(self._wanted.desk)

    def _shows_the_arm(self, identity: str) -> bool:
        return identity == SIMULATED if self._body.is_simulated else identity.startswith(WEBCAM)

    def _other_desk(self, identity: str) -> Phrase:
        return Phrase("camera.objection.other_desk", camera=title_of(identity))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TraceRecorded) and self._wanted.desk != self.identity:
            self._change_desk_camera()
            self.on_change()

    def _change_desk_camera(self) -> None:
        identity, eyes = self._wanted.desk, self._eyes
        if identity != self.identity and not (eyes.by_camera and eyes.is_arm_busy()):
            self.identity = identity
            eyes.use(None if identity == SIMULATED else self._real_source(identity))
            self._keeper.use(identity)

    def _wrist_source(self, identity: str) -> FrameSource | None:
        if identity == SIMULATED:
            return SimulatedWrist(lambda: self._body.desk, self._body.kinematics)
        return self._real_source(identity) if identity else None

    def _real_source(self, identity: str) -> FrameSource:
        if identity.startswith(VIDEO):
            return VideoSource(identity, self._clock)
        return WebcamSource(identity, Devices(), lambda: {self.identity, self.wrist_identity} - {identity})
