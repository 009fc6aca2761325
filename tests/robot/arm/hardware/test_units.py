import math

import numpy as np
import pytest

from robot.arm.hardware.calibration import ArmCalibration, JointCalibration
from robot.arm.hardware.units import Unit, Units
from robot.arm.so101 import HOME, So101

RANGES = ((760, 3400), (900, 3260), (850, 3060), (880, 3190), (0, 4095), (2030, 3480))


def calibration(drive_mode: int) -> ArmCalibration:
    return ArmCalibration(
        tuple(JointCalibration(id_, drive_mode, 0, *span) for id_, span in enumerate(RANGES, start=1))
    )


def as_lerobot_reads(ticks: tuple[int, ...], unit: Unit, drive_mode: int) -> list[float]:
    values = []
    for index, (tick, (low, high)) in enumerate(zip(ticks, RANGES, strict=True)):
        share = (min(max(tick, low), high) - low) / (high - low)
        share = 1 - share if drive_mode else share
        degrees = (tick - (low + high) / 2) * 360 / 4095
        values.append(100 * share if index == 5 else degrees if unit is Unit.DEGREES else 200 * share - 100)
    return values


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize("drive_mode", [0, 1])
@pytest.mark.parametrize("ticks", [(2048, 1000, 3000, 1500, 300, 2400), (700, 3300, 850, 3190, 4000, 2000)])
def test_a_real_arm_reads_as_it_would_in_lerobot(ticks, unit, drive_mode):
    arm = calibration(drive_mode)
    values = Units(unit, arm).to_lerobot(arm.angles(ticks))
    assert values == pytest.approx(as_lerobot_reads(ticks, unit, drive_mode))


def test_the_model_has_plain_degrees_and_its_limits_for_a_range():
    low, high = np.array(So101.limits).T
    assert Units().to_lerobot(HOME)[:5] == pytest.approx([math.degrees(angle) for angle in HOME[:5]])
    assert Units(Unit.RANGE).to_lerobot([low, high]) == pytest.approx(np.array([[-100] * 5 + [0], [100] * 6]))


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize("arm", [None, calibration(0), calibration(1)])
def test_values_convert_back(unit, arm):
    units = Units(unit, arm)
    assert units.to_radians(units.to_lerobot(HOME)) == pytest.approx(HOME)


def test_a_value_beyond_its_range_stays_within_the_travel():
    assert Units(Unit.RANGE).to_radians([500] * 6) == pytest.approx([high for _, high in So101.limits])
