"""How far a calibration is out, and whether it could be a camera at all."""

from __future__ import annotations

import numpy as np

from vision.calibration.results import DegenerateError, Flaw
from vision.desk.camera import Array, Calibration, Lens

# Where the arm does its work, in metres.
_WORKSPACE = np.array([(x, y, 0.0) for x in np.linspace(0.12, 0.32, 5) for y in np.linspace(-0.2, 0.2, 7)])
_FOCALS = (0.25, 4.0)  # of the width: from a view of 127° to one of 14°
_DISTANCES = (0.1, 3.0)  # m from the base


def workspace_in_view(calibration: Calibration) -> Array:
    """Points all over the part of the workspace that the picture shows; all of them, if it shows none."""
    lens, pixels = calibration.lens, calibration.project(_WORKSPACE)
    is_shown = ((pixels >= 0) & (pixels < (lens.width, lens.height))).all(axis=1)
    return np.asarray(_WORKSPACE[is_shown] if is_shown.any() else _WORKSPACE)


def misses(calibration: Calibration, points: Array, pixels: Array) -> Array:
    """In millimetres: how far from each point its pixel would be placed, at the point's own height."""
    placed = [calibration.on_plane(pixel, point[2]) for point, pixel in zip(points, pixels, strict=True)]
    return np.asarray(1000 * np.linalg.norm(np.array(placed) - points, axis=1))


def true_error(calibration: Calibration, mount: Calibration) -> float:
    """In millimetres over the workspace, for a camera whose real lens and pose are known."""
    points = workspace_in_view(mount)
    return rms(misses(calibration, points, mount.project(points)))


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def is_invertible(lens: Lens) -> bool:
    """Distortion that was fitted in the middle of a picture can fold its corners back."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (lens.width, lens.height)
    with np.errstate(all="ignore"):
        return bool(np.abs(lens.pixels_of(lens.slopes_of(corners)) - corners).max() < 2)


def require_plausible(calibration: Calibration) -> None:
    lens, eye = calibration.lens, calibration.eye
    is_lens = all(_FOCALS[0] < focal / lens.width < _FOCALS[1] for focal in lens.focal)
    if not (is_lens and eye[2] > 0 and _DISTANCES[0] < np.linalg.norm(eye) < _DISTANCES[1]):
        raise DegenerateError(Flaw.NO_FIT)
