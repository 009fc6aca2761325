"""A leader arm on its own port. It is only ever read, so its motors stay as they are found."""

from __future__ import annotations

from robot.arm.feetech.errors import BusError
from robot.arm.feetech.ports import open_bus
from robot.arm.feetech.table import POSITION, TORQUE_ENABLE
from robot.arm.hardware.calibration import Connection, read_calibration
from robot.manual.bounds import RefusedError
from robot.phrase import Phrase
from robot.world.desk import Joints

_TIMEOUT = 0.03  # s for a reply; the follower stands still while one is waited for


class Leader:
    """Every call waits for the port: make them off the event loop. They raise BusError."""

    def __init__(self, connection: Connection) -> None:
        """Raises RefusedError if the servos store another calibration, which would put every angle out."""
        self.port = connection.port
        self.has_torque = False
        self.silent: tuple[int, ...] = ()  # the joints, by index, that did not answer the last reading
        self._calibration = connection.calibration
        self._bus = open_bus(connection.port, timeout=_TIMEOUT)
        try:
            if not read_calibration(self._bus).matches(connection.calibration):
                raise RefusedError(Phrase("by_hand.leader.other_calibration", port=self.port))
        except (BusError, RefusedError):
            self.close()
            raise

    @property
    def error_rate(self) -> float:
        return self._bus.error_rate

    def read(self) -> Joints | None:
        """None if any servo did not answer, even when asked again."""
        ids = [joint.id for joint in self._calibration.joints]
        answers = self._bus.sync_read(ids, (TORQUE_ENABLE, POSITION))
        self.silent = tuple(index for index, servo_id in enumerate(ids) if servo_id not in answers)
        if self.silent:
            return None
        self.has_torque = any(answer[TORQUE_ENABLE] for answer in answers.values())
        return self._calibration.angles([answers[servo_id][POSITION] for servo_id in ids])

    def close(self) -> None:
        self._bus.close()
