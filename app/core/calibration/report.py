"""What the user is told of a new calibration, and the lines by which to check it."""

from __future__ import annotations

import numpy as np

from app.storage.calibrations import Method
from robot.arm.kinematics import Kinematics
from robot.phrase import Phrase
from robot.world.desk import Joints
from vision.calibration.judging import true_error
from vision.calibration.results import Grade, Solution
from vision.desk.camera import Array, Calibration

_ACROSS, _OUT = np.linspace(-0.2, 0.2, 9), np.linspace(0.1, 0.35, 6)  # m; a line every 5 cm
_RING = 0.009  # m


def report_on(solution: Solution, method: Method, mount: Calibration | None) -> list[Phrase]:
    """`mount` is where the camera really is, if it is simulated."""
    accuracy, slip = solution.accuracy, solution.slip
    figures = {name: f"{value:.1f}" for name, value in vars(accuracy).items()}
    report = [Phrase(f"calibration.error.{method}", **figures)]
    if slip is not None:
        report.append(Phrase("calibration.slip", number=slip.number, pixels=round(slip.pixels)))
    if mount is not None:
        report.append(
            Phrase("calibration.truth", millimetres=f"{true_error(solution.calibration, mount):.1f}")
        )
    if accuracy.grade is not Grade.GOOD:
        report.append(Phrase(f"calibration.advice.{method}"))
    return [*report, Phrase(f"calibration.unseen.{method}")]


def grid_of(calibration: Calibration) -> list[Array]:
    """Lines on the desk, in pixels. They bend as the lens does."""
    ends = [((x, _ACROSS[0], 0), (x, _ACROSS[-1], 0)) for x in _OUT]
    ends += [((_OUT[0], y, 0), (_OUT[-1], y, 0)) for y in _ACROSS]
    return [calibration.project(np.linspace(start, end, 12)) for start, end in ends]


def landmarks_of(calibration: Calibration, arm: Kinematics, joints: Joints) -> list[Array]:
    """Where the toes and the fingertip ought to show, in pixels: two bars and a ring."""
    toes, turn = arm.toes, np.linspace(0, 2 * np.pi, 25)
    bars = [[(toes.front, side * toes.inner, 0), (toes.front, side * toes.outer, 0)] for side in (-1, 1)]
    ring = arm.hand_frame(joints).origin + _RING * np.c_[np.cos(turn), np.sin(turn)] @ calibration.axes[:2]
    return [*map(calibration.project, bars), calibration.project(ring)]
