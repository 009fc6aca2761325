"""The main window: lays out the parts, and shows each event in the part that it concerns."""

from __future__ import annotations

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QSplitter, QWidget

from app.core import events
from app.ui.banners import HaltBanner, Notices
from app.ui.chat.panel import ChatPanel
from app.ui.controls import column
from app.ui.desk_panel import DeskPanel
from app.ui.dialogs.confirmation import ConfirmationDialog
from app.ui.dialogs.settings import SettingsDialog
from app.ui.header import Header
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from robot.language.naming import name_of
from robot.world.desk import Desk

CONVERSATION = "main"
_FIRST_SIZE = (1240, 780)  # px, or as much of it as the screen has room for
_FIRST_CHAT_WIDTH = 410


class _Layout(BaseModel):
    """What is remembered of the window between runs."""

    geometry: str  # Qt's own record, in hexadecimal
    splitter: str
    is_desk_folded: bool
    is_preview_only: bool


class MainWindow(QWidget):
    quit_wanted = Signal()

    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.setObjectName("window")
        self.setWindowTitle("Deskhand")
        appearance.dress(self)
        self._appearance = appearance
        self._desk = Desk(())
        self._selected: str | None = None

        self.header = Header(appearance)
        self.halt_banner = HaltBanner(appearance)
        self.notices = Notices(appearance)
        self.chat = ChatPanel(appearance)
        self.desk_panel = DeskPanel(appearance)
        self.viewport = self.desk_panel.viewport
        # Built now, so that opening them never stalls the loop while the arm moves.
        self.confirmation_dialog = ConfirmationDialog(appearance, self)
        self.settings_dialog = SettingsDialog(appearance, preferences, self)
        self._lay_out()

        self.header.fold_button.clicked.connect(lambda: self.fold_desk(not self.desk_panel.isHidden()))
        self.header.settings_button.clicked.connect(lambda: bring_forward(self.settings_dialog))
        self.header.quit_action.triggered.connect(self.quit_wanted)
        self.chat.said.connect(self.notices.dismiss_all)
        self.viewport.problem.connect(self.notices.tell)
        QShortcut(QKeySequence("Ctrl+L"), self).activated.connect(self.chat.composer.field.setFocus)
        QShortcut(QKeySequence("Ctrl+P"), self).activated.connect(self.chat.composer.preview_only.toggle)
        QShortcut(QKeySequence("Ctrl+R"), self.halt_banner).activated.connect(self.halt_banner.button.click)
        appearance.language_changed.connect(self._name_selection)
        self.chat.composer.field.setFocus()

    def show_event(self, event: events.Event) -> None:
        match event:
            case events.DeskChanged(desk):
                self._desk = desk
                self.viewport.show_desk(desk)
            case events.Message() if event.conversation == CONVERSATION:
                self.chat.add_message(event)
            case events.TaskCard() if event.conversation == CONVERSATION:
                self.chat.transcript.show_card(event)
            case events.PreviewChanged(preview):
                self.viewport.show_preview(preview)
            case events.Confirmation():
                self.confirmation_dialog.ask(event)
            case events.ConfirmationClosed(confirmation_id):
                self.confirmation_dialog.withdraw(confirmation_id)
                self.chat.transcript.close_question()
            case events.SelectionChanged(thing_id):
                self._selected = thing_id
                self.viewport.set_selected(thing_id)
                self._name_selection()
            case events.ActivityChanged(activity):
                self.header.show_activity(activity)
                self.halt_banner.show_activity(event)
                self._appearance.hold_theme(activity is events.Activity.MOVING)
            case events.Notice(text):
                self.notices.tell(text)

    def fold_desk(self, is_folded: bool) -> None:
        self.desk_panel.setVisible(not is_folded)
        self.header.fold_button.set_key("header.show_desk" if is_folded else "header.hide_desk")

    def saved_layout(self) -> str:
        return _Layout(
            geometry=bytes(self.saveGeometry().data()).hex(),
            splitter=bytes(self._splitter.saveState().data()).hex(),
            is_desk_folded=self.desk_panel.isHidden(),
            is_preview_only=self.chat.composer.preview_only.isChecked(),
        ).model_dump_json()

    def restore_layout(self, saved: str) -> None:
        """Go back to `saved_layout`. A record that cannot be read is passed over."""
        try:
            layout = _Layout.model_validate_json(saved)
        except ValidationError:
            return
        self.fold_desk(layout.is_desk_folded)  # first, because it lets the window be narrower
        self.restoreGeometry(QByteArray.fromHex(layout.geometry.encode()))
        self._splitter.restoreState(QByteArray.fromHex(layout.splitter.encode()))
        self.chat.composer.preview_only.setChecked(layout.is_preview_only)

    def show_closing(self) -> None:
        """Take no more requests while the arm parks. Stop still works."""
        self._splitter.setEnabled(False)
        self.header.show_closing()

    def shut_down(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.hide()
        self.confirmation_dialog.player.shut_down()
        self.viewport.shut_down()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # Stop must stay within reach until the arm is parked
        self.quit_wanted.emit()

    def _lay_out(self) -> None:
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        self._splitter.addWidget(self.chat)
        self._splitter.addWidget(self.desk_panel)
        self._splitter.setStretchFactor(1, 1)
        parts = (self.header, self.halt_banner, self.notices, self._splitter)
        layout = column(*parts, spacing=10, margins=(12, 10, 12, 12))
        layout.setStretchFactor(self._splitter, 1)
        self.setLayout(layout)
        self.halt_banner.hide()
        self.notices.hide()

        room = self.screen().availableSize() * 0.92
        self.resize(min(_FIRST_SIZE[0], room.width()), min(_FIRST_SIZE[1], room.height()))
        self._splitter.setSizes([_FIRST_CHAT_WIDTH, self.width() - _FIRST_CHAT_WIDTH])

    def _name_selection(self) -> None:
        name = None
        if self._selected is not None and self._selected in self._desk:
            name = name_of(self._desk[self._selected], self._appearance.language, self._desk, article=False)
        self.chat.composer.show_selection(name)


def bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
