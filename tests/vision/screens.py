"""Drawn screens. Places and sizes are given for 100%, and `scale` is the HiDPI factor."""

import random
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

LIGHT, DARK = ("#ffffff", "#202124"), ("#16181d", "#c9d1d9")
PITCH = 18
_VERBS = ("Compiling", "Linking", "Fetching", "Checking", "Packing", "Copying", "Signing")
_NOUNS = ("parser", "network", "widgets", "storage", "graphics", "shell", "themes", "audio", "maps")


@cache
def font(size):
    return ImageFont.load_default(size)


def log_lines(count, seed=0):
    chance = random.Random(seed)
    return [f"{chance.choice(_VERBS)} {' '.join(chance.sample(_NOUNS, 2))}" for _ in range(count)]


class Screen:
    """Each method draws and returns the screen."""

    def __init__(self, width=480, height=270, scale=1, theme=LIGHT):
        self.scale, (self.paper, self.ink) = scale, theme
        self.image = Image.new("RGB", self._at(width, height), self.paper)
        self._draw = ImageDraw.Draw(self.image)

    @property
    def frame(self):
        return np.array(self.image)

    def text(self, x, y, *lines, size=13, color=None):
        for row, line in enumerate(lines):
            self._draw.text(self._at(x, y + row * PITCH), line, color or self.ink, font(size * self.scale))
        return self

    def box(self, x, y, width, height, color=None, outline=None):
        left, top, right, bottom = self._at(x, y, x + width, y + height)
        self._draw.rectangle((left, top, right - 1, bottom - 1), color or self.ink, outline)
        return self

    def dialog(self, x, y, *lines):
        return self.box(x, y, 220, 80, self.paper, "gray").text(x + 20, y + 24, *lines)

    def pointer(self, x, y):
        corners = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 18), (7, 12), (12, 12)]
        self._draw.polygon([self._at(x + dx, y + dy) for dx, dy in corners], "black", "white")
        return self

    def video(self, x, y, width, height, tick):
        colors = Image.frombytes("RGB", (8, 6), random.Random(tick).randbytes(144))
        self.image.paste(colors.resize(self._at(width, height), Image.Resampling.BILINEAR), self._at(x, y))
        return self

    def _at(self, *lengths):
        return tuple(round(length * self.scale) for length in lengths)
