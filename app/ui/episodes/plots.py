"""Each joint of an episode over time: as measured, and as commanded."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QWidget

from app.ui.look.appearance import Appearance
from robot.arm.so101 import So101
from robot.episodes.episode import Episode, Floats

_LEGEND, _NAMES, _GAP = 20, 92, 3  # px
_SWATCH = 16
_LEAST_SPAN = 10.0  # degrees, or the tremor of a joint that stands still would look like motion
_MOST_POINTS = 400
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class JointPlots(QWidget):
    tick_chosen = Signal(int)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._episode: Episode | None = None
        self._tick: int | None = None
        self._drawn: QPixmap | None = None  # all but the cursor, which moves thirty times a second
        self.setMinimumHeight(150)
        self._redraw()
        appearance.language_changed.connect(self._redraw)
        appearance.theme_changed.connect(self._redraw)

    def sizeHint(self) -> QSize:
        return QSize(300, 215)

    def show_episode(self, episode: Episode | None) -> None:
        if episode is not self._episode:
            self._episode, self._tick = episode, None
            self._redraw()

    def show_tick(self, tick: int | None) -> None:
        self._tick = tick
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._episode is not None and event.position().x() >= _NAMES:
            share = min((event.position().x() - _NAMES) / self._area.width(), 1.0)
            self.tick_chosen.emit(round(share * (self._episode.summary.ticks - 1)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._episode is None:
            return
        self._drawn = self._drawn or self._draw(self._episode)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._drawn)
            if self._tick is not None:
                painter.setPen(QColor(self._appearance.palette.text))
                painter.drawLine(self._line_at(self._tick, self._episode))

    @property
    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_NAMES, _LEGEND, -1, 0)

    def _line_at(self, tick: int, episode: Episode) -> QLineF:
        x = _NAMES + self._area.width() * tick / max(episode.summary.ticks - 1, 1)
        return QLineF(x, _LEGEND, x, self.height() - _GAP)

    def _redraw(self) -> None:
        self._drawn = None
        self.setAccessibleName(self._appearance.text("episodes.plots"))
        self.update()

    def _draw(self, episode: Episode) -> QPixmap:
        palette, names, area = self._appearance.palette, episode.summary.joint_names, self._area
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        pens = {
            "measured": QPen(QColor(palette.accent), 1.6),
            "commanded": QPen(QColor(palette.warning), 1.2, Qt.PenStyle.DashLine),
        }
        font = self.font()
        font.setPointSizeF(8.5)
        height = area.height() / len(names)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            self._draw_legend(painter, pens)
            for index, name in enumerate(names):
                strip = QRectF(area.x(), area.y() + index * height, area.width(), height - _GAP)
                curves = np.degrees([episode.state[:, index], episode.action[:, index]])
                self._draw_joint(painter, strip, name, np.nan_to_num(curves), list(pens.values()))
            painter.setPen(QPen(QColor(palette.outline), 1, Qt.PenStyle.DotLine))
            painter.drawLines([self._line_at(span.start, episode) for span in episode.summary.skills[1:]])
        return picture

    def _draw_legend(self, painter: QPainter, pens: dict[str, QPen]) -> None:
        left, middle = float(_NAMES), _LEGEND / 2 - 1
        for key, pen in pens.items():
            words = self._appearance.text(f"episodes.{key}")
            painter.setPen(pen)
            painter.drawLine(QLineF(left, middle, left + _SWATCH, middle))
            painter.setPen(QColor(self._appearance.palette.muted))
            painter.drawText(QRectF(left + _SWATCH + 5, 0, self.width(), 2 * middle), _LEFT, words)
            left += painter.fontMetrics().horizontalAdvance(words) + 2 * _SWATCH + 5

    def _draw_joint(
        self, painter: QPainter, strip: QRectF, name: str, curves: Floats, pens: list[QPen]
    ) -> None:
        palette, metrics = self._appearance.palette, painter.fontMetrics()
        low, high = float(curves.min()), float(curves.max())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.inset))
        painter.drawRoundedRect(strip, 4, 4)

        title = self._appearance.text(f"arm.joint.{name}") if name in So101.joint_names else name
        lines = [(palette.text, title), (palette.muted, f"{round(low)}° … {round(high)}°")]
        lines = lines if strip.height() + _GAP >= 2 * metrics.ascent() else lines[:1]
        for index, (color, words) in enumerate(lines):
            share = strip.height() / len(lines)
            box = QRectF(0, strip.y() + index * share, _NAMES - 4, share)
            painter.setPen(QColor(color))
            elided = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box, _LEFT | Qt.TextFlag.TextDontClip, elided)

        count = min(curves.shape[1], _MOST_POINTS)
        ticks = np.linspace(0, curves.shape[1] - 1, count).round().astype(int)
        xs = np.linspace(strip.left(), strip.right(), count).tolist()
        scale = (strip.height() - 2 * _GAP) / max(high - low, _LEAST_SPAN)
        for curve, pen in zip(curves, pens, strict=True):
            ys = (strip.center().y() - (curve[ticks] - (low + high) / 2) * scale).tolist()
            painter.setPen(pen)
            painter.drawPolyline(QPolygonF(list(map(QPointF, xs, ys))))
