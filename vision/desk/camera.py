"""How a camera sees the desk: its lens, and where it stands."""

from __future__ import annotations

from dataclasses import dataclass

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Lens:
    """OpenCV's pinhole model, in pixels."""

    width: int
    height: int
    focal: tuple[float, float]
    centre: tuple[float, float]
    distortion: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0, 0.0)  # k1, k2, p1, p2, k3


@dataclass(frozen=True)
class Calibration:
    """The pose takes a point from the arm's axes to the camera's: x right, y down and z ahead."""

    lens: Lens
    rotation: Vector  # axis times angle, in radians
    translation: Vector  # m
