"""Tells the desk from what is on it, and divides the rest into patches of one material."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.overhead import Image, Mask, Overhead

DESK, SHADE, BLIND, FIRST_PATCH = 1, 2, 3, 4  # labels; shade may also be a thing of the desk's own hue

_GRID = 8  # mm between the points at which the desk's colour is measured
_TINT_STEP = 0.045  # the least difference in tint between two materials
_BRIGHTER = 0.16  # differences in tone from the desk's
_SHADED = -0.1
_DARKER_THAN_SHADE = -0.75
_SMALLEST_SEED = 12  # mm²
_BLACK_LEVEL = 12.0  # added to each colour, so that noise gives black no tint


@dataclass(frozen=True, eq=False)
class Patches:
    labels: NDArray[np.int32]
    windows: dict[int, tuple[slice, slice]]  # round each patch
    slopes: Image  # how fast the tone changes at each pixel
    grain: float  # the slope that the bare desk seldom exceeds


def find_patches(overhead: Overhead) -> Patches:
    colors = cv2.GaussianBlur(overhead.colors.astype(np.float32), (5, 5), 0.9)
    tints = _tints(colors)
    brightness = cv2.transform(overhead.tones, np.full((1, 3), 1 / 3))
    desk = _bare_desk(cv2.merge([*cv2.split(tints), brightness]), overhead.is_blind)
    off_tint, lift = _length(tints - desk[..., :2]), cv2.blur(brightness - desk[..., 2], (3, 3))

    grid = np.s_[::3, ::3]
    in_view = ~overhead.is_blind[grid]
    tint_step = max(_TINT_STEP, 4 * _median(off_tint[grid][in_view]))
    roughness = 5 * _median(np.abs(lift[grid][in_view]))
    is_thing = (off_tint > tint_step) | (lift > max(_BRIGHTER, roughness)) | (lift < _DARKER_THAN_SHADE)
    is_thing &= ~overhead.is_blind

    tint_slopes = _slopes(tints)
    is_even = tint_slopes < max(_TINT_STEP / 3.5, 3.5 * _median(tint_slopes[grid][in_view]))
    seeds = _materials(_eroded(is_thing) & is_even, is_thing | overhead.is_arm, tints)
    seeds[_eroded(~is_thing)] = DESK
    labels = _grown(seeds, overhead)
    labels[(labels == DESK) & (lift < min(_SHADED, -roughness))] = SHADE
    labels[overhead.is_blind] = BLIND

    slopes = _slopes(overhead.tones)
    return Patches(labels, _windows(labels), slopes, 2.5 * _median(slopes[grid][in_view]))


def _tints(colors: Image) -> Image:
    """Two numbers for each colour, which light and shade leave alone."""
    opposed = np.array([[0.707, -0.707, 0, 0], [0.408, 0.408, -0.816, 0], [1, 1, 1, 3 * _BLACK_LEVEL]])
    first, second, total = cv2.split(cv2.transform(colors, opposed))
    return cv2.merge([first / total, second / total])


def _bare_desk(image: Image, is_blind: Mask) -> Image:
    """The tint and brightness that the desk would have with nothing on it: a smooth surface through most."""
    coarse = image[_GRID // 2 :: _GRID, _GRID // 2 :: _GRID]
    in_view = ~is_blind[_GRID // 2 :: _GRID, _GRID // 2 :: _GRID].ravel()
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
    return cv2.resize((terms @ weights).reshape(coarse.shape).astype(np.float32), image.shape[1::-1])


def _materials(is_core: Mask, is_covered: Mask, tints: Image) -> NDArray[np.int32]:
    """A label for each core. Those of one tint share it, if no bare desk lies between them."""
    count, cores, stats, _ = cv2.connectedComponentsWithStats(is_core.astype(np.uint8), connectivity=4)
    clumps = cv2.connectedComponents(is_covered.astype(np.uint8))[1]
    areas, members, inside = stats[:, cv2.CC_STAT_AREA], cores[is_core], tints[is_core]
    means = np.column_stack([np.bincount(members, inside[:, i], count) for i in (0, 1)]) / areas[:, None]
    clump_of = np.zeros(count, int)
    clump_of[members] = clumps[is_core]
    label_of = np.zeros(count, np.int32)
    materials: list[tuple[int, Array]] = []
    for core in 1 + np.argsort(-areas[1:]):
        if areas[core] < _SMALLEST_SEED:
            break
        alike = (
            index
            for index, (clump, tint) in enumerate(materials)
            if clump == clump_of[core] and np.linalg.norm(tint - means[core]) < _TINT_STEP
        )
        index = next(alike, len(materials))
        if index == len(materials):
            materials.append((clump_of[core], means[core]))
        label_of[core] = FIRST_PATCH + index
    return label_of[cores]


def _grown(seeds: NDArray[np.int32], overhead: Overhead) -> NDArray[np.int32]:
    """Give each pixel between the seeds to the one whose colour leads to it."""
    labels = cv2.watershed(overhead.colors, seeds)
    beside = cv2.dilate(labels.astype(np.int16), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.where(labels > 0, labels, np.maximum(beside, DESK))


def _windows(labels: NDArray[np.int32]) -> dict[int, tuple[slice, slice]]:
    from scipy.ndimage import find_objects

    found = enumerate(find_objects(labels), start=1)
    return {label: window for label, window in found if window and label >= FIRST_PATCH}


def _slopes(image: Image) -> Image:
    across, down = (cv2.Sobel(image, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    return cv2.sqrt(cv2.transform(across * across + down * down, np.ones((1, image.shape[2]))))


def _length(vectors: Image) -> Image:
    return cv2.magnitude(*cv2.split(vectors))


def _eroded(mask: Mask) -> Mask:
    return cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0


def _median(values: Image) -> float:
    return float(np.median(values))
