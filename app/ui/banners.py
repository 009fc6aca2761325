"""Strips under the header for what needs attention: a halted arm, a problem, a question."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from app.core.events import Activity, ActivityChanged
from app.ui.controls import (
    Button,
    Glyph,
    IconButton,
    Label,
    PlainLabel,
    column,
    discard,
    restyle,
    row,
    shortened,
)
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.status import Torque

_MOST_NOTICES = 3
_LONGEST_NOTICE = 600  # characters; the log has the whole text


class HaltBanner(QFrame):
    """Stays until the arm has been reset or woken, or its control process restarted."""

    reset_wanted = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("halt")
        self._appearance = appearance
        self._change = ActivityChanged(Activity.READY)
        self._limpness = "limp"
        self.title = Label(appearance, "halted.title", "strong")
        self.detail = PlainLabel(wrap=True)
        self.button = Button(appearance, "halted.action", "primary", icon="reset", tone=Tone.ON_ACCENT)
        self.button.clicked.connect(self.reset_wanted)
        # A button of its own, so that nothing which resets can switch the motors on.
        self.wake_button = Button(
            appearance, "arm.deed.wake.name", "primary", icon="power", tone=Tone.ON_ACCENT
        )
        words = column(self.title, self.detail, spacing=0)
        self._glyph = Glyph(appearance, "halt", Tone.DANGER, 24)
        parts = (self._glyph, words, self.button, self.wake_button)
        self.setLayout(row(*parts, spacing=12, margins=(14, 8, 10, 8)))

    def show_activity(self, change: ActivityChanged) -> None:
        self._change = change
        is_latched = change.activity in (Activity.HALTED, Activity.LOST)
        if is_latched:
            kind = "blind" if change.is_blind else change.activity
            self.title.set_key(f"{self._limpness if change.is_limp else kind}.title")
            self.button.set_key(f"{kind}.action")
            self.button.setVisible(not change.is_limp)
            self.wake_button.setVisible(change.is_limp)
            self._glyph.set_icon(*(("rest", Tone.MUTED) if change.is_limp else ("halt", Tone.DANGER)))
            restyle(self, "calm", change.is_limp)
            detail = self._appearance.text(f"{self._limpness}.detail") if change.is_limp else change.detail
            self.detail.setText(detail)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, detail))
        self.setVisible(is_latched)

    def show_torque(self, torque: Torque | None) -> None:
        """An arm also counts as limp while some of its motors hold, and must not be forced then."""
        limpness = "partly_limp" if torque is Torque.MIXED else "limp"
        if limpness != self._limpness:
            self._limpness = limpness
            self.show_activity(self._change)


class NoticeBanner(QFrame):
    def __init__(self, appearance: Appearance, text: str) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = text
        label = PlainLabel(shortened(text, _LONGEST_NOTICE), wrap=True)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.actions_row = row()
        self.dismiss_button = IconButton(appearance, "notice.dismiss", "close")
        glyph = Glyph(appearance, "warning", Tone.WARNING, 20)
        self.setLayout(
            row(glyph, label, self.actions_row, self.dismiss_button, spacing=12, margins=(16, 5, 6, 5))
        )


class Notices(QWidget):
    """The latest few problems, each until it is dismissed or the user's next message shows it was read."""

    told = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.banners: list[NoticeBanner] = []
        self._list = column(spacing=6)
        self.setLayout(self._list)

    def tell(self, text: str) -> NoticeBanner:
        for repeated in [banner for banner in self.banners if banner.text == text]:
            self._dismiss(repeated)
        if len(self.banners) == _MOST_NOTICES:
            self._dismiss(self.banners[0])
        banner = NoticeBanner(self._appearance, text)
        banner.dismiss_button.clicked.connect(lambda: self._dismiss(banner))
        self.banners.append(banner)
        self._list.addWidget(banner)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        self.told.emit(text)
        return banner

    def ask(self, text: str, action_key: str, action: Callable[[], object]) -> Button:
        """A notice with a button that does `action`. Dismissing it does nothing."""
        banner = self.tell(text)
        button = Button(self._appearance, action_key)
        button.clicked.connect(lambda: self._dismiss(banner))
        button.clicked.connect(action)
        banner.actions_row.addWidget(button)
        return button

    def dismiss_all(self) -> None:
        while self.banners:
            self._dismiss(self.banners[0])

    def _dismiss(self, banner: NoticeBanner) -> None:
        self.banners.remove(banner)
        discard(banner)
        self.setVisible(bool(self.banners))
