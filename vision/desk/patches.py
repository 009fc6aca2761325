"""Divides what is not the bare desk into patches of one material."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.desk.camera import Array
from vision.desk.masks import Labels, Mask, Window, closed, eroded, nearest, opened, parts_of, without_holes
from vision.desk.overhead import DARK_LEVEL, Overhead
from vision.desk.survey import CLIPPED, OPPOSED, Survey, survey_of, tint_slopes, usual
from vision.frames import Frame

DESK, BLIND, _FIRST_PATCH = 1, 2, 3  # labels
RIM_GAP = 7  # mm; a lit rim leaves less than this between a container's dark walls

_TINT_STEP = 0.04  # the least difference in tint between two materials
_BRIGHTER = 0.16  # differences in tone from the desk's
_SHADED = 0.1
_DARKER_THAN_SHADE = -0.8
_SMALLEST_CORE = 12  # mm²
_LARGEST_ISLAND = 15_000  # mm²
_MOST_CORES = 300  # a patterned cloth must not take minutes


@dataclass(frozen=True, eq=False)
class Patches:
    survey: Survey
    labels: Labels
    windows: dict[int, Window]  # round each patch
    first_desk_like: int  # from this label on they have the desk's own tint: mostly shadows, but things too
    is_distinct: Mask  # neither the desk nor a shadow on it

    def around(self, label: int, margin: int = 0) -> tuple[Window, Array]:
        """The window round a patch, and its first corner."""
        rows, columns = self.windows[label]
        top, left = max(rows.start - margin, 0), max(columns.start - margin, 0)
        window = slice(top, rows.stop + margin), slice(left, columns.stop + margin)
        return window, np.array([left, top], float)

    def is_foreign(self, points: Array, own: ArrayLike) -> Mask:
        """Whether points show the arm, or a thing that is not of one's own patch."""
        labels = nearest(self.labels, points)
        return np.asarray((labels == BLIND) | (labels != own) & nearest(self.is_distinct, points))


def find_patches(overhead: Overhead) -> Patches:
    survey = survey_of(overhead)
    lifts = cv2.blur(survey.tones - survey.desk_tones, (3, 3))
    roughness = 4 * usual(np.abs(lifts), overhead)
    tint_step = max(_TINT_STEP, 4 * usual(survey.off_tints, overhead))
    is_striking = (lifts > max(_BRIGHTER, roughness)) | (lifts < _DARKER_THAN_SHADE)
    labels = _materials((is_striking | (survey.off_tints > tint_step)) & ~overhead.is_blind, survey, overhead)

    # Where the tint is the desk's, only shape can tell a thing from its shadow, so they share a patch.
    is_distinct, is_desk = labels >= _FIRST_PATCH, labels == DESK
    excesses = np.bincount(labels[is_distinct], survey.off_tints[is_distinct] - 1.4 * tint_step, _FIRST_PATCH)
    is_alike = (excesses < 0).take(labels)
    is_distinct &= is_striking | ~is_alike
    is_alike |= is_desk & (np.abs(lifts) > max(_SHADED, roughness))
    is_alike |= is_desk & closed(is_alike, RIM_GAP)
    is_alike |= _islands(is_desk & ~is_alike)
    labels[is_alike] = parts_of(is_alike)[1][is_alike] + len(excesses) - 1

    windows = _windows(labels)
    for label, window in windows.items():
        if label < len(excesses):  # what lies in or on a thing is no part of the desk, whatever its colour
            is_distinct[window] |= without_holes(labels[window] == label) & (labels[window] != BLIND)
    return Patches(survey, labels, windows, len(excesses), is_distinct)


def _materials(is_thing: Mask, survey: Survey, overhead: Overhead) -> Labels:
    """Labels cores of even tint, then gives each pixel between them to the one whose colour leads to it."""
    slopes = tint_slopes(survey.tints)
    is_even = slopes < max(_TINT_STEP / 3.5, 3.5 * usual(slopes, overhead))
    is_inside = eroded(is_thing)
    seeds = _labelled(opened(is_inside & is_even), is_thing | overhead.is_arm, overhead.colors)
    seeds[eroded(~is_thing)] = DESK
    cv2.watershed(overhead.colors, seeds)
    # The lines between labels get one too, and so does a print too fine to have a core of its own.
    for is_open, width in ((seeds <= 0, 3), ((seeds == DESK) & is_inside, 7)):
        beside = cv2.dilate(seeds.astype(np.int16), np.ones((width, width), np.uint8))
        seeds[is_open] = np.maximum(beside[is_open], DESK)
    seeds[overhead.is_blind] = BLIND
    return seeds


def _labelled(is_core: Mask, is_covered: Mask, colors: Frame) -> Labels:
    """A label for each core. Those of one tint share it, if no bare desk lies between them."""
    count, cores = parts_of(is_core)
    members = cores[is_core]
    areas = np.bincount(members, minlength=count)
    sums = np.column_stack([np.bincount(members, channel, count) for channel in colors[is_core].T])
    means = sums / np.maximum(areas, 1)[:, None]
    tints = means @ OPPOSED.T / (means.sum(axis=1, keepdims=True) + DARK_LEVEL)
    is_clipped = means.max(axis=1) >= CLIPPED
    clumps = np.zeros(count, int)
    clumps[members] = parts_of(is_covered)[1][is_core]

    label_of = np.zeros(count, np.int32)
    firsts: list[int] = []  # the largest core of each material
    for core in np.argsort(-areas)[: min(_MOST_CORES, (areas >= _SMALLEST_CORE).sum())]:
        steps = _TINT_STEP * np.where(is_clipped[firsts] | is_clipped[core], 2, 1)
        gaps = np.where(clumps[firsts] == clumps[core], _tint_gaps(tints[firsts], tints[core]) / steps, 1)
        if gaps.min(initial=1) < 1:
            label_of[core] = _FIRST_PATCH + gaps.argmin()
        else:
            label_of[core] = _FIRST_PATCH + len(firsts)
            firsts.append(core)
    return label_of.take(cores)


def _tint_gaps(tints: Array, other: Array) -> Array:
    """A difference in hue counts for more than one in saturation, which gloss and shade also change.

    Among greens and blues, saturation makes no other colour word and hardly counts, so glass stays whole.
    """
    gaps, middles = tints - other, (tints + other) / 2
    radial = (gaps * middles).sum(axis=1) / (np.linalg.norm(middles, axis=1) + 1e-9)
    palest = np.minimum(np.linalg.norm(tints, axis=1), np.linalg.norm(other))
    discounts = np.where(
        (middles[:, 0] < -_TINT_STEP) & (palest > 1.3 * _TINT_STEP), 0.97, np.minimum(5 * palest, 0.6)
    )
    return np.asarray(np.sqrt((gaps**2).sum(axis=1) - discounts * radial**2))


def _islands(is_desk: Mask) -> Mask:
    """Small areas of the desk's colour, which may be the top of a thing or the floor of a container."""
    parts = parts_of(is_desk)[1]
    is_small = 16 * np.bincount(parts[::4, ::4].ravel(), minlength=parts.max() + 1) < _LARGEST_ISLAND
    return np.asarray(is_small.take(parts) & is_desk)


def _windows(labels: Labels) -> dict[int, Window]:
    from scipy.ndimage import find_objects  # slow to import

    return {
        label: window
        for label, window in enumerate(find_objects(labels), start=1)
        if window and label >= _FIRST_PATCH and min(side.stop - side.start for side in window) >= 5
    }
