"""Plays an episode where the desk is usually shown. It knows nothing of the arm, so it cannot move it."""

from __future__ import annotations

from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from app.core.episodes.words import event_in_words
from app.core.wording import Wording
from app.ui.controls import Button, IconButton, PlainLabel, column, rounded, row
from app.ui.look.appearance import Appearance
from app.ui.viewport import Viewport, overlays
from robot.episodes.episode import Episode, EventKind, Summary
from robot.world.things import Thing

FRAME_MS = 33
_HANDLE = 8  # px from each end of the scrubber to the middle of its handle
_MARKS = 5  # px high
_EVENT_SECONDS = 1.0  # for which an event is the caption
_LONGEST_TEXT = 200  # characters


class ReplayView(Viewport):
    """It can be turned and zoomed, but its things cannot be chosen or moved."""

    def __init__(self, appearance: Appearance, lender: Viewport) -> None:
        super().__init__(appearance.language)
        self._lender = lender
        self.sentence = ""

    def _thing_at(self, at: QPointF) -> Thing | None:
        return None

    def _step_selection(self, step: int) -> None:
        """Nothing can be selected."""

    def _paint_overlays(self, painter: QPainter) -> None:
        colors, text = self._colors, self._wording.text
        painter.setPen(QPen(QColor(colors.warning), 3))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)
        room = self.rect().adjusted(0, 0, -self._reset_button.width() - overlays.MARGIN, 0)
        badge = text("ui.episodes.player.badge", sentence=self.sentence)
        overlays.paint_label(painter, room, QPointF(), badge, colors.surface, colors.warning)
        overlays.paint_hint(painter, self.rect(), text("ui.episodes.player.hint"), colors)


class Scrubber(QSlider):
    """Under it is a bar for each skill, and above it a mark for each safety event."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._appearance = appearance
        self._summary: Summary | None = None
        self.setFixedHeight(24 + 2 * _MARKS)

    def show_summary(self, summary: Summary) -> None:
        self._summary = summary
        self.setRange(0, summary.ticks - 1)
        self.setPageStep(summary.rate)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle comes to the pointer, where Qt would take one step towards it."""
        share = (event.position().x() - _HANDLE) / (self.width() - 2 * _HANDLE)
        self.setValue(round(share * self.maximum()))
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (summary := self._summary) is None:
            return
        palette, scale = self._appearance.palette, (self.width() - 2 * _HANDLE) / summary.ticks
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for span in summary.skills:
                is_current = span.start <= self.value() < span.end
                color = palette.accent if is_current else palette.outline
                painter.setBrush(QColor(color if span.went_well else palette.danger))
                width = max((span.end - span.start) * scale - 3, 1)
                bar = QRectF(_HANDLE + span.start * scale, self.height() - _MARKS, width, _MARKS)
                painter.drawRoundedRect(bar, _MARKS / 2, _MARKS / 2)
            colors = {EventKind.APPROVAL: palette.warning, EventKind.WAIT: palette.outline}
            for each in summary.events:
                painter.setBrush(QColor(colors.get(each.kind, palette.danger)))
                painter.drawEllipse(QPointF(_HANDLE + each.tick * scale, 4), 3, 3)


class EpisodePlayer(QWidget):
    moved = Signal(int)  # to a tick

    def __init__(self, appearance: Appearance, lender: Viewport) -> None:
        super().__init__()
        self._appearance = appearance
        self.episode: Episode | None = None
        self.view, self.scrubber = ReplayView(appearance, lender), Scrubber(appearance)
        self.play_button = IconButton(appearance, "episodes.player.play", "play")
        self.leave_button = Button(appearance, "episodes.player.leave", "compact", icon="close")
        self.time, self.caption = PlainLabel(style="hint"), PlainLabel(style="strong")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._clock, self._first_tick = QElapsedTimer(), 0
        self._ticker = QTimer(self, interval=FRAME_MS)

        picture = rounded(appearance, self.view)
        picture.setContentsMargins(0, 0, 0, 0)
        words = row(self.caption, self.time, self.leave_button, margins=(8, 0, 0, 0))
        words.setStretchFactor(self.caption, 1)
        layout = column(picture, row(self.play_button, self.scrubber, spacing=4), words, spacing=4)
        layout.setStretchFactor(picture, 1)
        self.setLayout(layout)

        self._ticker.timeout.connect(self._advance)
        self.play_button.clicked.connect(lambda: self._set_playing(not self.is_playing))
        self.scrubber.valueChanged.connect(self._show_tick)
        self.scrubber.sliderPressed.connect(lambda: self._set_playing(False))
        self.scrubber.actionTriggered.connect(lambda: self._set_playing(False))
        appearance.language_changed.connect(self._translate)
        appearance.theme_changed.connect(lambda: self.view.set_dark(appearance.is_dark))
        self.view.set_dark(appearance.is_dark)
        self._translate()

    @property
    def is_playing(self) -> bool:
        return self._ticker.isActive()

    def play(self, episode: Episode) -> None:
        self.episode, self.view.sentence = episode, episode.summary.sentence[:_LONGEST_TEXT]
        self.scrubber.show_summary(episode.summary)
        self.seek(0)
        self._set_playing(True)

    def seek(self, tick: int) -> None:
        self._set_playing(False)
        self.scrubber.setValue(tick)
        self._show_tick()

    def stop(self) -> None:
        self._set_playing(False)
        self.episode = None
        self.view.rest()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_tick()

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _set_playing(self, is_playing: bool) -> None:
        if is_playing:
            if self.scrubber.value() == self.scrubber.maximum():
                self.scrubber.setValue(0)
            self._first_tick = self.scrubber.value()
            self._clock.start()
            self._ticker.start()
        else:
            self._ticker.stop()
        self.play_button.set_key("episodes.player.pause" if is_playing else "episodes.player.play")
        self.play_button.set_icon("pause" if is_playing else "play")

    def _advance(self) -> None:
        if self.episode is not None:
            self.scrubber.setValue(
                self._first_tick + self._clock.elapsed() * self.episode.summary.rate // 1000
            )
        if self.scrubber.value() == self.scrubber.maximum():
            self._set_playing(False)

    def _show_tick(self) -> None:
        if self.episode is None:
            return
        summary = self.episode.summary
        tick = min(self.scrubber.value(), summary.ticks - 1)
        self.view.show_desk(self.episode.desk_at(tick))
        times = {"now": f"{(tick + 1) / summary.rate:.1f}", "total": f"{summary.seconds:.1f}"}
        self.time.setText(self._appearance.text("episodes.player.time", **times))
        caption = " ".join(self._caption_at(tick, summary)[:_LONGEST_TEXT].split())
        metrics = self.caption.fontMetrics()
        self.caption.setText(metrics.elidedText(caption, Qt.TextElideMode.ElideRight, self.caption.width()))
        self.moved.emit(tick)

    def _caption_at(self, tick: int, summary: Summary) -> str:
        for event in reversed(summary.events):
            if event.kind is not EventKind.WAIT and -1 <= tick - event.tick < _EVENT_SECONDS * summary.rate:
                return event_in_words(event, Wording(self._appearance.language))
        return next((span.label for span in summary.skills if span.start <= tick < span.end), "")

    def _translate(self) -> None:
        self.view.set_language(self._appearance.language)
        self.view.setAccessibleName(self._appearance.text("episodes.player.name"))
        self.scrubber.setAccessibleName(self._appearance.text("episodes.player.scrubber"))
        self._show_tick()
