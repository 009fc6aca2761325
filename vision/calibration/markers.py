"""The sheet's ChArUco pattern: its ink, and finding it in a picture."""

from __future__ import annotations

import math
from functools import cache

import cv2
import numpy as np

from vision.calibration.results import DegenerateError, Flaw
from vision.calibration.sheet import (
    COLUMNS,
    CORNERS,
    FEWEST_CORNERS,
    LEFT,
    MARKER,
    ROWS,
    SQUARE,
    TOP,
    Box,
    SheetView,
    flat,
)
from vision.desk.camera import Array
from vision.frames import Frame

_CELLS = 6  # along a marker: four bits and the border
_USUAL_FOCAL = 0.85  # of the width; near enough to tell which way a sheet leans


@cache
def _board() -> cv2.aruco.CharucoBoard:
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard((COLUMNS, ROWS), SQUARE, MARKER, dictionary)


def ink() -> list[Box]:
    """Every black rectangle of the pattern."""
    boxes = [
        (LEFT + column * SQUARE, TOP + row * SQUARE, SQUARE, SQUARE)
        for row, column in np.ndindex(ROWS, COLUMNS)
        if (row + column) % 2 == 0
    ]
    cell = MARKER / _CELLS
    for number, corners in zip(np.ravel(_board().getIds()), _board().getObjPoints(), strict=True):
        left, top = LEFT + float(corners[0][0]), TOP + float(corners[0][1])
        cells = _board().getDictionary().generateImageMarker(int(number), _CELLS)
        boxes += [(left + x * cell, top + y * cell, cell, cell) for y, x in np.argwhere(cells == 0).tolist()]
    return boxes


def find_sheet(frame: Frame) -> SheetView | None:
    """Raises DegenerateError if it shows as in a mirror, or if too little of it does."""
    grey = np.asarray(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), np.uint8)
    places, pixels = _corners(grey)
    if len(places) >= FEWEST_CORNERS:
        size = (frame.shape[1], frame.shape[0])
        return SheetView(size, places, pixels, _tilt(places, pixels, size))
    if len(_corners(np.ascontiguousarray(grey[:, ::-1]))[0]) >= FEWEST_CORNERS:
        raise DegenerateError(Flaw.MIRRORED)
    if len(places):
        raise DegenerateError(Flaw.LITTLE_SHEET)
    return None


def _corners(grey: Frame) -> tuple[Array, Array]:
    patient = cv2.aruco.CharucoParameters()  # from across a desk, few markers are sharp enough to read
    patient.minMarkers, patient.tryRefineMarkers = 1, True
    pixels, ids, _, _ = cv2.aruco.CharucoDetector(_board(), patient).detectBoard(grey)
    if ids is None or not len(ids):
        return np.empty((0, 2)), np.empty((0, 2))
    return CORNERS[np.ravel(ids)], np.asarray(pixels, dtype=float).reshape(-1, 2)


def _tilt(places: Array, pixels: Array, size: tuple[int, int]) -> tuple[float, float]:
    slopes = (pixels - np.array(size) / 2) / (_USUAL_FOCAL * size[0])
    _, rotation, _ = cv2.solvePnP(flat(places), slopes, np.eye(3), None, flags=cv2.SOLVEPNP_SQPNP)
    normal = cv2.Rodrigues(rotation)[0][:, 2]
    return -math.atan2(normal[0], normal[2]), -math.atan2(normal[1], normal[2])
