"""Measures each pixel against the bare desk, whose colour is taken from the picture itself.

A colour's tone is the logarithm of its brightness. Its tint is the two numbers that light and shade leave
alone: red against green, and yellow against blue.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.masks import Image, Mask, quantile
from vision.desk.overhead import DARK_LEVEL, Overhead

OPPOSED = np.array([[0.707, -0.707, 0], [0.408, 0.408, -0.816]])  # from a colour of sum one to its tint
CLIPPED = 244  # a colour this bright has lost some of its tint

_GRID = 8  # mm between the points at which the desk's colour is measured
_FLUSH = 0.014  # in tint


@dataclass(frozen=True, eq=False)
class Survey:
    tints: Image
    tones: Image
    desk_tones: Image  # as they would be with nothing on the desk
    off_tints: Image  # how far the tint is from the desk's
    is_flushed: Mask  # slightly off the desk's hue, as skin is on wood
    slopes: Image  # of the tone, to the millimetre
    grain: float  # the slope that the bare desk seldom exceeds
    noise: float  # and that a plain face seldom does


def survey_of(overhead: Overhead) -> Survey:
    to_tint = np.vstack([np.pad(OPPOSED, ((0, 0), (0, 1))), (1, 1, 1, -1.5 * DARK_LEVEL)])
    opposed = np.asarray(cv2.transform(cv2.blur(overhead.light, (3, 3)), to_tint), np.float32)
    red, yellow = opposed[..., 0] / opposed[..., 2], opposed[..., 1] / opposed[..., 2]
    tones = np.asarray(cv2.log(cv2.transform(overhead.light, np.full((1, 3), 1 / 3))), np.float32)
    desk_red, desk_yellow, desk_tones = _bare_desk([red, yellow, tones], overhead.is_blind)
    off_red, off_yellow = red - desk_red, yellow - desk_yellow

    # Shade and grain move wood's tint towards grey or away from it. Skin's lies to the red side of that.
    wood = np.array([usual(desk_red, overhead), usual(desk_yellow, overhead)])
    is_burnt_out = usual(overhead.colors[..., 0], overhead) > CLIPPED - 8  # so that shadows look redder
    is_flushed = np.zeros(tones.shape, bool)
    if wood.min() > 0.02 and not is_burnt_out:
        along, across = (wood / np.linalg.norm(wood)).tolist()
        is_flushed = (cv2.blur(off_red * across - off_yellow * along, (7, 7)) > _FLUSH) & ~overhead.is_blind

    across_slopes, down_slopes = _gradient(tones)
    slopes = _length(across_slopes, down_slopes)
    # Grain runs one way, so the slope along it is the sensor's noise.
    turns = np.linspace(0, np.pi, 8, endpoint=False)
    in_view = ~overhead.is_blind[::8, ::8]
    samples = np.column_stack([across_slopes[::8, ::8][in_view], down_slopes[::8, ::8][in_view]])
    noise = min(quantile(np.abs(samples @ (np.cos(turn), np.sin(turn))), 0.5) for turn in turns)
    tints, off_tints = np.dstack([red, yellow]), _length(off_red, off_yellow)
    return Survey(
        tints, tones, desk_tones, off_tints, is_flushed, slopes, 2.5 * usual(slopes, overhead), 4.4 * noise
    )


def usual(image: NDArray[np.generic], overhead: Overhead) -> float:
    """The median of an image over what is in view, most of which is bare desk."""
    return quantile(image[::6, ::6][~overhead.is_blind[::6, ::6]], 0.5)


def tint_slopes(tints: Image) -> Image:
    across, down = _gradient(tints)
    squares = across * across + down * down
    return np.asarray(np.sqrt(squares[..., 0] + squares[..., 1]))


def _bare_desk(images: list[Image], is_blind: Mask) -> list[Image]:
    """Tints and tones as they would be with nothing on the desk: smooth surfaces through most of each."""
    grid = np.s_[_GRID // 2 :: _GRID, _GRID // 2 :: _GRID]
    rows, columns = is_blind[grid].shape
    y, x = (axis.ravel() for axis in np.mgrid[-1 : 1 : rows * 1j, -1 : 1 : columns * 1j])
    terms = np.column_stack(
        [np.ones_like(x), x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y]
    )
    in_view = ~is_blind[grid].ravel()
    values, known = np.column_stack([image[grid].ravel() for image in images])[in_view], terms[in_view]
    fitted = np.array([quantile(column, 0.5) for column in values.T])
    for _ in range(5):
        misfits = (values - fitted) ** 2 @ (1, 1, 0.04)  # shadows change the tone far more than the tint
        is_desk = misfits <= 6 * quantile(misfits, 0.5)
        near = known[is_desk]
        weights = np.linalg.solve(near.T @ near + 1e-3 * np.eye(terms.shape[1]), near.T @ values[is_desk])
        fitted = known @ weights
    surfaces = (terms @ weights).T.reshape(-1, rows, columns).astype(np.float32)
    return [np.asarray(cv2.resize(surface, is_blind.shape[::-1]), np.float32) for surface in surfaces]


def _gradient(image: Image) -> list[Image]:
    return [np.asarray(cv2.Sobel(image, -1, dx, 1 - dx, scale=1 / 8), np.float32) for dx in (1, 0)]


def _length(first: Image, second: Image) -> Image:
    return np.asarray(cv2.magnitude(first, second), np.float32)
