"""The talk button, its key, and the line that says how the talking stands."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWindow,
)
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from app.core.voice.talk import SEND_DELAY, Phase, Talk
from app.core.wording import Wording
from app.ui.controls import IconButton, PlainLabel, restyle, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase

TALK_KEY = Qt.Key.Key_F8  # Ctrl+Space and its kin belong to input methods

_STEPS = 100
_REMARK_MS = 5000
_BAR_WIDTH = 56  # px
_RING_INSET = 4.5  # px
_FULL_CIRCLE, _BOTTOM = 360 * 16, 270 * 16  # in Qt's sixteenths of a degree


class TalkButton(IconButton):
    """Use `pressed` and `released`. While it listens, a ring on it shows the level."""

    def __init__(self, appearance: Appearance, style: str = "icon", *, tone: Tone = Tone.MUTED) -> None:
        super().__init__(appearance, "voice.set_up", "microphone", style, tone=tone)
        self._resting_tone = tone
        self._talk = Talk()

    def show_enabled(self, is_enabled: bool) -> None:
        self.set_key("voice.talk" if is_enabled else "voice.set_up")

    def show_talk(self, talk: Talk) -> None:
        was_open, self._talk = self._talk.is_microphone_open, talk
        if talk.is_microphone_open != was_open:
            self.set_icon("microphone", self._resting_tone if was_open else Tone.ON_STOP)
            restyle(self, "listening", not was_open)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if sweep := round(self._talk.level * _FULL_CIRCLE):
            ring = QRectF(self.rect()).adjusted(_RING_INSET, _RING_INSET, -_RING_INSET, -_RING_INSET)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(self._appearance.palette.on_stop), 2, c=Qt.PenCapStyle.RoundCap))
                painter.drawArc(ring, _BOTTOM - sweep // 2, sweep)

    def hitButton(self, point: QPoint) -> bool:
        """A hand that drifts off the button is still holding it."""
        return self.isDown() or super().hitButton(point)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isDown():
            self.setDown(False)
            self.released.emit()


class TalkKey(QObject):
    """Works in whichever of our windows has the focus. A shortcut would not tell of the release."""

    pressed = Signal()
    released = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_down = False
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            return False
        if not isinstance(event, QKeyEvent) or event.key() != TALK_KEY:
            return False
        if not event.isAutoRepeat():
            self._set_down(kind == QEvent.Type.KeyPress and not event.modifiers())
        return not event.modifiers()

    def _watch(self, window: QWindow | None) -> None:
        if window is None:
            self._set_down(False)  # another program will get the release
        else:
            window.installEventFilter(self)  # Qt keeps it only once

    def _set_down(self, is_down: bool) -> None:
        if is_down != self._is_down:
            self._is_down = is_down
            (self.pressed if is_down else self.released).emit()


class TalkStatus(QWidget):
    """Words, and a bar for the level or for the time that is left. It is hidden while it has no news."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance, self._phase = appearance, Phase.IDLE
        self.words = PlainLabel(style="chipText")
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self.bar.setFixedWidth(_BAR_WIDTH)
        self.setLayout(row(self.bar, self.words, spacing=6, margins=(4, 0, 0, 0)))
        self._countdown = QVariantAnimation(self, startValue=_STEPS, endValue=0)
        self._countdown.setDuration(round(SEND_DELAY * 1000))
        self._countdown.valueChanged.connect(self.bar.setValue)
        self._remark = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._remark.timeout.connect(self._show_phase)
        self.hide()

    def show_talk(self, talk: Talk) -> None:
        if talk.phase is not self._phase:
            self._phase = talk.phase
            if not (talk.phase is Phase.IDLE and self._remark.isActive()):
                self._show_phase()
        if talk.is_microphone_open:
            self.bar.setValue(round(talk.level * _STEPS))

    def show_remark(self, remark: Phrase) -> None:
        if self._phase not in (Phase.OPENING, Phase.LISTENING):
            self._remark.start()
            self.bar.hide()
            self._say(Wording(self._appearance.language).say(remark))

    def _show_phase(self) -> None:
        self._remark.stop()
        self._countdown.stop()
        if self._phase is Phase.IDLE:
            self.hide()
            return
        is_sending = self._phase is Phase.SENDING
        self.bar.setVisible(self._phase is not Phase.TRANSCRIBING)
        self.bar.setAccessibleName(self._appearance.text("voice.countdown" if is_sending else "voice.level"))
        if is_sending:
            self._countdown.start()
        self._say(self._appearance.text(f"voice.phase.{self._phase}"))

    def _say(self, text: str) -> None:
        self.words.setText(text)
        self.show()
        is_heard = self._phase in (Phase.OPENING, Phase.LISTENING)  # a screen reader would be transcribed
        if self.isVisible() and not is_heard:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
