"""Paints the ball's face, 100 units square. Each mood has shapes of its own, not just a colour."""

from __future__ import annotations

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, QRadialGradient

from app.ui.modes.mood import Mood

CENTRE = QPointF(50, 48)
RADIUS = 42.0  # with the rim
BADGE = QRectF(68, 3, 28, 28)
MOON = QRectF(6, 5, 22, 22)
RIM = QColor("#ffffff")  # sets it off from any wallpaper

_TAG = QRectF(32.5, 81.5, 35, 16)  # between the two lower buttons
_INK = QColor("#0b2b30")
_CUBE = QColor("#ffc857")
_BLUSH = QColor(255, 178, 184, 235)
_TEAL = ("#7aeed8", "#25bfab", "#0d8580")  # lit, middle, shaded
_SKINS = {
    Mood.NEEDS_YOU: ("#ffeaa6", "#ffc545", "#e8921c"),
    Mood.HALTED: ("#ffc2b8", "#f2796d", "#c23f3c"),
    Mood.LIMP: ("#dcebf2", "#a3bfcc", "#6c8c9c"),
}
_EYES = (-14.0, 14.0)  # from the centre


@dataclass(frozen=True)
class Pose:
    openness: float = 1.0  # of the eyes, from 0 to 1
    phase: float = 0.0  # of a looping animation, from 0 to 1
    glance: float = 0.0  # from -1, left, to 1, right
    size: float = 1.0


def paint_face(painter: QPainter, mood: Mood, pose: Pose, *, is_quiet: bool, has_shadow: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.translate(CENTRE)
    painter.scale(pose.size, pose.size)
    if has_shadow:
        _shadow(painter)
    _body(painter, mood)
    _FEATURES[mood](painter, pose)
    painter.restore()
    if mood in BADGED:
        painter.save()
        _badge(painter, BADGE)
        BADGED[mood](painter, pose)
        painter.restore()
    if is_quiet:
        painter.save()
        _badge(painter, MOON)
        _moon(painter)
        painter.restore()


def tag_shape() -> QPainterPath:
    shape = QPainterPath()
    shape.addRoundedRect(_TAG, 5, 5)
    return shape


def paint_tag(painter: QPainter, text: str, paper: QColor, ink: QColor) -> None:
    """A word on the chin, for which arm obeys."""
    _pen(painter, RIM, 1.5)
    painter.setBrush(paper)
    painter.drawPath(tag_shape())
    font = painter.font()
    font.setPixelSize(10)
    font.setWeight(QFont.Weight.Bold)
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(_TAG, Qt.AlignmentFlag.AlignCenter, text)


def _fill(painter: QPainter, paint: QColor | QRadialGradient) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(paint)


def _oval(painter: QPainter, paint: QColor | QRadialGradient, x: float, y: float, *radii: float) -> None:
    _fill(painter, paint)
    painter.drawEllipse(QPointF(x, y), radii[0], radii[-1])


def _pen(painter: QPainter, color: QColor, width: float) -> None:
    painter.setPen(QPen(color, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _line(painter: QPainter, *points: tuple[float, float], color: QColor = _INK, width: float = 2.6) -> None:
    _pen(painter, color, width)
    painter.drawPolyline([QPointF(*point) for point in points])


def _arc(painter: QPainter, x: float, y: float, half_width: float, sag: float, width: float = 2.6) -> None:
    """A smile, or with a negative `sag`, a brow."""
    path = QPainterPath(QPointF(x - half_width, y))
    path.quadTo(x, y + 2 * sag, x + half_width, y)
    _pen(painter, _INK, width)
    painter.drawPath(path)


def _shadow(painter: QPainter) -> None:
    reach = RADIUS + 6
    shade = QRadialGradient(0, 2, reach)
    shade.setColorAt(0.8, QColor(0, 0, 0, 90))
    shade.setColorAt(1, QColor(0, 0, 0, 0))
    _oval(painter, shade, 0, 2, reach)


def _body(painter: QPainter, mood: Mood) -> None:
    skin = QRadialGradient(-12, -20, 68)
    for stop, color in zip((0, 0.55, 1), _SKINS.get(mood, _TEAL), strict=True):
        skin.setColorAt(stop, QColor(color))
    _oval(painter, RIM, 0, 0, RADIUS)
    _oval(painter, skin, 0, 0, RADIUS - 2.5)
    _pen(painter, QColor(255, 255, 255, 130), 3)
    painter.drawArc(QRectF(-33, -33, 66, 66), 108 * 16, 30 * 16)  # a gleam; Qt counts in 1/16 degree


def _eyes(painter: QPainter, pose: Pose, dx: float = 0, dy: float = 0, height: float = 8.2) -> None:
    for x in _EYES:
        if pose.openness < 0.3:
            _arc(painter, x + dx, dy - 2, 5.5, 2)
            continue
        _oval(painter, _INK, x + dx, dy - 3, 6, height * pose.openness)
        _oval(painter, RIM, x + dx - 1.8, dy - 3 - 0.4 * height * pose.openness, 2.3)
        _oval(painter, QColor(255, 255, 255, 150), x + dx + 2.2, dy - 3 + 0.4 * height * pose.openness, 1.1)


def _cheeks(painter: QPainter, dx: float = 0) -> None:
    for x in (-24, 24):
        _oval(painter, _BLUSH, x + dx, 8, 5.5, 3.4)


def _idle(painter: QPainter, pose: Pose) -> None:
    _cheeks(painter)
    _eyes(painter, pose)
    _arc(painter, 0, 10, 6, 3.4)


def _thinking(painter: QPainter, pose: Pose) -> None:
    _cheeks(painter, 1)
    _eyes(painter, pose, 3 + math.sin(math.tau * pose.phase), -3, 7)
    _arc(painter, -12, -19, 5, -2)
    _line(painter, (-2, 12), (8, 10))


def _moving(painter: QPainter, pose: Pose) -> None:
    sway = 2.5 * math.sin(math.tau * pose.phase)
    _pen(painter, RIM, 2.6)
    for start in (0, 180):  # two streaks that circle it
        painter.drawArc(QRectF(-36, -36, 72, 72), round((start - 360 * pose.phase) * 16), 60 * 16)
    _cheeks(painter, sway / 2)
    for x in _EYES:
        _arc(painter, sway + x, 0, 6, -6.5, width=3.6)
    grin = QPainterPath(QPointF(sway - 8.5, 8))
    grin.cubicTo(sway - 8, 22, sway + 8, 22, sway + 8.5, 8)
    painter.fillPath(grin, _INK)
    _oval(painter, QColor("#ff8f8a"), sway, 15.7, 3.4, 1.9)


def _watching(painter: QPainter, pose: Pose) -> None:
    """Through round glasses."""
    for side in (-1, 1):
        x = side * 15.5
        _oval(painter, _INK, x, -4, 14)
        _oval(painter, RIM, x, -4, 11.4)
        _line(painter, (side * 29, -6), (side * 37, -9))
        if pose.openness < 0.3:
            _arc(painter, x, -4, 5.5, 2)
        else:
            _oval(painter, _INK, x + 4 * pose.glance, -3.5, 5.4, 5.4 * pose.openness)
            _oval(painter, RIM, x + 4 * pose.glance - 1.6, -5.3, 1.7)
    _line(painter, (-2, -6), (2, -6))
    _arc(painter, 0, 16, 4, 1.6)


def _needs_you(painter: QPainter, pose: Pose) -> None:
    _cheeks(painter)
    _eyes(painter, pose, height=9)
    for x in _EYES:
        _arc(painter, x, -18, 5, -2)
    _oval(painter, _INK, 0, 14, 4, 5)


def _halted(painter: QPainter, pose: Pose) -> None:
    for x in _EYES:
        _line(painter, (x - 5, -8), (x + 5, 2), width=3.4)
        _line(painter, (x - 5, 2), (x + 5, -8), width=3.4)
    _line(painter, (-9, 14), (-4.5, 11.5), (0, 14), (4.5, 11.5), (9, 14))


def _limp(painter: QPainter, pose: Pose) -> None:
    """Asleep."""
    _cheeks(painter)
    for x in _EYES:
        _arc(painter, x, -1, 7, 3.5, width=3.2)
    _oval(painter, _INK, 0, 15, 3, 2.4)
    _line(painter, (13, -27), (22, -27), (13, -17), (22, -17))


def _badge(painter: QPainter, rect: QRectF) -> None:
    """Leaves the origin at its centre."""
    painter.translate(rect.center())
    _oval(painter, RIM, 0, 0, rect.width() / 2)
    _oval(painter, _INK, 0, 0, rect.width() / 2 - 2)


def _dots(painter: QPainter, pose: Pose) -> None:
    for index in (-1, 0, 1):
        lift = max(math.sin(math.tau * (pose.phase - index / 6)), 0)
        _oval(painter, RIM, 6 * index, 1 - 3 * lift, 2)


def _gripper(painter: QPainter, pose: Pose) -> None:
    painter.rotate(14 * math.sin(math.tau * pose.phase))
    _line(painter, (0, -9), (0, -5), color=RIM, width=2.4)
    _line(painter, (-5.5, 3), (-5.5, -4), (5.5, -4), (5.5, 3), color=RIM, width=2)
    _fill(painter, _CUBE)
    painter.drawRoundedRect(QRectF(-3.7, -0.5, 7.4, 7.4), 1.5, 1.5)


def _exclamation(painter: QPainter, pose: Pose) -> None:
    _line(painter, (0, -6), (0, 1), color=_CUBE, width=3.6)
    _oval(painter, _CUBE, 0, 6, 2.1)


def _moon(painter: QPainter) -> None:
    _oval(painter, _CUBE, 0, 0, 5.6)
    _oval(painter, _INK, 2.8, -2.2, 4.6)


_FEATURES = {
    Mood.IDLE: _idle,
    Mood.THINKING: _thinking,
    Mood.MOVING: _moving,
    Mood.WATCHING: _watching,
    Mood.NEEDS_YOU: _needs_you,
    Mood.HALTED: _halted,
    Mood.LIMP: _limp,
}
BADGED = {Mood.THINKING: _dots, Mood.MOVING: _gripper, Mood.NEEDS_YOU: _exclamation}
