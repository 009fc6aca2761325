"""Guesses, fits and chooses solids for every patch, and again for what the first ones leave."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.choosing import Choice, choose
from vision.desk.fitting import Fit, fit_all
from vision.desk.guesses import from_outline, from_top, is_plausible
from vision.desk.overhead import Mask, Overhead, nearest
from vision.desk.patches import BLIND, Patches
from vision.desk.solids import Solid

SMALLEST_PART = 60  # mm²
_ROUNDS = 3
_SMALLEST_FACE, _LARGEST_FACE = 70, 4000  # mm²
_MOST_PARTS = 8  # of one patch; a patterned cloth must not take minutes


def explain(overhead: Overhead, patches: Patches) -> dict[int, Choice]:
    """The best choice for each patch that looks like any solid."""
    eye = overhead.chart.eye
    fits: dict[int, list[Fit]] = {label: [] for label in patches.windows}
    choices: dict[int, Choice] = {}
    guesses = [(solid, label) for label in fits for solid in _first_guesses(label, patches, eye)]
    for _ in range(_ROUNDS):
        fitted = [fit for fit in fit_all(guesses, overhead, patches) if is_plausible(fit.solid)]
        for fit in fitted:
            fits[fit.patch].append(fit)
        guesses = []
        for label in sorted({fit.patch for fit in fitted}):
            before, choice = choices.get(label), choose(fits[label], label, patches, overhead.chart)
            choices[label] = choice
            if choice.fits and (before is None or before.fits != choice.fits):
                parts = parts_of(opened(choice.rest), choice.corner)
                guesses += [
                    (solid, label) for part in parts for solid in _wrapping(part, label, patches, eye, choice)
                ]
    return choices


def _first_guesses(label: int, patches: Patches, eye: Array) -> Iterator[Solid]:
    window = patches.windows[label]
    is_own, corner = patches.labels[window] == label, np.array([window[1].start, window[0].start], float)
    parts = parts_of(is_own, corner)
    for outline in [*parts, np.concatenate(parts)] if len(parts) > 1 else parts:
        yield from _wrapping(outline, label, patches, eye)
    is_flat = is_own & (patches.slopes[window] < max(0.012, patches.grain))
    for face in parts_of(opened(is_flat), corner):
        if _SMALLEST_FACE < cv2.contourArea(face.astype(np.float32)) < _LARGEST_FACE:
            yield from from_top(face, eye)


def _wrapping(
    outline: Array, label: int, patches: Patches, eye: Array, choice: Choice | None = None
) -> list[Solid]:
    around = outline[:, None] + [(2, 0), (-2, 0), (0, 2), (0, -2)]
    beside = nearest(patches.labels, around)
    is_open = (beside >= BLIND) & (beside != label)
    if choice is not None:
        is_open |= (beside == label) & ~nearest(choice.rest, around - choice.corner)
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
