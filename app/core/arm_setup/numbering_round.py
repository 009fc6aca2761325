"""Gives six servos their ids, one at a time, from the gripper down to the base."""

from __future__ import annotations

from app.core.arm_setup.line import Line
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.calibration import SERVO_IDS
from robot.arm.hardware.findings import joint_phrase
from robot.arm.hardware.numbering import NumberingError, assign_id
from robot.phrase import Phrase

ORDER = SERVO_IDS[::-1]


class NumberingRound:
    def __init__(self, line: Line, port: str) -> None:
        self.numbered: list[int] = []
        self._line, self._port = line, port
        self._waiting = list(ORDER)
        self._just_given: int | None = None

    @property
    def current(self) -> int | None:
        """The id to give next. None when the cables are to be put back."""
        return self._waiting[0] if self._waiting else None

    def skip(self) -> None:
        del self._waiting[:1]

    async def assign(self) -> None:
        """Raises BusError."""
        servo_id = self._waiting[0]
        earlier = self._just_given
        if earlier is not None and await self._line.call(self._answers, earlier):
            self._just_given = None  # asked once only, since a servo out of another arm may have that id
            raise NumberingError(Phrase("arm_setup.same_servo", joint=joint_phrase(earlier)))
        await self._line.call(assign_id, self._port, servo_id)
        self.numbered.append(servo_id)
        self._just_given = servo_id
        self.skip()

    def _answers(self, servo_id: int) -> bool:
        with open_bus(self._port) as bus:
            return bus.ping(servo_id) is not None
