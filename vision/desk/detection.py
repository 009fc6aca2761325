"""What one picture shows. Lengths are metres in the arm's axes, with the desk at z = 0."""

from __future__ import annotations

from dataclasses import dataclass

from vision.desk.camera import Vector

Outline = tuple[tuple[float, float], ...]  # a polygon in pixels
Hull = tuple[Vector, ...]  # the corners of a convex solid
Area = tuple[tuple[float, float], tuple[float, float]]  # the least and most x, then y


@dataclass(frozen=True)
class Detection:
    kind: str  # cube, block, cylinder, ball, cover, box, bowl, tray or pad
    color: str  # a colour word
    size: Vector  # along its yaw, across it, and up
    position: Vector  # its centre
    yaw: float  # rad
    outline: Outline
    is_partly_hidden: bool = False  # so its size and position are less sure


@dataclass(frozen=True)
class View:
    detections: tuple[Detection, ...]
    intrusions: tuple[Outline, ...] = ()  # too large or too high to be a thing, such as a hand
