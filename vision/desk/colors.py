"""Puts a word to a colour."""

from __future__ import annotations

import colorsys

import numpy as np

from vision.desk.camera import Array
from vision.desk.overhead import Overhead

# Each word holds up to a hue, in degrees.
_HUES = (
    ("red", 16),
    ("orange", 40),
    ("yellow", 72),
    ("green", 166),
    ("cyan", 200),
    ("blue", 250),
    ("purple", 300),
    ("pink", 345),
    ("red", 360),
)


def white_of(overhead: Overhead) -> Array:
    """How a white thing would look in this picture."""
    return np.full(3, 240.0)


def word_for(color: Array, white: Array) -> str:
    """`color` is that of a well-lit face."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(color / white).tolist())
    if value < 0.24:
        return "black"
    if saturation < 0.22:
        return "white" if value > 0.76 else "gray"
    word = next(word for word, most in _HUES if 360 * hue <= most)
    if word == "orange" and value < 0.68:
        return "brown"
    return "pink" if word == "red" and saturation < 0.5 else word
