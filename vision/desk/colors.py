"""Puts a word to the colour of a thing."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence

import numpy as np

from vision.desk.camera import Array
from vision.desk.masks import Window, eroded, filled, quantile, window_round
from vision.desk.overhead import Overhead
from vision.desk.patches import Patches
from vision.desk.solids import Solid

# Each word holds up to a hue, in degrees.
_HUES = {
    "red": 15,
    "orange": 39,
    "yellow": 72,
    "green": 166,
    "cyan": 200,
    "blue": 250,
    "purple": 300,
    "pink": 345,
}
_USUAL_WHITE, _DIMMEST_WHITE = 245.0, 140.0
_ARM_LIGHT = 0.9  # of the light on a top; little of the arm faces straight up
_SIDE_LIGHT = 0.66  # of the light on a top


def color_words(solids: Sequence[Solid], overhead: Overhead, patches: Patches) -> list[str]:
    white = _white(overhead, patches)
    return [word_for(_color_of(solid, solids, overhead, patches) / white) for solid in solids]


def word_for(color: Array) -> str:
    """`color` is red, green and blue as shares of what a white thing would show in its place."""
    hue, saturation, value = colorsys.rgb_to_hsv(*color.tolist())
    if value < 0.18 or (value < 0.28 and saturation < 0.4):
        return "black"
    if saturation < 0.2:
        return "white" if value > 0.76 else "gray"
    word = next((word for word, most in _HUES.items() if 360 * hue <= most), "red")
    if word == "orange" and value < (0.66 if saturation < 0.7 else 0.5):
        return "brown"
    return "pink" if word == "red" and saturation < 0.5 else word


def _white(overhead: Overhead, patches: Patches) -> Array:
    """How white looks under this light: as the arm's brightest parts do, if the arm is white."""
    is_inside = eroded(overhead.is_arm[::3, ::3], 5)
    if is_inside.sum() > 50:
        colors = overhead.colors[::3, ::3][is_inside] * _evening(patches, np.s_[::3, ::3])[is_inside, None]
        white = _brighter(colors, 0.88, 0.98)
        if white.min() > 0.72 * white.max() and white.mean() > _DIMMEST_WHITE:
            return white / _ARM_LIGHT
    return np.full(3, _USUAL_WHITE)


def _color_of(solid: Solid, solids: Sequence[Solid], overhead: Overhead, patches: Patches) -> Array:
    """The colour of its top or, with that hidden, what its sides make likely."""
    chart = overhead.chart
    silhouette = solid.silhouette(chart)
    window, corner = window_round(silhouette)
    labels = patches.labels[window]
    shows = whole = filled(silhouette - corner, labels.shape)
    for other in solids:
        is_above = (other.base, not other.shape.is_fixed) > (solid.base, not solid.shape.is_fixed)
        if is_above and solid.distance_to(other) < solid.length + solid.width + other.top:
            shows = shows & ~filled(other.silhouette(chart) - corner, labels.shape, margin=1)
    shows = shows & ~overhead.is_blind[window]
    shows = shows if shows.any() else whole
    shows = shows & (labels == np.bincount(labels[shows]).argmax())
    top = shows & filled(solid.level(solid.top, chart) - corner, labels.shape, margin=-2)
    colors = overhead.colors[window] * _evening(patches, window)[..., None]
    if solid.shape.is_fixed:
        return _brighter(colors[shows], 0.8, 0.95)
    return (
        _brighter(colors[top], 0.5, 0.9)
        if top.sum() > 25
        else _brighter(colors[shows], 0.4, 0.8) / _SIDE_LIGHT
    )


def _evening(patches: Patches, window: Window) -> Array:
    """Gains that undo dark corners and uneven light, as the desk shows them."""
    tones = patches.survey.desk_tones
    return np.asarray(np.exp(quantile(tones[::40, ::40].ravel(), 0.5) - tones[window]))


def _brighter(colors: Array, least: float, most: float) -> Array:
    """The mean of the colours between two quantiles of brightness."""
    order = np.argsort(colors.sum(axis=1))
    return np.asarray(colors[order[int(len(order) * least) : int(len(order) * most) + 1]].mean(axis=0))
