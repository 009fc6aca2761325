"""The real arm behind the control loop."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

from robot.arm.backend import Reading
from robot.arm.feetech import table
from robot.arm.feetech.bus import Answer, ServoBus
from robot.arm.feetech.errors import BusError, SilentError
from robot.arm.hardware.calibration import CLOSED, GRIPPER, RADIANS_PER_TICK, SERVO_IDS, Connection
from robot.arm.hardware.feedback import Feedback
from robot.arm.hardware.sag import Trim
from robot.arm.kinematics import Kinematics, joint_phrase, with_gripper
from robot.phrase import Phrase
from robot.safety.guard import Cause, Halt
from robot.world.desk import Joints

GRIP_TORQUE = 400  # tenths of a per cent, at most
_BELOW_OVERLOAD = 0.8  # the gripper's share of the load at which its protection would trip
_TOP_SPEED = 2.5  # rad/s; the servo's own limit, should a goal ever be far away
_RAMP_TICKS = 15  # over which that limit rises once the torque is on
_FULL_ACCELERATION = 254  # the motions bring their own ramps
_BEYOND_TRAVEL = 0.15  # rad; a servo pulls a joint back into its range as soon as it has torque
_SETTINGS = (table.MAX_TORQUE, table.MODE, table.OVERLOAD_THRESHOLD, table.TORQUE_ENABLE, table.TORQUE_LIMIT)
_NEAR_WRAP = 35  # ticks, about 3°; a servo that sags across its encoder's wrap comes back the long way round
_SHUT = 0.06  # rad, 5 mm at the tips; a hand that calibrates presses the jaws further shut than the motor can


class Servos:
    """Implements `Backend`. It writes nothing unless it drives, and only the user's word makes it drive.

    Whatever goes wrong, it stops writing, and the servos hold their last goals by themselves.
    """

    def __init__(self, connection: Connection, arm: Kinematics) -> None:
        self.feedback = Feedback(connection, arm)
        self.targets = arm.home
        self._calibration, self._names = connection.calibration, arm.joint_names
        self._trim: Trim | None = None  # there is one exactly while it drives
        self._cut_short = Halt(Cause.FOUND_HOLDING)  # why it does not
        self._ramp_ticks = 0

    @property
    def joints(self) -> Joints:
        return self.read().joints

    @property
    def is_at_rest(self) -> bool:
        return self._trim is None or self._trim.is_settled

    @property
    def hindrance(self) -> Halt | None:
        """Why the arm cannot be moved now."""
        if self._trim is not None:
            return None
        is_limp = bool(self.feedback.limp) and self._cut_short.cause is Cause.FOUND_HOLDING
        return self.feedback.fault or (Halt(Cause.LIMP) if is_limp else self._cut_short)

    def poll(self) -> None:
        """Ask the servos. It comes before each tick, so that a fault is known before a motion goes on."""
        feedback = self.feedback
        feedback.poll()
        if self._trim is not None and (feedback.fault or feedback.limp):
            self._stand_by(feedback.fault or Halt(Cause.TORQUE_LOST, ", ".join(feedback.limp)))
        if self._trim is None and feedback.fault is None:
            is_gripping = self._names[GRIPPER] not in feedback.limp
            joints = feedback.reading.joints
            self.targets = with_gripper(joints, feedback.goals[-1]) if is_gripping else joints

    def read(self) -> Reading:
        """Jaws that meet just short of their calibrated end have arrived, and hold nothing."""
        reading, wanted = self.feedback.reading, self.targets[-1]
        if wanted < reading.joints[-1] < CLOSED + _SHUT:
            return replace(reading, joints=with_gripper(reading.joints, wanted))
        return reading

    def write(self, targets: Joints) -> None:
        if self._trim is None or (bus := self.feedback.bus) is None:
            return
        self.targets = targets
        wanted = self._calibration.ticks(self._trim.goals_for(targets, self.feedback.reading))
        # A goal can switch torque on, so none goes to a servo that may have restarted unseen.
        goals = {
            servo_id: goal
            for servo_id, goal in zip(SERVO_IDS, wanted, strict=True)
            if self.feedback.is_fresh(servo_id)
            and goal != self.feedback.answers[servo_id][table.GOAL_POSITION]
        }
        try:
            if self._ramp_ticks < _RAMP_TICKS:
                self._ramp_ticks += 1
                bus.sync_write(table.GOAL_SPEED, dict.fromkeys(SERVO_IDS, _speed_limit(self._ramp_ticks)))
            if goals:
                bus.sync_write(table.GOAL_POSITION, goals)
        except BusError as error:
            self.feedback.drop(error.reason)
            self._stand_by(Halt(Cause.LINK_LOST))

    def take_over(self) -> None:
        """Drive an arm that holds itself up. It never switches a motor on."""
        self._cut_short = Halt(Cause.FOUND_HOLDING)
        self.poll()
        if self._trim is None and not self.feedback.limp:
            self._drive()

    def switch_on(self) -> Phrase | None:
        """Hold where it is. Returns why not."""
        self.poll()
        return self._drive() if self._trim is None else None

    def _drive(self) -> Phrase | None:
        if (bus := self.feedback.bus) is None or self.feedback.fault is not None:
            return Phrase("real.unsound", why=(self.feedback.fault or Halt(Cause.LINK_LOST)).reason)
        try:
            # In one go: the app gives control up for lost if a slow link makes this take seconds.
            settings = bus.sync_read(SERVO_IDS, _SETTINGS)
            if silent := [each for each in SERVO_IDS if each not in settings]:
                return SilentError(silent[0]).reason
            if objection := self._objection(settings):
                return objection
            for servo_id in SERVO_IDS:
                _switch_on(bus, servo_id, settings[servo_id])
        except BusError as error:
            return error.reason
        self._read_back()
        if self.feedback.fault is not None or self.feedback.limp:
            return Phrase("real.not_switched_on")
        self._trim, self._ramp_ticks = Trim(self.targets, self.feedback.goals), 1
        return None

    def switch_off(self) -> Phrase | None:
        """Every servo that can be reached lets go. Returns a warning unless all were seen to."""
        self._stand_by(Halt(Cause.FOUND_HOLDING))
        if (bus := self.feedback.bus) is not None:
            for servo_id in SERVO_IDS:
                with suppress(BusError):  # what is read back tells
                    bus.write(servo_id, table.TORQUE_ENABLE, 0)
        self._read_back()
        servos = self.feedback.status().servos
        doubtful = tuple(joint_phrase(each.joint) for each in servos if each.has_torque or not each.answers)
        return Phrase("real.not_released", joints=doubtful) if doubtful else None

    def _read_back(self) -> None:
        """Twice, since a change for the worse is believed only the second time."""
        self.poll()
        self.poll()

    def _stand_by(self, why: Halt) -> None:
        self._trim, self._cut_short = None, why

    def _objection(self, settings: dict[int, Answer]) -> Phrase | None:
        calibration = self._calibration
        for joint, name, angle, (low, high) in zip(
            calibration.joints, self._names, self.joints, calibration.limits, strict=True
        ):
            position = self.feedback.answers[joint.id][table.POSITION]
            if settings[joint.id][table.MODE] != table.POSITION_MODE:
                return Phrase("real.wrong_mode", joint=joint_phrase(name))
            if not 0 <= position < table.TICKS_PER_TURN:
                return Phrase("real.multi_turn", joint=joint_phrase(name))
            if abs(position - joint.midpoint) > table.TICKS_PER_TURN / 2 - _NEAR_WRAP:
                return Phrase("real.at_wrap", joint=joint_phrase(name))
            if (beyond := max(low - angle, angle - high)) > _BEYOND_TRAVEL:
                return Phrase(
                    "real.beyond_travel", joint=joint_phrase(name), degrees=round(math.degrees(beyond))
                )
        return None


def _switch_on(bus: ServoBus, servo_id: int, settings: Answer) -> None:
    """All of this is forgotten at power-off, so the owner's own set-up stays as it is."""
    bus.write(servo_id, table.GOAL_SPEED, _speed_limit(1))
    bus.write(servo_id, table.ACCELERATION, _FULL_ACCELERATION)
    if not (settings[table.TORQUE_ENABLE] and settings[table.TORQUE_LIMIT]):
        # The goal that it remembers may be anywhere, and it would go there at full speed.
        bus.write(servo_id, table.GOAL_POSITION, bus.read(servo_id, table.POSITION))
    limit = settings[table.MAX_TORQUE]
    if servo_id == SERVO_IDS[GRIPPER]:
        overload = 10 * settings[table.OVERLOAD_THRESHOLD]  # LeRobot lowers it to a quarter
        limit = min(limit, GRIP_TORQUE, round(_BELOW_OVERLOAD * overload))
    bus.write(servo_id, table.TORQUE_LIMIT, limit)
    bus.write(servo_id, table.TORQUE_ENABLE, 1)


def _speed_limit(ramp_ticks: int) -> int:
    """In ticks a second."""
    return round(_TOP_SPEED / RADIANS_PER_TICK * ramp_ticks / _RAMP_TICKS)
