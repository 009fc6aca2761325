"""Calibrating an arm by hand, as stages that a wizard or a terminal steps through.

Everything is measured in the encoders' own ticks, modulo one turn, so the servos' present offsets and
multi-turn feedback do not matter and need no resetting. Only the last step writes to their memory: until
then a crash, a pulled cable or a cancellation leaves the old calibration as it was.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from robot.arm.feetech import table
from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.errors import BusError
from robot.arm.hardware.calibration import (
    CLOSED,
    GRIPPER,
    RADIANS_PER_TICK,
    SERVO_IDS,
    WRIST_ROLL,
    ArmCalibration,
    CalibrationError,
    JointCalibration,
    refresh_goals,
    shortest,
    write_calibration,
)
from robot.arm.hardware.findings import joint_phrase
from robot.arm.hardware.plausibility import TRAVELS, Doubts, degrees, out_of_reach
from robot.arm.so101 import ROLL_AT_ZERO, So101
from robot.phrase import Phrase
from robot.world.desk import Joints

_SWEPT = range(WRIST_ROLL)  # the roll may have no stops, and the gripper has stages of its own
_FULL_SWEEP = (195, 198, 190, 188)  # degrees; just under the least that the model or an owner's arm travels
_AGREEMENT = 24  # ticks between two reads of one sample; a hand moves a joint less in that time
_POSE_ERROR = 12  # degrees by which a pose held by eye may miss the middle of the travel
_REGISTERS = (table.HOMING_OFFSET, table.TORQUE_ENABLE, table.POSITION)


class Stage(StrEnum):
    SUPPORT = auto()  # advancing from here says that the arm is supported, and releases torque
    REFERENCE = auto()
    SWEEP = auto()
    CLOSED = auto()
    OPEN = auto()
    CONFIRM = auto()  # advancing from here writes to the servos
    DONE = auto()

    @property
    def instruction(self) -> Phrase:
        return Phrase(f"arm_calibration.stage.{self}")


# An L, with the hand square and the moving jaw on top.
REFERENCE_POSE: Joints = (0.0, 0.0, 0.0, 0.0, ROLL_AT_ZERO, CLOSED)
_FOLDED: Joints = (0.0, -1.72, 1.55, 1.2, ROLL_AT_ZERO, CLOSED)

# What to picture. A stage with several is a tour, in an order that keeps the hand off the desk.
POSTURES: dict[Stage, tuple[Joints, ...]] = {
    Stage.SUPPORT: (_FOLDED,),
    Stage.REFERENCE: (REFERENCE_POSE,),
    Stage.SWEEP: tuple(
        (*bends, *REFERENCE_POSE[WRIST_ROLL:])
        for bends in (
            (-1.91, 0.0, 0.0, 0.0),
            (1.91, 0.0, 0.0, 0.0),
            (0.0, -1.74, 0.0, 0.0),
            (0.0, 0.0, -1.68, 0.0),
            (0.0, 1.74, -1.68, 0.0),
            (0.0, 0.0, -1.68, -1.65),
            (0.0, 0.0, 0.0, 1.65),
            (0.0, -1.2, 1.68, -0.4),
        )
    ),
    Stage.CLOSED: (REFERENCE_POSE,),
    Stage.OPEN: ((*REFERENCE_POSE[:GRIPPER], So101.limits[GRIPPER][1]),),
    Stage.CONFIRM: (_FOLDED,),
    Stage.DONE: (_FOLDED,),
}


@dataclass(frozen=True)
class Sweep:
    joint: str
    span: int  # degrees covered so far
    progress: float  # 0 to 1

    @property
    def is_complete(self) -> bool:
        return self.progress >= 1


@dataclass(frozen=True)
class Sample:
    stage: Stage
    angles: Joints | None = None  # for a live model; unknown until the reference pose has been taken
    sweeps: tuple[Sweep, ...] = ()  # from SWEEP on
    silent: tuple[str, ...] = ()  # joints that did not answer this time, and are shown where they last were
    holding: tuple[str, ...] = ()  # joints whose torque is on
    doubts: Doubts = field(default_factory=dict)  # in CONFIRM: what to look at closely. They forbid nothing


class _Troubles(NamedTuple):
    silent: list[str]
    unclear: list[str]
    holding: list[str]


class Calibrating:
    """Call `sample` some twenty times a second. One thread at a time: every method may wait for the bus.

    With a `given` calibration nothing is measured: SUPPORT leads straight to CONFIRM.
    """

    def __init__(self, bus: ServoBus, given: ArmCalibration | None = None) -> None:
        self._bus, self._given = bus, given
        self.stages = (Stage.SUPPORT, Stage.CONFIRM, Stage.DONE) if given else tuple(Stage)
        self.stage = Stage.SUPPORT
        self.calibration: ArmCalibration | None = None  # in CONFIRM and DONE
        self._has_released = False
        self._ticks = [0] * len(SERVO_IDS)  # the encoders' own, as last read
        self._reference = self._ticks.copy()
        self._lows = self._ticks.copy()  # from the reference pose, like the next two
        self._highs = self._ticks.copy()
        self._closed = 0

    def sample(self) -> Sample:
        """Raises LinkError. It never changes the stage."""
        silent, _, holding = map(tuple, self._read())
        if self.stage in (Stage.SUPPORT, Stage.REFERENCE):
            return Sample(self.stage, silent=silent, holding=holding)
        angles = self._angles()
        if self._given:
            return Sample(self.stage, angles, (), silent, holding, out_of_reach(self._given, angles))
        return Sample(self.stage, angles, self._sweeps(), silent, holding, self._doubts())

    def advance(self) -> Phrase | None:
        """The user has done what the stage asks. Returns why it cannot go on; it may then be tried again.

        If torque has come on meanwhile, as it may after a power cut, the stage is SUPPORT again.
        """
        if self.stage is Stage.DONE:
            return None
        try:
            self._finish_stage()
        except (BusError, CalibrationError) as error:
            return error.reason
        self._enter(self.stages[self.stages.index(self.stage) + 1])
        return None

    def back(self) -> None:
        """To the stage before. The sweep is kept until the reference pose is taken again."""
        if self.stage not in (Stage.SUPPORT, Stage.DONE):
            self._enter(self.stages[self.stages.index(self.stage) - 1])

    def cancel(self) -> None:
        """Leaves the old calibration, and the arm limp if it was released. Never raises."""
        if self._has_released and self.stage is not Stage.DONE:
            with suppress(BusError):  # an arm that is out of reach cannot be tidied
                refresh_goals(self._bus)
            self._enter(Stage.SUPPORT)

    def _enter(self, stage: Stage) -> None:
        self.stage = stage
        self.calibration = (self._given or self.calibration) if stage in (Stage.CONFIRM, Stage.DONE) else None

    def _finish_stage(self) -> None:
        self._read_still()
        match self.stage:
            case Stage.SUPPORT:
                self._release()
            case Stage.REFERENCE:
                self._reference = self._ticks.copy()
                self._lows, self._highs = [0] * len(SERVO_IDS), [0] * len(SERVO_IDS)
            case Stage.SWEEP:
                self._check_sweep()
            case Stage.CLOSED:
                self._closed = self._turned(GRIPPER)
            case Stage.OPEN:
                self.calibration = ArmCalibration((*self._arm_joints(), self._gripper()))
            case Stage.CONFIRM if self.calibration:
                write_calibration(self._bus, self.calibration)

    def _release(self) -> None:
        self._has_released = True
        for servo_id in SERVO_IDS:
            self._bus.write(servo_id, table.TORQUE_ENABLE, 0)
        if any(self._bus.read(servo_id, table.TORQUE_ENABLE) for servo_id in SERVO_IDS):
            raise _refusal("still_holding")

    def _read(self) -> _Troubles:
        """Takes in the position of each joint that gives a clear one."""
        # Twice, since one garbled reply in 256 passes the checksum, and would count as the end of a range.
        reads = [self._bus.sync_read(SERVO_IDS, _REGISTERS) for _ in range(2)]
        troubles = _Troubles([], [], [])
        for index, name in enumerate(So101.joint_names):
            answers = [read[SERVO_IDS[index]] for read in reads if SERVO_IDS[index] in read]
            ticks = [answer[table.POSITION] + answer[table.HOMING_OFFSET] for answer in answers]
            if not answers:
                troubles.silent.append(name)
            elif len(ticks) < len(reads) or abs(shortest(ticks[1] - ticks[0])) > _AGREEMENT:
                troubles.unclear.append(name)
            else:
                self._take(index, ticks[1])
                if all(answer[table.TORQUE_ENABLE] for answer in answers):
                    troubles.holding.append(name)
        return troubles

    def _read_still(self) -> None:
        """A stage ends only on a fresh position of every joint."""
        for _ in range(3):
            silent, unclear, holding = self._read()
            if holding and self.stage is not Stage.SUPPORT:
                self._enter(Stage.SUPPORT)
                raise _refusal("torque_came_on")
            if not silent and not unclear:
                return
        raise _refusal("silent" if silent else "moving", joints=named(silent or unclear))

    def _take(self, index: int, ticks: int) -> None:
        self._ticks[index] = ticks
        if self.stage is Stage.SWEEP:
            turned = self._turned(index)
            self._lows[index] = min(self._lows[index], turned)
            self._highs[index] = max(self._highs[index], turned)

    def _turned(self, index: int) -> int:
        """Ticks from the reference pose. No stop is half a turn from it, so this undoes the wrap."""
        return int(shortest(self._ticks[index] - self._reference[index]))

    def _sweeps(self) -> tuple[Sweep, ...]:
        spans = (degrees(self._highs[index] - self._lows[index]) for index in _SWEPT)
        return tuple(
            Sweep(name, span, min(span / full, 1.0))
            for name, span, full in zip(So101.joint_names, spans, _FULL_SWEEP, strict=False)
        )

    def _check_sweep(self) -> None:
        pairs = list(zip(self._sweeps(), TRAVELS, strict=False))
        if wide := named(sweep.joint for sweep, travel in pairs if sweep.span > travel.most):
            raise _refusal("too_wide", joints=wide)
        if short := named(sweep.joint for sweep, travel in pairs if sweep.span < travel.least):
            raise _refusal("not_swept", joints=short)

    def _arm_joints(self) -> list[JointCalibration]:
        swept = [
            JointCalibration.centred(servo_id, middle + low, middle + high)
            for servo_id, middle, low, high in zip(
                SERVO_IDS[:WRIST_ROLL], self._reference, self._lows, self._highs, strict=False
            )
        ]
        zero = self._reference[WRIST_ROLL] - round(REFERENCE_POSE[WRIST_ROLL] / RADIANS_PER_TICK)
        return [*swept, JointCalibration.full_turn(SERVO_IDS[WRIST_ROLL], zero)]

    def _gripper(self) -> JointCalibration:
        closed = self._reference[GRIPPER] + self._closed
        opening = int(shortest(self._ticks[GRIPPER] - closed))
        travel, span = TRAVELS[GRIPPER], degrees(abs(opening))
        if not travel.least <= span <= travel.most:
            raise _refusal("gripper", span=span, usual=travel.usual)
        low, high = sorted((closed, closed + opening))
        return JointCalibration.centred(SERVO_IDS[GRIPPER], low, high, drive_mode=int(opening < 0))

    def _angles(self) -> Joints:
        if self.calibration:
            joints = zip(self._ticks, self.calibration.joints, strict=True)
            return self.calibration.angles([ticks - joint.homing_offset for ticks, joint in joints])
        turns = [self._turned(index) * RADIANS_PER_TICK for index in range(len(SERVO_IDS))]
        turns[GRIPPER] = abs(turns[GRIPPER])  # from closed it can only open, whichever way it counts
        return tuple(held + turn for held, turn in zip(REFERENCE_POSE, turns, strict=True))

    def _doubts(self) -> Doubts:
        """The pose and the sweep each give a zero. If they disagree, one of them was done wrongly."""
        if self.stage is not Stage.CONFIRM or not self.calibration:
            return {}
        found: Doubts = {}
        for index, sweep in enumerate(self._sweeps()):
            apart = abs(degrees((self._lows[index] + self._highs[index]) / 2))
            if not sweep.is_complete:
                found[sweep.joint] = (Phrase("arm_calibration.doubt.short_sweep", span=sweep.span),)
            elif apart > _POSE_ERROR:
                found[sweep.joint] = (Phrase("arm_calibration.doubt.off_centre", apart=apart),)
        if self.calibration.joints[GRIPPER].drive_mode:
            found[So101.joint_names[GRIPPER]] = (Phrase("arm_calibration.doubt.mirrored"),)
        return found


def named(joints: Iterable[str]) -> tuple[Phrase, ...]:
    """Joints as the user knows them, for a sentence."""
    return tuple(joint_phrase(SERVO_IDS[So101.joint_names.index(joint)]) for joint in joints)


def _refusal(key: str, /, **values: object) -> CalibrationError:
    return CalibrationError(Phrase(f"arm_calibration.refusal.{key}", **values))
