"""Calibrating by touch: the arm shows its fingertip at one point after another, and the user clicks it."""

from __future__ import annotations

from app.core.calibration.surveyor import Survey
from app.core.companion import Companion
from app.core.wording import Wording
from robot.language.request import Gesture, Motion, Request
from robot.phrase import Phrase, PhraseError
from robot.tasks.outcome import Status
from vision.calibration.results import Solution
from vision.calibration.touches import STATIONS, Touch
from vision.desk.camera import as_vector
from vision.frames import Frame

CONVERSATION = "calibration"  # its tasks are traced, but stay out of the chat


class HeldUpError(PhraseError):
    """The arm did not get there, and trying the next point would not help."""


class TouchRound:
    def __init__(self, companion: Companion) -> None:
        self.number = 1  # of the point at hand
        self.touches: list[Touch] = []
        self.blocked: list[int] = []  # the points that the arm could not get to
        self._companion = companion
        self._joints = companion.desk.joints
        self._size = (0, 0)

    async def reach(self) -> Frame | None:
        """A picture of the next point that can be reached, or None after the last.

        Raises HeldUpError and CameraError. It may then be called again.
        """
        companion = self._companion
        if companion.desk.held is not None:
            raise HeldUpError(Phrase("calibration.hand_full"))
        while self.number <= len(STATIONS):
            gesture = Gesture(Motion.SHOW_TIP, point=STATIONS[self.number - 1])
            if await self._make(gesture, Phrase("calibration.task.point", number=self.number)):
                self._joints, frame = companion.desk.joints, await companion.cameras.picture()
                self._size = (frame.shape[1], frame.shape[0])
                return frame
            self.blocked.append(self.number)
            self.number += 1
        await self._make(Gesture(Motion.HOME), Phrase("calibration.task.home"))
        return None

    def answer(self, pixel: tuple[float, float] | None) -> None:
        """None skips the point."""
        if pixel is not None:
            arm = self._companion.eyes.arm.kinematics
            hand = arm.hand_frame(self._joints)
            seam = hand.axes[:, 1] * arm.fingertip_width / 2
            self.touches.append(Touch(self.number, as_vector(hand.origin), as_vector(seam), pixel))
        self.number += 1

    async def solve(self) -> Solution:
        """Raises DegenerateError and CameraError."""
        return await self._companion.calibration.surveyor.call(Survey.solve_touches, self.touches, self._size)

    async def _make(self, gesture: Gesture, title: Phrase) -> bool:
        """False if there is no clear way there."""
        companion = self._companion
        with companion.eyes.set_aside():  # the camera's poses are what is in doubt
            text = Wording(companion.language).say(title)
            trace = await companion.carry_out(Request((gesture,)), text, CONVERSATION)
        if trace.status not in (Status.DONE, Status.IMPOSSIBLE):
            raise HeldUpError(Phrase("calibration.held_up", reply=trace.reply))
        return trace.status is Status.DONE
