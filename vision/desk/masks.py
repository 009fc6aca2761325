"""Small operations on the map's images, masks and polygons."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array

Mask = NDArray[np.bool_]
Image = NDArray[np.float32]
Labels = NDArray[np.int32]
Window = tuple[slice, slice]


def nearest(image: NDArray[Any], points: Array) -> NDArray[Any]:
    """A one-channel image's values at the pixels nearest to points."""
    height, width = image.shape
    columns = np.minimum(np.maximum(points[..., 0] + 0.5, 0), width - 1).astype(int)
    rows = np.minimum(np.maximum(points[..., 1] + 0.5, 0), height - 1).astype(int)
    return np.asarray(image[rows, columns])


def filled(polygon: Array, shape: tuple[int, ...], margin: int = 0) -> Mask:
    """The pixels in a convex polygon, which a margin widens or narrows."""
    mask = np.zeros(shape, np.uint8)
    corners = (polygon * 16).astype(np.int32)
    cv2.fillConvexPoly(mask, corners, 1, shift=4)
    if margin:
        cv2.polylines(mask, [corners], True, int(margin > 0), 2 * abs(margin), shift=4)
    return mask.view(bool)


def window_round(polygon: Array) -> tuple[Window, Array]:
    """The window that holds a polygon, and its first corner."""
    corner = np.maximum(polygon.min(axis=0), 0).round()
    (left, top), (right, bottom) = corner.astype(int), np.maximum(polygon.max(axis=0), 0).astype(int)
    return (slice(top, bottom + 2), slice(left, right + 2)), corner


def eroded(mask: Mask, width: int = 3) -> Mask:
    return _morphed(mask, cv2.MORPH_ERODE, width)


def opened(mask: Mask, width: int = 3) -> Mask:
    """Without what is narrower than a width."""
    return _morphed(mask, cv2.MORPH_OPEN, width)


def closed(mask: Mask, width: int) -> Mask:
    """Without the gaps that are narrower than a width."""
    return _morphed(mask, cv2.MORPH_CLOSE, width)


def _morphed(mask: Mask, operation: int, width: int) -> Mask:
    return cv2.morphologyEx(_bytes(mask), operation, np.ones((width, width), np.uint8)).view(bool)


def outlines_of(mask: Mask, least_area: float) -> list[Array]:
    """Every border pixel of each part of a mask, the largest part first."""
    contours, nesting = cv2.findContours(_bytes(mask), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    outer = [each for index, each in enumerate(contours) if nesting[0, index, 3] < 0]
    large = [each for each in outer if cv2.contourArea(each) >= least_area]
    return [each[:, 0].astype(float) for each in sorted(large, key=cv2.contourArea, reverse=True)]


def without_holes(mask: Mask) -> Mask:
    contours = cv2.findContours(_bytes(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), contours, -1, 1, cv2.FILLED).view(bool)


def parts_of(mask: Mask) -> tuple[int, Labels]:
    """How many labels it takes to number a mask's parts, and the labels. Zero is outside the mask."""
    count, labels = cv2.connectedComponents(_bytes(mask), connectivity=4)
    return count, np.asarray(labels, np.int32)


def area_of(polygon: Array) -> float:
    return cv2.contourArea(polygon.astype(np.float32))


def shared_area(first: Array, second: Array) -> float:
    """Of two convex polygons."""
    return cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))[0]


def depths_in(polygon: Array, points: Array) -> Array:
    """How far inside a polygon points lie; negative outside."""
    contour = polygon.astype(np.float32)
    return np.array([cv2.pointPolygonTest(contour, point, True) for point in points.tolist()])


def quantile(values: NDArray[Any], share: float) -> float:
    """Several times quicker than NumPy's, which interpolates. Zero if there are no values."""
    rank = int(share * (len(values) - 1))
    return float(np.partition(values, rank)[rank]) if len(values) else 0.0


def _bytes(mask: Mask) -> NDArray[np.uint8]:
    return np.ascontiguousarray(mask).view(np.uint8)
