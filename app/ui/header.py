"""The bar along the top: what Deskhand is doing, and Stop."""

from __future__ import annotations

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from app.core.events import Activity
from app.ui.arm.banner import ArmBanner
from app.ui.controls import (
    STRETCH,
    Action,
    Button,
    Glyph,
    IconButton,
    Label,
    PlainLabel,
    attach_menu,
    restyle,
    row,
)
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

STOP_KEYS = "Ctrl+."
SHRINK_KEYS = "Ctrl+M"  # to the ball, and back
_TONES = {
    Activity.READY: Tone.SUCCESS,
    Activity.PLANNING: Tone.ACCENT,
    Activity.WAITING: Tone.WARNING,
    Activity.MOVING: Tone.ACCENT,
    Activity.HALTED: Tone.DANGER,
    Activity.LOST: Tone.DANGER,
}
_BUSY = (Activity.PLANNING, Activity.WAITING, Activity.MOVING)


class StopKeys(QObject):
    """They reach a visible button from every dialog. Esc is one only while there is something to stop."""

    def __init__(self, button: QAbstractButton) -> None:
        super().__init__(button)
        self._button = button
        self._add_shortcut(QKeySequence(STOP_KEYS))
        self._escape = self._add_shortcut(QKeySequence(Qt.Key.Key_Escape))
        self.set_busy(False)

    def set_busy(self, is_busy: bool) -> None:
        self._escape.setEnabled(is_busy)

    def _add_shortcut(self, keys: QKeySequence) -> QShortcut:
        shortcut = QShortcut(keys, self._button)
        shortcut.setContext(Qt.ShortcutContext.ApplicationShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(self._button.click)
        return shortcut


class StopButton(Button):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "stop.label", "stop", icon="stop", tone=Tone.ON_STOP)
        self.keys = StopKeys(self)

    def _translate(self) -> None:
        super()._translate()
        keys = QKeySequence(STOP_KEYS).toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(self._appearance.text("stop.hint", keys=keys))


class _Brand(QWidget):
    """In a narrow window it gives way to what says more: first its name, then its icon."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._icon, self._name = Glyph(appearance, "deskhand", size=28), PlainLabel("Deskhand", "brand")
        for part in (self._icon, self._name):
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # or it would never ask for the room again
            part.setSizePolicy(policy)
        self.setLayout(row(self._icon, self._name, margins=(0, 0, 8, 0)))
        self.setMinimumWidth(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name.setVisible(self.width() >= self.sizeHint().width())
        self._icon.setVisible(self.width() >= self._icon.width())


class Header(QWidget):
    stop_pressed = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._is_closing = self._is_busy = self._is_thinking = False
        self.activity = Label(appearance, f"activity.{Activity.READY}", "pill")
        self.arm_banner = ArmBanner(appearance)
        self.capture = Label(appearance, "modes.sees_screen", "pill")
        self.capture.setProperty("capturing", True)
        self.capture.hide()
        for pill in (self.activity, self.capture):
            pill.setFixedHeight(22)

        self.fold_button = IconButton(appearance, "header.hide_desk", "cube", shortcut="Ctrl+D")
        self.side_button = IconButton(appearance, "side.show", "side", shortcut="Ctrl+B")
        self.shrink_button = IconButton(appearance, "modes.shrink", "ball", shortcut=SHRINK_KEYS)
        self.settings_button = IconButton(appearance, "settings.title", "settings", shortcut="Ctrl+,")
        more_button = IconButton(appearance, "header.more", "more")
        menu = attach_menu(more_button)
        self.search_action = Action(appearance, "find.title", self, icon="search")
        self.search_action.setShortcut("Ctrl+Shift+F")
        self.clear_action = Action(appearance, "header.clear", self, icon="trash")
        self.openclaw_action = Action(appearance, "connections.openclaw_menu", self, icon="plug")
        self.log_action = Action(appearance, "header.open_log", self, icon="folder")
        self.quit_action = Action(appearance, "header.quit", self, icon="quit")
        self.quit_action.setShortcut("Ctrl+Q")
        menu.addActions([self.openclaw_action, self.clear_action, self.quit_action])
        menu.insertAction(self.clear_action, self.search_action)
        self.welcome_action = Action(appearance, "help.welcome", self, icon="hand")
        self.doctor_action = Action(appearance, "doctor.title", self, icon="pulse")
        self.doctor_action.setShortcut("F1")
        self.help_menu = QMenu(menu)
        self.help_menu.addActions([self.welcome_action, self.doctor_action, self.log_action])
        help_action = Action(appearance, "help.menu", self, icon="help")
        help_action.setMenu(self.help_menu)
        menu.insertAction(self.quit_action, help_action)
        menu.insertSeparator(self.quit_action)
        self.addActions([self.search_action, self.doctor_action, self.quit_action])

        self.stop_button = StopButton(appearance)
        self.stop_button.pressed.connect(self.stop_pressed)  # not `clicked`, which waits for the release

        tools = (self.fold_button, self.side_button, self.shrink_button, self.settings_button, more_button)
        signs = (_Brand(appearance), self.arm_banner, self.activity, self.capture)
        self.setLayout(row(*signs, STRETCH, row(*tools, spacing=0), 6, self.stop_button, spacing=6))
        self.show_activity(Activity.READY)

    def show_activity(self, activity: Activity, *, is_limp: bool = False) -> None:
        if self._is_closing:
            return  # parking is no task, so the Companion reports it as being ready
        self.activity.set_key("activity.limp" if is_limp else f"activity.{activity}")
        restyle(self.activity, "tone", Tone.TEXT if is_limp else _TONES[activity])
        self._is_busy = activity in _BUSY
        self.stop_button.keys.set_busy(self._is_busy or self._is_thinking)

    def show_thinking(self, is_thinking: bool) -> None:
        """A model's answer may set the arm moving, so Esc stops that too."""
        self._is_thinking = is_thinking
        self.stop_button.keys.set_busy(self._is_busy or is_thinking)

    def show_closing(self) -> None:
        self.show_activity(Activity.MOVING)
        self.activity.set_key("activity.closing")
        self._is_closing = True
