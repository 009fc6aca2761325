"""The lens from views of the hand-held sheet, and the pose from the sheet in its place."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.calibration.judging import is_invertible, misses, require_plausible, rms, workspace_in_view
from vision.calibration.results import Accuracy, DegenerateError, Flaw, Solution
from vision.calibration.sheet import Placement, SheetView, flat
from vision.calibration.views import LEAST_TILT
from vision.desk.camera import Array, Calibration, Lens, as_vector

FEWEST_VIEWS = 5
_RADIAL = cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3
_FOLDS = 4
_STRAY = 4.0  # times the median error


def solve_sheet(views: Sequence[SheetView], laid: SheetView, placement: Placement) -> Solution:
    """Raises DegenerateError."""
    if len(views) < FEWEST_VIEWS or any(view.size != laid.size for view in views):
        raise DegenerateError(Flaw.FEW_VIEWS)
    if np.ptp([view.tilt for view in views], axis=0).min() < LEAST_TILT:
        raise DegenerateError(Flaw.UNTILTED)
    try:
        rough = _lens_of(views)
        *views, laid = (_without_strays(view, rough) for view in (*views, laid))
        points = placement.points(laid.places)
        calibration = _posed(_lens_of([*views, laid]), points, laid.pixels)
        require_plausible(calibration)
        return Solution(calibration, _accuracy(calibration, views, laid, points))
    except cv2.error as error:
        raise DegenerateError(Flaw.NO_FIT) from error


def _without_strays(view: SheetView, lens: Lens) -> SheetView:
    """A corner that a finger half covers is found, but a few pixels off. A curled sheet keeps all its own."""
    points, is_kept = flat(view.places), np.ones(len(view.places), bool)
    for _ in range(2):
        pose = _posed(lens, points[is_kept], view.pixels[is_kept])
        off = np.linalg.norm(pose.project(points) - view.pixels, axis=1)
        is_kept = off <= _STRAY * np.median(off)
    return replace(view, places=view.places[is_kept], pixels=view.pixels[is_kept])


def _lens_of(views: Sequence[SheetView]) -> Lens:
    places = [flat(view.places).astype(np.float32) for view in views]
    pixels = [view.pixels.astype(np.float32) for view in views]
    for flags in (_RADIAL, _RADIAL | cv2.CALIB_FIX_K2):
        _, matrix, bending, _, _ = cv2.calibrateCamera(
            places, pixels, views[0].size, np.eye(3), np.zeros(5), flags=flags
        )
        (across, _, x), (_, down, y), _ = matrix.tolist()
        lens = Lens(*views[0].size, (across, down), (x, y), tuple(bending.ravel().tolist()))
        if is_invertible(lens):
            return lens
    raise DegenerateError(Flaw.NO_FIT)


def _posed(lens: Lens, points: Array, pixels: Array) -> Calibration:
    slopes, pinhole, unbent = lens.slopes_of(pixels), np.eye(3), np.zeros(5)
    _, rotation, translation = cv2.solvePnP(points, slopes, pinhole, unbent, flags=cv2.SOLVEPNP_SQPNP)
    _, rotation, translation = cv2.solvePnP(points, slopes, pinhole, unbent, rotation, translation, True)
    return Calibration(lens, as_vector(rotation.ravel()), as_vector(translation.ravel()))


def _accuracy(
    calibration: Calibration, views: Sequence[SheetView], laid: SheetView, points: Array
) -> Accuracy:
    """Held-out corners speak only for the sheet's own patch of desk, so the lens's doubt is added."""
    in_pixels, on_desk = np.zeros(len(points)), np.zeros(len(points))
    for strip in np.array_split(np.argsort(points[:, 1], kind="stable"), _FOLDS):
        rest = _posed(calibration.lens, np.delete(points, strip, 0), np.delete(laid.pixels, strip, 0))
        in_pixels[strip] = np.linalg.norm(rest.project(points[strip]) - laid.pixels[strip], axis=1)
        on_desk[strip] = misses(rest, points[strip], laid.pixels[strip])
    doubt = _doubt(calibration, views, laid, points)
    worst = math.hypot(on_desk.max(), doubt.max())
    return Accuracy(rms(in_pixels), math.hypot(rms(on_desk), rms(doubt)), worst)


def _doubt(calibration: Calibration, views: Sequence[SheetView], laid: SheetView, points: Array) -> Array:
    """The jackknife's standard error in millimetres all over the workspace, from leaving out each view."""
    pixels = calibration.project(workspace_in_view(calibration))
    lenses = (_lens_of([*(view for view in views if view is not left), laid]) for left in views)
    placed = np.array([_posed(lens, points, laid.pixels).on_plane(pixels) for lens in lenses])
    return np.asarray(1000 * np.sqrt((len(views) - 1) * placed.var(axis=0).sum(axis=-1)))
