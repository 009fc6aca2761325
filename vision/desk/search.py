"""Guesses, fits and chooses solids for every patch, and again for what the chosen ones leave or suggest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from vision.desk.camera import Array
from vision.desk.choosing import Choice, choose
from vision.desk.edges import Guess
from vision.desk.fitting import Fit, distinct, fit_all
from vision.desk.guesses import (
    from_curve,
    from_floor,
    from_outline,
    from_rim,
    from_side,
    from_top,
    rivals_of,
    stacked_with,
)
from vision.desk.masks import Image, Mask, area_of, closed, nearest, opened, outlines_of, quantile
from vision.desk.overhead import Chart, Overhead
from vision.desk.patches import RIM_GAP, Patches
from vision.desk.priors import is_plausible
from vision.desk.solids import Solid

_ROUNDS = 4  # enough to work down a stack of four
_SMALLEST_PART, _LARGEST_FACE = 50, 4000  # mm²
_SMALLEST_PAD = 1200  # mm²
_NARROWEST_SHADE, _WIDEST_MOVABLE = 14, 80  # mm on the map
_FLATTEST = 0.005  # the slope in tone that an even face may have, if noise gives it no more
_SHADE_STEP = 0.1  # in tone
_EVEN_SHADOW = 0.06  # in tone
_AROUND = np.array([(3, 0), (-3, 0), (0, 3), (0, -3), (2, 2), (2, -2), (-2, 2), (-2, -2)])

# A patterned cloth must not take minutes.
_MOST_PATCHES, _MOST_PARTS, _MOST_SHADES, _MOST_GUESSES = 150, 16, 24, 1200


def explain(overhead: Overhead, patches: Patches) -> dict[Fit, float]:
    """The fits that explain the patches best, each with its merit."""
    chart = overhead.chart
    fits: dict[int, list[Fit]] = defaultdict(list)
    choices: dict[int, Choice] = {}
    labels = list(patches.windows)[:_MOST_PATCHES]
    guesses = [(solid, label) for label in labels for solid in _first_guesses(label, patches, chart.eye)]
    tried: list[Guess] = []
    for _ in range(_ROUNDS):
        plausible = [(solid, label) for solid, label in guesses if is_plausible(solid, slack=1.15)]
        guesses = distinct(plausible[:_MOST_GUESSES], 1.5, tried)
        tried += guesses
        fitted = fit_all(guesses, overhead, patches)
        for fit in fitted:
            fits[fit.patch].append(fit)
        movables = [fit for each in choices.values() for fit in each.merits if not fit.solid.shape.is_fixed]
        to_choose = {fit.patch for fit in fitted} | {label for _, label in plausible if fits[label]}
        guesses = []
        for label in sorted(to_choose):
            before = choices[label].merits if label in choices else {}
            choices[label] = choice = choose(fits[label], patches, chart, movables)
            if news := [fit for fit in choice.merits if fit not in before]:
                guesses += _next_guesses(news, choice, patches, chart)
    return {fit: merit for choice in choices.values() for fit, merit in choice.merits.items()}


def _first_guesses(label: int, patches: Patches, eye: Array) -> Iterator[Solid]:
    """From the patch's outline, its even and its curved faces, and its darker and brighter parts."""
    window, corner = patches.around(label)
    is_own, survey = patches.labels[window] == label, patches.survey
    is_even = opened(is_own & (survey.slopes[window] < max(_FLATTEST, survey.noise)))
    is_desk_like, area = label >= patches.first_desk_like, is_own.sum()
    is_faint = is_desk_like and area < _SMALLEST_PAD and not patches.is_distinct[window][is_own].any()
    if is_faint and _is_one_shadow((survey.tones[window] - survey.desk_tones[window])[is_even]):
        return

    parts = _parts(is_own, corner)
    outlines = [*parts, np.concatenate(parts)] if len(parts) > 1 else parts
    for outline in outlines:
        yield from from_outline(outline, _is_open(outline, label, patches), eye)
    for face in _parts(is_even, corner):
        if area_of(face) < _LARGEST_FACE:
            yield from from_top(face, eye)
            yield from from_side(face, eye)
    if outlines and (is_desk_like or area > _LARGEST_FACE):  # there may be things of its colour in it
        for blob in _parts(opened(is_own & ~is_even, _NARROWEST_SHADE - 1), corner):
            yield from from_curve(blob, eye)
        for outline, is_dark in _shades(is_own, survey.tones[window], corner, outlines)[:_MOST_SHADES]:
            yield from _from_shade(outline, is_dark, label, patches, eye)


def _from_shade(outline: Array, is_dark: bool, label: int, patches: Patches, eye: Array) -> Iterator[Solid]:
    is_small, is_desk_like = np.ptp(outline, axis=0).max() < _WIDEST_MOVABLE, label >= patches.first_desk_like
    if is_small or is_desk_like:
        yield from from_outline(outline, _is_open(outline, label, patches), eye)
    if is_small and is_dark:  # as sides, beyond which a top of the ground's colour goes on unseen
        middle = outline.mean(axis=0)
        yield from from_outline(outline, (outline - middle) @ (middle - eye[:2]) > 0, eye)
    if not is_small and is_dark and is_desk_like:
        yield from from_rim(outline, eye)
    if not is_small and not is_dark:
        yield from from_floor(outline, eye)


def _is_one_shadow(lifts: Image) -> bool:
    """Whether tones, relative to the desk's, are all the desk's own or all of one shade."""
    shaded = lifts[np.abs(lifts) > _SHADE_STEP]
    return quantile(shaded, 0.95) - quantile(shaded, 0.05) < _EVEN_SHADOW and quantile(shaded, 0.95) <= 0


def _shades(is_own: Mask, tones: Image, corner: Array, known: Sequence[Array]) -> list[tuple[Array, bool]]:
    """The outlines of a patch's parts, and whether each is darker or brighter than the rest.

    One of them may be a thing without its shadow.
    """
    own_tones = tones[is_own][::3]
    low, high = quantile(own_tones, 0.02), quantile(own_tones, 0.98)
    boxes = [np.append(each.min(axis=0), each.max(axis=0)) for each in known]
    shades = []
    for level in np.arange(low + _SHADE_STEP, high - _SHADE_STEP / 2, _SHADE_STEP).tolist():
        is_darker = tones < level
        for is_dark in (True, False):
            for outline in _parts(closed(opened(is_own & (is_darker == is_dark)), RIM_GAP + 2), corner):
                box = np.append(outline.min(axis=0), outline.max(axis=0))
                if (box[2:] - box[:2]).min() > _NARROWEST_SHADE and np.abs(boxes - box).max(axis=1).min() > 3:
                    boxes.append(box)
                    shades.append((outline, is_dark))
    return shades


def _next_guesses(news: Sequence[Fit], choice: Choice, patches: Patches, chart: Chart) -> Iterator[Guess]:
    """For what a choice leaves of its patch, and what its newly chosen fits suggest."""
    label = news[0].patch
    for part in _parts(opened(choice.rest), choice.corner):
        around = part[:, None] + _AROUND
        is_taken = (nearest(patches.labels, around) == label) & ~nearest(choice.rest, around - choice.corner)
        is_open = _is_open(part, label, patches) | is_taken.any(axis=1)
        yield from ((solid, label) for solid in from_outline(part, is_open, chart.eye))
    for fit in news:
        yield from ((solid, label) for solid in rivals_of(fit.solid, chart.eye))
        for solid in stacked_with(fit.solid, chart.eye):
            corners = solid.level(solid.height / 2, chart)
            sides = (corners + corners[[1, 2, 3, 0]]) / 2
            front = sides[np.hypot(*(sides - chart.eye[:2]).T).argmin()]
            if (owner := int(nearest(patches.labels, front))) in patches.windows:
                yield solid, owner


def _is_open(outline: Array, label: int, patches: Patches) -> Mask:
    """Where a patch's outline meets something that may hide more of it."""
    return np.asarray(patches.is_foreign(outline[:, None] + _AROUND, label).any(axis=1))


def _parts(mask: Mask, corner: Array) -> list[Array]:
    return [outline + corner for outline in outlines_of(mask, _SMALLEST_PART)[:_MOST_PARTS]]
