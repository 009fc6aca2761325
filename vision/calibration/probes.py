"""Measures how far each patch of the background has slid since its signature was taken.

Desks are mostly grain and edges, which have no corners to track. So a patch is reduced to its brightness
along two lines, and each line tells of a shift along itself only.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.calibration.results import TILE, Probe, Signature
from vision.desk.camera import Array
from vision.frames import Frame

WIDTH = 640  # pixels; pictures are brought to this size, in which all lengths here are given
_REACH = 14  # the largest shift that is looked for
_DETAIL = (1.0, 4.0)  # finer is noise, coarser is lighting; standard deviations
_DARK = 16  # levels added before the logarithm, which would blow up the noise of black
_FAINTEST = 0.0008  # as a share of the brightness
_OVER_NOISE = 0.13  # of a pixel's noise: three times what filtering and averaging leave of it
_ALIKE = 0.9  # correlation
_UNRIVALLED = 0.08  # by which the best shift must beat another peak


@dataclass(frozen=True, eq=False)
class Slides:
    """Of the probes that were found again."""

    places: Array
    directions: Array
    lengths: Array
    replaced: float  # the share of all probes in whose place there is now another texture


def sign(frame: Frame, hidden: Sequence[Array]) -> Signature:
    """`hidden` are outlines, in the frame's pixels, of what is not background."""
    detail, faintest = _detail(frame)
    is_hidden = np.zeros(detail.shape, np.uint8)
    for outline in hidden:
        shrunk = np.clip(outline * WIDTH / frame.shape[1], -1e4, 1e4).astype(np.int32)
        cv2.fillConvexPoly(is_hidden, cv2.convexHull(shrunk), (1,))
    probes = []
    rows, columns = (np.linspace(4, side - TILE - 4, side // TILE).astype(int) for side in detail.shape)
    for top in rows.tolist():
        for left in columns.tolist():
            if is_hidden[top - 4 : top + TILE + 4, left - 4 : left + TILE + 4].any():
                continue
            x, y = left + TILE // 2, top + TILE // 2
            across_grain = _steepest(detail[top : top + TILE, left : left + TILE])
            angles = np.round([across_grain, across_grain + math.pi / 2], 3)
            profiles = _profiles(detail, np.array([(x, y)] * 2), angles, TILE)
            probes += [
                Probe(x, y, angle, (profile * 127 / np.abs(profile).max()).astype(np.int8).tobytes().hex())
                for angle, profile in zip(angles.tolist(), profiles, strict=True)
                if profile.std() > faintest
            ]
    return Signature(tuple(probes))


def slides(frame: Frame, signature: Signature) -> Slides:
    """The signature must have probes."""
    detail, faintest = _detail(frame)
    places = np.array([(probe.x, probe.y) for probe in signature.probes], dtype=float)
    angles = np.array([probe.angle for probe in signature.probes])
    then = np.array([np.frombuffer(bytes.fromhex(probe.profile), np.int8) for probe in signature.probes])
    now = sliding_window_view(_profiles(detail, places, angles, TILE + 2 * _REACH), TILE, axis=1)
    likeness = np.einsum("psl,pl->ps", _normalised(now), _normalised(then.astype(float)))

    before, middle, after = likeness[:, :-2], likeness[:, 1:-1], likeness[:, 2:]
    peaks = np.where((middle > before) & (middle >= after), middle, -1.0)
    second, best = np.sort(peaks, axis=1)[:, -2:].T
    found = np.flatnonzero((best > _ALIKE) & (best - second > _UNRIVALLED))
    at = found, peaks[found].argmax(axis=1)
    between = (after[at] - before[at]) / (2 * (2 * middle[at] - before[at] - after[at]))
    replaced = float(np.mean((now[:, _REACH].std(axis=1) > faintest) & (likeness[:, _REACH] < _ALIKE)))
    return Slides(places[found], _directions(angles[found]), at[1] + 1 - _REACH + between, replaced)


def _detail(frame: Frame) -> tuple[Array, float]:
    """The texture, whatever the light's strength, and how faint a profile of it can be trusted."""
    size = (WIDTH, round(frame.shape[0] * WIDTH / frame.shape[1]))
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY).astype(np.float32)
    light = np.log(cv2.resize(grey, size, interpolation=cv2.INTER_AREA) + _DARK)
    fine, coarse = (cv2.GaussianBlur(light, (0, 0), each) for each in _DETAIL)
    checkered = light[:-1:4, :-1:4] - light[1::4, :-1:4] - light[:-1:4, 1::4] + light[1::4, 1::4]
    noise = 0.74 * float(np.median(np.abs(checkered)))
    return np.asarray(fine - coarse), max(_FAINTEST, _OVER_NOISE * noise)


def _steepest(tile: Array) -> float:
    down, across = np.gradient(tile)
    return math.atan2(2 * np.sum(across * down), np.sum(across**2 - down**2)) / 2


def _directions(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _profiles(detail: Array, places: Array, angles: Array, length: int) -> Array:
    along = _directions(angles)[:, None, None] * (np.arange(length) - (length - 1) / 2)[:, None, None]
    across = _directions(angles + math.pi / 2)[:, None, None] * np.arange(1 - TILE / 2, TILE / 2, 2)[:, None]
    where = (places[:, None, None] + along + across).astype(np.float32).reshape(len(places), -1, 2)
    samples = cv2.remap(detail, where[..., 0], where[..., 1], cv2.INTER_LINEAR)
    return np.asarray(samples.reshape(len(places), length, -1).mean(axis=-1))


def _normalised(profiles: Array) -> Array:
    centred = profiles - profiles.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9))
