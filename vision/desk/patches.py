"""Tells the desk from what is on it, and divides the rest into patches of one material."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.overhead import DARK_LEVEL, Image, Mask, Overhead, nearest
from vision.frames import Frame

DESK, BLIND, FIRST_PATCH = 1, 2, 3  # labels

_GRID = 8  # mm between the points at which the desk's colour is measured
_TINT_STEP = 0.04  # the least difference in tint between two materials
_BRIGHTER = 0.16  # differences in tone from the desk's
_SHADED = 0.1
_DARKER_THAN_SHADE = -0.8
_LARGEST_ISLAND = 15_000  # mm²
_RIM = np.ones((7, 7), np.uint8)  # closes the gap that a lit rim leaves between dark walls
_CLIPPED = 244  # a colour this bright has lost some of its tint
_MOST_CORES = 300
_OPPOSED = np.array([[0.707, -0.707, 0], [0.408, 0.408, -0.816]])  # red against green, yellow against blue
_FLUSH = 0.014  # in tint
_SMALLEST_SEED = 12  # mm²


@dataclass(frozen=True, eq=False)
class Patches:
    labels: NDArray[np.int32]
    windows: dict[int, tuple[slice, slice]]  # round each patch
    desk_like: frozenset[int]  # patches of the desk's own tint: mostly shadows, but things too
    is_distinct: Mask  # neither the desk nor a shadow on it
    tones: Image  # the logarithm of the brightness
    desk_tones: Image  # as they would be with nothing on the desk
    is_flushed: Mask  # slightly off the desk's hue, as skin is on wood
    slopes: Image  # how fast the tone changes
    grain: float  # the slope that the bare desk seldom exceeds

    def around(self, label: int, margin: int = 0) -> tuple[tuple[slice, slice], Array]:
        """The window round a patch, and its first corner."""
        rows, columns = self.windows[label]
        top, left = max(rows.start - margin, 0), max(columns.start - margin, 0)
        return np.s_[top : rows.stop + margin, left : columns.stop + margin], np.array([left, top], float)

    def is_foreign(self, points: Array, own: NDArray[np.int_] | int) -> Mask:
        """Whether points show the arm, or a thing that is not of some patch."""
        labels = nearest(self.labels, points)
        return np.asarray((labels == BLIND) | (labels != own) & nearest(self.is_distinct, points))


def find_patches(overhead: Overhead) -> Patches:
    tints = _tints(cv2.blur(overhead.light, (3, 3)))
    tones = cv2.log(cv2.transform(overhead.light, np.full((1, 3), 1 / 3)))
    desk = _bare_desk(tints, tones, overhead.is_blind)
    off_tint, lift = _length(tints - desk[..., :2]), cv2.blur(tones - desk[..., 2], (3, 3))

    grid = np.s_[::4, ::4]
    in_view = ~overhead.is_blind[grid]
    tint_step = max(_TINT_STEP, 4 * _median(off_tint[grid][in_view]))
    roughness = 5 * _median(np.abs(lift[grid][in_view]))
    is_striking = (lift > max(_BRIGHTER, roughness)) | (lift < _DARKER_THAN_SHADE)
    is_thing = is_striking | (off_tint > tint_step)
    is_thing &= ~overhead.is_blind

    tint_slopes = _slopes(tints)
    is_even = tint_slopes < max(_TINT_STEP / 3.5, 3.5 * _median(tint_slopes[grid][in_view]))
    is_core = (
        cv2.morphologyEx((_eroded(is_thing) & is_even).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3))) > 0
    )
    seeds = _materials(is_core, is_thing | overhead.is_arm, overhead.colors)
    seeds[_eroded(~is_thing)] = DESK
    labels = _grown(seeds, overhead)
    labels[overhead.is_blind] = BLIND
    is_distinct = labels >= FIRST_PATCH

    members = labels[is_distinct]
    is_of_desk_tint = np.bincount(members, off_tint[is_distinct] - 1.4 * tint_step, FIRST_PATCH) < 0
    is_alike = is_of_desk_tint.take(labels)
    is_distinct &= is_striking | ~is_alike
    is_alike |= (labels == DESK) & (np.abs(lift) > max(_SHADED, roughness))
    is_alike = cv2.morphologyEx(is_alike.view(np.uint8), cv2.MORPH_CLOSE, _RIM) & (
        is_alike | (labels == DESK)
    )
    count, clumps = cv2.connectedComponents(is_alike | _enclosed((labels == DESK) & (is_alike == 0)))
    first = len(is_of_desk_tint)
    labels = np.where(clumps > 0, clumps + (first - 1), labels)

    windows = _windows(labels)
    for label, window in windows.items():
        if label < first:
            is_distinct[window] |= _without_holes(labels[window] == label) & (labels[window] != BLIND)

    slopes = _slopes(tones)
    grain = 2.5 * _median(slopes[grid][in_view])
    return Patches(
        labels,
        windows,
        frozenset(range(first, first + count)),
        is_distinct,
        tones,
        desk[..., 2],
        _flushed(tints, desk, overhead),
        slopes,
        grain,
    )


def _tints(colors: Image) -> Image:
    """Two numbers for each colour, which light and shade leave alone."""
    opposed = np.vstack([np.pad(_OPPOSED, ((0, 0), (0, 1))), (1, 1, 1, -1.5 * DARK_LEVEL)])
    first, second, total = cv2.split(cv2.transform(colors, opposed))
    return cv2.merge([first / total, second / total])


def _bare_desk(tints: Image, tones: Image, is_blind: Mask) -> Image:
    """The tint and brightness that the desk would have with nothing on it: a smooth surface through most."""
    grid = np.s_[_GRID // 2 :: _GRID, _GRID // 2 :: _GRID]
    coarse, in_view = np.dstack([tints[grid], tones[grid]]), ~is_blind[grid].ravel()
    x, y = (axis.ravel() for axis in np.meshgrid(*(np.linspace(-1, 1, n) for n in coarse.shape[1::-1])))
    terms = np.column_stack([x**i * y**j for i in range(4) for j in range(4 - i)])
    values, known = coarse.reshape(-1, 3)[in_view], terms[in_view]
    fitted = np.median(values, axis=0)
    for _ in range(5):
        misfit = np.linalg.norm((values - fitted) * (1, 1, 0.2), axis=1)
        is_desk = misfit <= 2.5 * np.median(misfit)
        near = known[is_desk]
        weights = np.linalg.solve(near.T @ near + 1e-3 * np.eye(terms.shape[1]), near.T @ values[is_desk])
        fitted = known @ weights
    return cv2.resize((terms @ weights).reshape(coarse.shape).astype(np.float32), tones.shape[::-1])


def _materials(is_core: Mask, is_covered: Mask, colors: Frame) -> NDArray[np.int32]:
    """A label for each core. Those of one tint share it, if no bare desk lies between them."""
    count, cores, stats, _ = cv2.connectedComponentsWithStats(is_core.astype(np.uint8), connectivity=4)
    clumps = cv2.connectedComponents(is_covered.astype(np.uint8))[1]
    areas, members, inside = stats[:, cv2.CC_STAT_AREA], cores[is_core], colors[is_core]
    shades = np.column_stack([np.bincount(members, channel, count) for channel in inside.T]) / areas[:, None]
    means = shades @ _OPPOSED.T / (shades.sum(axis=1, keepdims=True) + DARK_LEVEL)
    is_clipped = shades.max(axis=1) >= _CLIPPED
    clump_of = np.zeros(count, int)
    clump_of[members] = clumps[is_core]
    label_of = np.zeros(count, np.int32)
    firsts: list[int] = []  # the largest core of each material
    for core in 1 + np.argsort(-areas[1:])[:_MOST_CORES]:
        if areas[core] < _SMALLEST_SEED:
            break
        steps = _TINT_STEP * np.where(is_clipped[firsts] | is_clipped[core], 2, 1)
        gaps = np.where(clump_of[firsts] == clump_of[core], _tint_gaps(means[firsts], means[core]) / steps, 1)
        if gaps.min(initial=1) < 1:
            label_of[core] = FIRST_PATCH + gaps.argmin()
        else:
            label_of[core] = FIRST_PATCH + len(firsts)
            firsts.append(core)
    return label_of[cores]


def _tint_gaps(tints: Array, other: Array) -> Array:
    """A difference in hue counts for more than one in saturation, which gloss and shade also change."""
    gaps, middles = tints - other, (tints + other) / 2
    radial = (gaps * middles).sum(axis=1) / (np.linalg.norm(middles, axis=1) + _TINT_STEP)
    return np.asarray(np.sqrt((gaps**2).sum(axis=1) - 0.75 * radial**2))


def _grown(seeds: NDArray[np.int32], overhead: Overhead) -> NDArray[np.int32]:
    """Give each pixel between the seeds to the one whose colour leads to it."""
    labels = cv2.watershed(overhead.colors, seeds)
    beside = cv2.dilate(labels.astype(np.int16), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.where(labels > 0, labels, np.maximum(beside, DESK))


def _flushed(tints: Image, desk: Image, overhead: Overhead) -> Mask:
    """Shade and grain move wood's tint towards grey or away from it. Skin's lies to the red side of that."""
    first, second = np.median(desk[::32, ::32, :2], axis=(0, 1)).tolist()
    is_burnt_out = np.median(overhead.colors[::16, ::16, 0]) > _CLIPPED - 8  # so its shadows look redder
    if min(first, second) < 0.02 or is_burnt_out:
        return np.zeros(tints.shape[:2], bool)
    redwards = np.array([[second, -first]]) / np.hypot(first, second)
    return cv2.blur(cv2.transform(tints - desk[..., :2], redwards), (7, 7)) > _FLUSH


def _enclosed(is_desk: Mask) -> Mask:
    """Islands of the desk's colour, which may be the top of a thing or the floor of a container."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(is_desk.view(np.uint8), connectivity=4)
    return np.asarray((stats[:, cv2.CC_STAT_AREA] < _LARGEST_ISLAND).take(parts) & is_desk)


def _without_holes(mask: Mask) -> Mask:
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), contours, -1, 1, cv2.FILLED) > 0


def _windows(labels: NDArray[np.int32]) -> dict[int, tuple[slice, slice]]:
    from scipy.ndimage import find_objects

    found = enumerate(find_objects(labels), start=1)
    return {
        label: (window[0], window[1])
        for label, window in found
        if window and label >= FIRST_PATCH and min(side.stop - side.start for side in window) >= 5
    }


def _slopes(image: Image) -> Image:
    across, down = (cv2.Sobel(image, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    squares = across * across + down * down
    return cv2.sqrt(squares if image.ndim == 2 else squares[..., 0] + squares[..., 1])


def _length(vectors: Image) -> Image:
    return cv2.magnitude(*cv2.split(vectors))


def _eroded(mask: Mask) -> Mask:
    return cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0


def _median(values: Image) -> float:
    return float(np.median(values))
