"""Calibrations to start from, and a person who calibrates an emulated arm."""

from contextlib import contextmanager
from dataclasses import replace

from app.core.wording import Wording
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.calibrating import POSTURES, Stage
from robot.arm.hardware.calibration import ArmCalibration, JointCalibration
from robot.arm.so101 import So101
from robot.phrase import Language

SOUND = ArmCalibration(
    (
        JointCalibration(1, 0, -310, 760, 3140),
        JointCalibration(2, 0, 2047, 880, 3230),
        JointCalibration(3, 0, 905, 950, 3160),
        JointCalibration(4, 0, -2047, 900, 3200),
        JointCalibration(5, 0, 44, 0, 4095),
        JointCalibration(6, 0, 1300, 2040, 3480),
    )
)


def changed(joint, calibration=SOUND, **values):
    joints = zip(So101.joint_names, calibration.joints, strict=True)
    return ArmCalibration(tuple(replace(each, **values) if name == joint else each for name, each in joints))


def english(*phrases):
    """Also proves that the phrases can be put into Chinese."""
    assert Wording(Language.CHINESE).say(*phrases)
    return Wording(Language.ENGLISH).say(*phrases)


@contextmanager
def emulated(**options):
    emulator = Emulator(**options)
    with stepped_port(emulator) as url, open_bus(url) as bus:
        yield emulator, bus


def act_out(emulator, procedure, postures=None):
    """Do as the stage's pictures show."""
    for posture in postures or POSTURES[procedure.stage]:
        emulator.move_by_hand(posture)
        for _ in range(2):
            sample = procedure.sample()
    return sample


def go_on(emulator, procedure, until=Stage.DONE):
    while procedure.stage is not until:
        act_out(emulator, procedure)
        assert procedure.advance() is None
