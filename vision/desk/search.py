"""Guesses, fits and chooses solids for every patch, and again for what the first ones leave."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.choosing import Choice, choose
from vision.desk.fitting import Fit, fit_all
from vision.desk.guesses import (
    from_neighbour,
    from_outline,
    from_rim,
    from_side,
    from_top,
    is_nearly_cube,
    is_plausible,
)
from vision.desk.overhead import Chart, Image, Mask, Overhead, nearest
from vision.desk.patches import Patches
from vision.desk.solids import Solid

SMALLEST_PART = 50  # mm²
_ROUNDS = 4
_LARGEST_MOVABLE = 80  # mm on the map
_SHADE_STEP = 0.1  # in tone
_RIM = np.ones((9, 9), np.uint8)
_SMALLEST_FACE, _LARGEST_FACE = 50, 4000  # mm²
_MOST_PARTS = 16  # of one patch; a patterned cloth must not take minutes


def explain(overhead: Overhead, patches: Patches) -> dict[int, Choice]:
    """The best choice for each patch that looks like any solid."""
    eye = overhead.chart.eye
    fits: dict[int, list[Fit]] = {label: [] for label in patches.windows}
    choices: dict[int, Choice] = {}
    guesses = [(solid, label) for label in fits for solid in _first_guesses(label, patches, eye)]
    for _ in range(_ROUNDS):
        fitted = [fit for fit in fit_all(guesses, overhead, patches) if is_plausible(fit.solid)]
        guesses = []
        for fit in fitted:
            if not is_nearly_cube(fit.solid):
                fits[fit.patch].append(fit)
        movables = [
            fit.solid for each in choices.values() for fit in each.merits if not fit.solid.shape.is_fixed
        ]
        for label in sorted({fit.patch for fit in fitted if fits[fit.patch]}):
            before = choices[label].merits if label in choices else {}
            choices[label] = choice = choose(fits[label], label, patches, overhead.chart, movables)
            if news := [fit for fit in choice.merits if fit not in before]:
                guesses += _next_guesses(news, choice, patches, overhead.chart)
    return choices


def _first_guesses(label: int, patches: Patches, eye: Array) -> Iterator[Solid]:
    window, corner = patches.around(label)
    is_own = patches.labels[window] == label
    parts = parts_of(is_own, corner)
    if not parts:
        return
    outlines = [*parts, np.concatenate(parts)] if len(parts) > 1 else parts
    for outline in outlines:
        yield from _wrapping(outline, label, patches, eye)
    if label in patches.desk_like or is_own.sum() > _LARGEST_FACE:
        for outline, is_dark in _shades(is_own, patches.tones[window], corner, outlines):
            if np.ptp(outline, axis=0).max() < _LARGEST_MOVABLE:
                yield from _wrapping(outline, label, patches, eye)
                if is_dark:
                    yield from from_outline(outline, _faces_away(outline, eye), eye)
            elif label in patches.desk_like:
                yield from _wrapping(outline, label, patches, eye)
                yield from from_rim(outline, eye)
    is_flat = is_own & (patches.slopes[window] < max(0.008, patches.grain))
    for face in parts_of(opened(is_flat), corner):
        if _SMALLEST_FACE < cv2.contourArea(face.astype(np.float32)) < _LARGEST_FACE:
            yield from from_top(face, eye)
            yield from from_side(face, eye)


def _shades(is_own: Mask, tones: Image, corner: Array, known: list[Array]) -> Iterator[tuple[Array, bool]]:
    """Outlines of the darker and the brighter parts of a patch, which may be a thing without its shadow."""
    low, high = np.percentile(tones[is_own][::3], (2, 98))
    boxes = [np.array([each.min(axis=0), each.max(axis=0)]) for each in known]
    for level in np.arange(low + _SHADE_STEP, high - _SHADE_STEP / 2, _SHADE_STEP):
        for is_dark in (True, False):
            mask = opened(is_own & ((tones < level) == is_dark)).view(np.uint8)
            for outline in parts_of(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _RIM) > 0, corner):
                box = np.array([outline.min(axis=0), outline.max(axis=0)])
                if np.ptp(box, axis=0).min() > 14 and np.abs(boxes - box).max(axis=(1, 2)).min() > 3:
                    boxes.append(box)
                    yield outline, is_dark


def _faces_away(outline: Array, eye: Array) -> Mask:
    """Which points lie on the side away from the camera, where a top may go on unseen beyond dark sides."""
    middle = outline.mean(axis=0)
    return np.asarray((outline - middle) @ (middle - eye[:2]) > 0)


def _next_guesses(
    news: list[Fit], choice: Choice, patches: Patches, chart: Chart
) -> Iterator[tuple[Solid, int]]:
    """Guesses for what a choice leaves of its patch, and those that its newly chosen fits suggest."""
    label = news[0].patch
    for part in parts_of(opened(choice.rest), choice.corner):
        yield from ((solid, label) for solid in _wrapping(part, label, patches, chart.eye, choice))
    for fit in news:
        for solid in from_neighbour(fit.solid, chart.eye):
            if solid.shape.is_fixed:
                yield solid, label
                continue
            front = solid.level(solid.height / 2, chart)
            front = (front + np.roll(front, 1, axis=0)) / 2
            spot = front[np.argmin(np.hypot(*(front - chart.eye[:2]).T))]
            if (owner := int(nearest(patches.labels, spot))) in patches.windows:
                yield solid, owner


def _wrapping(
    outline: Array, label: int, patches: Patches, eye: Array, choice: Choice | None = None
) -> list[Solid]:
    around = outline[:, None] + [(3, 0), (-3, 0), (0, 3), (0, -3), (2, 2), (2, -2), (-2, 2), (-2, -2)]
    is_open = patches.is_foreign(around, label)
    if choice is not None:
        is_open |= (nearest(patches.labels, around) == label) & ~nearest(choice.rest, around - choice.corner)
    return from_outline(outline, is_open.any(axis=1), eye)


def parts_of(mask: Mask, corner: Array) -> list[Array]:
    """The outlines of a mask's larger parts, on the map."""
    contours, nesting = cv2.findContours(mask.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    outer = [contour for index, contour in enumerate(contours) if nesting[0, index, 3] < 0]
    largest = sorted(outer, key=cv2.contourArea, reverse=True)[:_MOST_PARTS]
    return [contour[:, 0] + corner for contour in largest if cv2.contourArea(contour) >= SMALLEST_PART]


def opened(mask: Mask) -> Mask:
    """Without its slivers."""
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
