"""Finds the things on a desk in one colour picture, with no knowledge of the scene and no memory."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from vision.desk.camera import Calibration, as_vector
from vision.desk.colors import color_words
from vision.desk.detection import Area, Detection, Hull, View
from vision.desk.fitting import Fit
from vision.desk.leftovers import find_intrusions, find_odd_things
from vision.desk.overhead import MM, Chart, chart_of, look_down
from vision.desk.patches import Patches, find_patches
from vision.desk.search import explain
from vision.desk.solids import Shape, Solid
from vision.desk.support import settle
from vision.frames import Frame

DESK_AREA: Area = ((-0.15, 0.45), (-0.40, 0.40))
_HIGHEST_TRAY = 20.0  # mm
_LEAST_SEEN = 10_000  # mm² of the desk; with less, its colour cannot be told
_INSET = 3.5  # mm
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
    if (~overhead.is_blind).sum() < _LEAST_SEEN:
        return View(())
    patches = find_patches(overhead)
    placed = settle(explain(overhead, patches), patches, overhead.chart.eye)
    intrusions, spurious = find_intrusions(placed, overhead, patches)
    placed = {fit: solid for fit, solid in placed.items() if fit not in spurious}
    blocks, spurious = find_odd_things(placed, intrusions, overhead, patches)
    placed = {fit: solid for fit, solid in placed.items() if fit not in spurious}

    solids = [*placed.values(), *blocks]
    hidden = [_is_partly_hidden(fit, patches) for fit in placed] + [False] * len(blocks)
    rows = zip(solids, color_words(solids, overhead, patches), hidden, strict=True)
    return View(
        tuple(_detection(solid, color, is_hidden, overhead.chart) for solid, color, is_hidden in rows),
        tuple(overhead.chart.to_outline(outline[::4]) for outline in intrusions),
    )


def _is_partly_hidden(fit: Fit, patches: Patches) -> bool:
    """Judged a little inside its outline, clear of the blur round what it only stands on."""
    outline = fit.points[fit.is_outer]
    inwards = outline.mean(axis=0) - outline
    inside = outline + _INSET * inwards / np.linalg.norm(inwards, axis=1, keepdims=True)
    return bool(patches.is_foreign(inside, fit.patch).mean() > _PARTLY_HIDDEN)


def _detection(solid: Solid, color: str, is_partly_hidden: bool, chart: Chart) -> Detection:
    length, width, yaw = solid.length, solid.width, solid.yaw
    if width > length:
        length, width, yaw = width, length, yaw + math.pi / 2
    period = math.pi / 2 if solid.shape is Shape.CUBE else math.pi
    is_tray = solid.shape is Shape.BOX and solid.height < _HIGHEST_TRAY
    return Detection(
        kind="tray" if is_tray else solid.shape.value,
        color=color,
        size=(length / MM, width / MM, solid.height / MM),
        position=as_vector(chart.to_metres((solid.x, solid.y, solid.base + solid.height / 2))),
        yaw=0.0 if solid.shape.is_round else math.remainder(yaw, period),
        outline=chart.to_outline(solid.silhouette(chart)),
        is_partly_hidden=is_partly_hidden,
    )
