"""The arm's model alone, in one posture, with a caption and words that point at its parts."""

from __future__ import annotations

import math
from collections.abc import Mapping

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen

from app.ui.arm_setup.parts import KEY
from app.ui.look.appearance import Appearance
from app.ui.viewport import overlays
from app.ui.viewport.orbit import Orbit
from app.ui.viewport.viewport import Viewport
from robot.arm.so101 import HOME, So101
from robot.world.desk import Desk, Joints
from robot.world.things import Point

_WHOLE_ARM: tuple[Point, ...] = ((-0.07, 0, -0.02), (0.0, 0, 0.35), (0.40, 0, 0.35), (0.40, 0, 0))  # m
_FROM_THE_SIDE = Orbit(azimuth=112, elevation=-14)  # shows which jaw is on top
_DOT = 3  # px
_JITTER = 0.008  # rad; an encoder's flicker would keep the picture from ever being drawn crisply
_LIVE, _NOT_LIVE = f"{KEY}.live", f"{KEY}.not_live"

Callout = tuple[Point, int]  # what it points at, and how many pixels below that its words stand


class ArmView(Viewport):
    """It turns and zooms as the desk's view does. Keys are those of the `ui` table."""

    def __init__(self, appearance: Appearance) -> None:
        self._appearance, self._caption_key = appearance, _NOT_LIVE
        self._joints: Joints = HOME
        self._callouts: Mapping[str, Callout] = {}
        super().__init__(appearance.language)
        self.setMinimumSize(240, 170)
        self._follow_appearance()
        appearance.language_changed.connect(self._follow_appearance)
        appearance.theme_changed.connect(self._follow_appearance)

    @property
    def orbit(self) -> Orbit:
        points = (*_WHOLE_ARM, *So101().extremities(self._joints))
        return self._chosen_orbit or _FROM_THE_SIDE.framing(points, self._aspect)

    def follow(self, angles: Joints | None) -> None:
        """Show the real arm. With None it stays as it last was, and says so."""
        if angles is not None and math.dist(angles, self._joints) > _JITTER:
            self._joints = angles
        self.show_posture(self._joints, _NOT_LIVE if angles is None else _LIVE, {})

    def show_posture(self, joints: Joints, caption_key: str, callouts: Mapping[str, Callout]) -> None:
        if (caption_key, callouts) != (self._caption_key, self._callouts):
            self._caption_key, self._callouts = caption_key, callouts
            self._follow_appearance()
        self._joints = joints
        self.show_desk(Desk((), joints))

    def _follow_appearance(self) -> None:
        self.set_dark(self._appearance.is_dark)
        self.set_language(self._appearance.language)
        self.setAccessibleName(self._appearance.text(self._caption_key))
        self.setAccessibleDescription(", ".join(map(self._appearance.text, self._callouts)))

    def _paint_overlays(self, painter: QPainter) -> None:
        colors, text = self._colors, self._appearance.text
        overlays.paint_label(
            painter, self.rect(), QPointF(0, 0), text(self._caption_key), colors.text, colors.surface
        )
        for key, (point, drop) in self._callouts.items():
            if (pixel := self._lens.pixel_of(point)) is not None:
                spot = QPointF(*pixel)
                foot = spot + QPointF(0, drop)
                painter.setPen(QPen(QColor(colors.accent), 2))
                painter.setBrush(QColor(colors.accent))
                painter.drawLine(spot, foot - QPointF(0, _DOT))
                painter.drawEllipse(spot, _DOT, _DOT)
                overlays.paint_label(painter, self.rect(), foot, text(key), colors.on_accent, colors.accent)
        if self._shows_keys:
            overlays.paint_focus(painter, self.rect(), colors)
