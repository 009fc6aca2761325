"""Tells a change of the light from a change of what it falls on."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.float32]  # levels of 255
Mask = NDArray[np.bool_]

CLIPPED = 248  # from this level up, the sensor may have run out of range
_DARK = 4  # levels; added before dividing, so that black does not give wild ratios
_STRIDE = 4  # only so many pixels apart are sampled
_UNEVEN = 0.15  # the most by which a row's or a column's gain may differ from the whole picture's
_FAR_OUT = 9.0  # beyond any logarithm of a ratio of levels
_DEEPEST_SHADE = 0.4  # of the light is left in a shadow
_TINGE = 0.2  # of a shadow's depth, by which a colour may be off: it is lit by other lamps

# What counts as no difference:
_LEVELS = 7.0
_DEVIATIONS = 6.0  # of the noise
_SHARE = 0.06  # of the level itself, since no camera's response is linear
_SHARE_OF_EDGE = 0.2  # of the contrast nearby, since a stand trembles and a lens refocuses


def gains(before: Picture, now: Picture, is_usable: Mask) -> Picture:
    """For each pixel and colour: exposure and white balance, bands of flicker, and light from one side."""
    ratios = np.log((now + _DARK) / (before + _DARK))
    counts = is_usable[..., None] & (np.maximum(before, now) < CLIPPED)
    sparse = np.s_[::_STRIDE, ::_STRIDE]
    overall = _median(ratios[sparse].reshape(-1, 3), counts[sparse].reshape(-1, 3))
    colors = _total(counts.astype(np.float32))
    uneven = _total((ratios - overall) * counts) / np.maximum(colors, 1)
    is_telling = (colors > 0) & (np.abs(uneven) < _UNEVEN)
    by_row = _median(uneven.T[::_STRIDE], is_telling.T[::_STRIDE])[:, None]
    by_column = _median((uneven - by_row)[::_STRIDE], is_telling[::_STRIDE])
    smooth = cv2.blur(by_column[None], (len(by_column) // 4 | 1, 1))
    return np.asarray(np.exp(by_row + smooth)[..., None] * np.exp(overall), np.float32)


class Expectation:
    """What a picture should show, if nothing but the light has changed."""

    def __init__(self, levels: Picture, was_clipped: Mask, now: Picture) -> None:
        self._levels, self._was_clipped, self._now = levels, was_clipped, now
        noise = 1.48 * float(np.median(np.abs(now - np.minimum(levels, 255))[::_STRIDE, ::_STRIDE]))
        edges = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self._tolerance = max(_LEVELS, _DEVIATIONS * noise) + _SHARE * levels + _SHARE_OF_EDGE * edges

    def broken(self) -> Mask:
        return self._departures(self._levels, self._tolerance)

    def broken_beyond_shade(self) -> Mask:
        """Where no shadow, coming or going, would explain it: the hue changed, or the level too much."""
        ratios = (self._now + _DARK) / (self._levels + _DARK)
        red, green, blue = np.moveaxis(ratios, -1, 0)
        middle = np.clip(red, np.minimum(green, blue), np.maximum(green, blue))
        shade = np.clip(middle, _DEEPEST_SHADE, 1 / _DEEPEST_SHADE)
        tinge = _TINGE * np.abs(shade - 1) * _brightest(self._levels)
        return self._departures(self._levels * shade[..., None], self._tolerance + tinge[..., None])

    def _departures(self, levels: Picture, tolerance: NDArray[np.floating]) -> Mask:
        surplus = self._now - np.minimum(levels, 255)
        is_off = (surplus < -tolerance) | ((surplus > tolerance) & ~self._was_clipped)
        return np.asarray(is_off[..., 0] | is_off[..., 1] | is_off[..., 2])


def _total(picture: NDArray[np.floating]) -> Picture:
    """Of the three colours. NumPy's own sum is slow along so short an axis."""
    return np.asarray(picture[..., 0] + picture[..., 1] + picture[..., 2], np.float32)


def _brightest(picture: Picture) -> Picture:
    return np.maximum(np.maximum(picture[..., 0], picture[..., 1]), picture[..., 2])


def _median(values: NDArray[np.floating], counts: Mask) -> Picture:
    """Along the first axis, of those that count; 0 if none does."""
    ordered = np.sort(np.where(counts, values, _FAR_OUT), axis=0)
    middle = np.take_along_axis(ordered, counts.sum(axis=0, keepdims=True) // 2, axis=0)[0]
    return np.asarray(np.where(middle == _FAR_OUT, 0, middle), np.float32)
