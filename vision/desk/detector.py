"""Finds the things on a desk in one colour picture, with no knowledge of the scene and no memory."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from vision.desk.camera import Array, Calibration, as_vector
from vision.desk.choosing import filled
from vision.desk.colors import white_of, word_for
from vision.desk.detection import Area, Detection, Hull, View
from vision.desk.fitting import Fit
from vision.desk.overhead import MM, Overhead, chart_of, look_down
from vision.desk.patches import Patches, find_patches
from vision.desk.search import explain
from vision.desk.solids import Shape, Solid
from vision.desk.support import settle
from vision.frames import Frame

DESK_AREA: Area = ((-0.15, 0.45), (-0.40, 0.40))
_HIGHEST_TRAY = 20.0  # mm
_PARTLY_HIDDEN = 0.15  # of a thing's outline


def detect(
    frame: Frame, calibration: Calibration, arm_hulls: Iterable[Hull] = (), area: Area = DESK_AREA
) -> View:
    """What lies in an area of the desk. Whatever the arm's hulls cover in the picture says nothing.

    Raises ValueError if the picture is not the calibration's, or the camera does not look at the area.
    """
    lens = calibration.lens
    if frame.shape != (lens.height, lens.width, 3) or frame.dtype != np.uint8:
        raise ValueError(
            f"The camera was calibrated for {lens.width}×{lens.height} colour pictures of bytes, "
            f"but this one has the shape {frame.shape} and holds {frame.dtype}."
        )
    overhead = look_down(frame, chart_of(calibration, area), arm_hulls)
    patches = find_patches(overhead)
    fits = [fit for choice in explain(overhead, patches).values() for fit in choice.fits]
    solids = settle(fits, patches, overhead.chart)
    white = white_of(overhead)
    return View(
        tuple(
            _detection(fit, solid, word_for(_color_of(fit, overhead, patches), white), overhead)
            for fit, solid in zip(fits, solids, strict=True)
        )
    )


def _color_of(fit: Fit, overhead: Overhead, patches: Patches) -> Array:
    """The colour of its better-lit parts."""
    silhouette = fit.solid.silhouette(overhead.chart)
    left, top = np.maximum(silhouette.min(axis=0), 0).astype(int)
    right, bottom = silhouette.max(axis=0).astype(int)
    window = np.s_[top : bottom + 1, left : right + 1]
    is_own = patches.labels[window] == fit.patch
    is_inside = filled(silhouette - (left, top), is_own.shape)
    colors = overhead.colors[window][is_inside & is_own if (is_inside & is_own).any() else is_inside]
    order = np.argsort(colors.sum(axis=1))
    return np.asarray(colors[order[len(order) * 6 // 10 : len(order) * 9 // 10 + 1]].mean(axis=0))


def _detection(fit: Fit, solid: Solid, color: str, overhead: Overhead) -> Detection:
    chart = overhead.chart
    length, width, yaw = solid.length, solid.width, solid.yaw
    if width > length:
        length, width, yaw = width, length, yaw + math.pi / 2
    yaw = (
        0.0
        if solid.shape.is_round
        else math.remainder(yaw, math.pi / (2 if solid.shape is Shape.CUBE else 1))
    )
    is_tray = solid.shape is Shape.BOX and solid.height < _HIGHEST_TRAY
    return Detection(
        kind="tray" if is_tray else solid.shape.value,
        color=color,
        size=(length / MM, width / MM, solid.height / MM),
        position=as_vector(chart.to_metres((solid.x, solid.y, solid.base + solid.height / 2))),
        yaw=yaw,
        outline=chart.to_outline(solid.silhouette(chart)),
        is_partly_hidden=bool(fit.is_hidden[fit.is_outer].mean() > _PARTLY_HIDDEN),
    )
