"""The main window: lays out the parts, and shows each event in the part that it concerns."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QDialog, QSplitter, QWidget

from app.core import events
from app.core.lab import newest_with_steps
from app.core.trace import Trace
from app.ui.banners import HaltBanner, Notices
from app.ui.chat.panel import ChatPanel
from app.ui.controls import column, framed
from app.ui.desk_panel import DeskPanel
from app.ui.dialogs.confirmation import ConfirmationDialog
from app.ui.dialogs.settings import SettingsDialog
from app.ui.header import Header
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.matrix import MatrixDialog
from app.ui.side.panel import TABS, SidePanel
from robot.language.naming import name_of
from robot.world.desk import Desk

CONVERSATION = "main"
_FIRST_SIZE = QSize(1340, 780)  # px, or as much of it as the screen has room for
_SCREEN_MARGINS = QSize(26, 60)
_FIRST_CHAT_WIDTH = 390
_FIRST_SIDE_WIDTH = 340


class _Layout(BaseModel):
    """What is remembered of the window between runs."""

    geometry: str  # Qt's own record, in hexadecimal
    splitter: str
    is_desk_folded: bool
    is_preview_only: bool
    is_side_folded: bool = True
    side_tab: str = "timeline"


class MainWindow(QWidget):
    quit_wanted = Signal()
    needed = Signal()  # something in it is to be shown while it is put away

    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.setObjectName("window")
        self.setWindowTitle("Deskhand")
        appearance.dress_large(self)
        self._appearance = appearance
        self._desk = Desk(())
        self._selection = events.SelectionChanged(None)

        self.header = Header(appearance)
        self.halt_banner = HaltBanner(appearance)
        self.notices = Notices(appearance)
        self.chat = ChatPanel(appearance)
        self.desk_panel = DeskPanel(appearance)
        self.viewport = self.desk_panel.viewport
        self.side = SidePanel(appearance, preferences)
        # Built now, so that opening them never stalls the loop while the arm moves.
        self.confirmation_dialog = ConfirmationDialog(
            appearance, self, self.viewport, self.chat.composer.field
        )
        self.settings_dialog = SettingsDialog(appearance, preferences, self)
        self.matrix_dialog = MatrixDialog(appearance, self)
        self._lay_out()
        self._connect_side()

        self.header.fold_button.clicked.connect(lambda: self.fold_desk(not self.desk_panel.isHidden()))
        self.header.settings_button.clicked.connect(lambda: bring_forward(self.settings_dialog))
        self.header.quit_action.triggered.connect(self.quit_wanted)
        self.chat.said.connect(self.notices.dismiss_all)
        self.chat.composer.attachment.refused.connect(self.notices.tell)
        self.viewport.problem.connect(self.notices.tell)
        QShortcut(QKeySequence("Ctrl+L"), self).activated.connect(self.chat.composer.field.setFocus)
        QShortcut(QKeySequence("Ctrl+P"), self).activated.connect(self.chat.composer.preview_only.toggle)
        QShortcut(QKeySequence("Ctrl+R"), self.halt_banner.button).activated.connect(
            self.halt_banner.button.click
        )
        appearance.language_changed.connect(self._name_selection)
        self.chat.composer.field.setFocus()

    def show_event(self, event: events.Event) -> None:
        match event:
            case events.DeskChanged(desk):
                self._desk = desk
                self.viewport.show_desk(desk)
                self.side.lab.editor.show_desk(desk)
            case events.Message() if event.conversation == CONVERSATION:
                self.chat.add_message(event)
            case events.TaskCard() if event.conversation == CONVERSATION or event.origin.is_remote:
                self.chat.show_card(event)
            case events.Draft() if event.conversation == CONVERSATION:
                self.chat.transcript.draft.show_draft(event.text)
                self.header.show_thinking(event.text is not None)
            case events.TraceRecorded(trace):
                self.side.timeline.add_trace(trace)
                self.side.lab.desks.show_repeatable(newest_with_steps(self.side.timeline.traces))
            case events.PreviewChanged(preview):
                self.viewport.show_preview(preview)
            case events.Confirmation():
                self.confirmation_dialog.ask(event)
            case events.ConfirmationClosed(confirmation_id):
                self.confirmation_dialog.withdraw(confirmation_id)
                self.chat.transcript.close_question()
            case events.SelectionChanged(thing_id):
                self._selection = event
                self.viewport.set_selected(thing_id)
                self.side.lab.editor.show_selection(thing_id)
                self._name_selection()
            case events.RealArmChanged(status):
                for banner in (self.header.arm_banner, self.halt_banner):
                    banner.show_torque(status.torque if status else None)
            case events.ActivityChanged(activity):
                self.header.show_activity(activity, is_limp=event.is_limp)
                self.halt_banner.show_activity(event)
                self._appearance.hold_changes(activity is events.Activity.MOVING)
            case events.WatchingChanged(sees_screen=sees_screen):
                self.header.capture.setVisible(sees_screen)
            case events.Notice(text):
                self.notices.tell(text)

    def show_traces(self, traces: Sequence[Trace]) -> None:
        """The newest first."""
        self.side.timeline.show_traces(traces)
        self.side.lab.desks.show_repeatable(newest_with_steps(traces))

    def fold_side(self, is_folded: bool) -> None:
        if is_folded and self.side.isAncestorOf(self.focusWidget() or self):
            self.chat.composer.field.setFocus()
        self.desk_panel.ways_in.setVisible(is_folded)
        self.side.setVisible(not is_folded)
        self.header.side_button.set_key("side.show" if is_folded else "side.hide")

    def open_side(self, tab: str) -> None:
        if self.isHidden():
            self.needed.emit()
        self.side.tabs[tab].setChecked(True)
        self.fold_side(False)

    def open_objects(self) -> None:
        self.open_side("lab")
        self.side.lab.segments.buttons["objects"].setChecked(True)

    def open_camera(self) -> None:
        self.fold_desk(False)
        self.desk_panel.views.buttons["camera"].setChecked(True)

    def fold_desk(self, is_folded: bool) -> None:
        self.desk_panel.setVisible(not is_folded)
        self.header.fold_button.set_key("header.show_desk" if is_folded else "header.hide_desk")

    def put_away(self) -> None:
        """For a floating mode, which may last all day."""
        self.hide()
        self.viewport.rest()

    def lend_chat(self, seats: QBoxLayout) -> None:
        """The very widgets move, so the borrower shows the same conversation, cards and warnings."""
        self.chat.transcript.travel_light()
        for part in (self.halt_banner, self.notices, self.chat):
            _seat(part, seats, seats.count())
        seats.setStretchFactor(self.chat, 1)

    def take_chat_back(self) -> None:
        self.chat.transcript.travel_light()
        _seat(self.halt_banner, self._column, 1)
        _seat(self.notices, self._column, 2)
        _seat(self.chat, self._chat_seat, 0)

    def saved_layout(self) -> str:
        return _Layout(
            geometry=bytes(self.saveGeometry().data()).hex(),
            splitter=bytes(self._splitter.saveState().data()).hex(),
            is_desk_folded=self.desk_panel.isHidden(),
            is_preview_only=self.chat.composer.preview_only.isChecked(),
            is_side_folded=self.side.isHidden(),
            side_tab=self.side.tab,
        ).model_dump_json()

    def restore_layout(self, saved: str) -> None:
        """Go back to `saved_layout`. A record that cannot be read is passed over."""
        try:
            layout = _Layout.model_validate_json(saved)
        except ValidationError:
            return
        self.fold_desk(layout.is_desk_folded)  # first, because it lets the window be narrower
        self.fold_side(layout.is_side_folded)
        if layout.side_tab in TABS:
            self.side.tabs[layout.side_tab].setChecked(True)
        self.restoreGeometry(QByteArray.fromHex(layout.geometry.encode()))
        self._splitter.restoreState(QByteArray.fromHex(layout.splitter.encode()))
        self.chat.composer.preview_only.setChecked(layout.is_preview_only)

    def show_closing(self) -> None:
        """Take no more requests while the arm parks. Stop still works."""
        self._splitter.setEnabled(False)
        self.matrix_dialog.hide()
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
        self._chat_seat = column(self.chat)  # keeps the chat's width while it is lent
        self._splitter.addWidget(framed(self._chat_seat))
        self._splitter.addWidget(self.desk_panel)
        self._splitter.addWidget(self.side)
        self._splitter.setStretchFactor(1, 1)
        parts = (self.header, self.halt_banner, self.notices, self._splitter)
        self._column = column(*parts, spacing=10, margins=(12, 10, 12, 12))
        self._column.setStretchFactor(self._splitter, 1)
        self.setLayout(self._column)
        self.halt_banner.hide()
        self.notices.hide()

        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _SCREEN_MARGINS))
        desk_width = self.width() - _FIRST_CHAT_WIDTH - _FIRST_SIDE_WIDTH
        self._splitter.setSizes([_FIRST_CHAT_WIDTH, desk_width, _FIRST_SIDE_WIDTH])
        self.fold_side(True)

    def _connect_side(self) -> None:
        self.header.side_button.clicked.connect(lambda: self.fold_side(not self.side.isHidden()))
        self.header.arm_banner.clicked.connect(lambda: self.open_side("arm"))
        self.side.fold_button.clicked.connect(lambda: self.fold_side(True))
        for tab, keys in TABS.items():
            self.desk_panel.side_buttons[tab].clicked.connect(lambda _=False, tab=tab: self._enter_side(tab))
            QShortcut(QKeySequence(keys), self).activated.connect(lambda tab=tab: self._enter_side(tab))
        desks = self.side.lab.desks
        desks.matrix_button.clicked.connect(self._open_matrix)
        QShortcut(QKeySequence("Ctrl+O"), self).activated.connect(desks.chooser.show)
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(desks.saver.show)

    def _enter_side(self, tab: str) -> None:
        was_clicked = self.desk_panel.side_buttons[tab].underMouse()
        self.open_side(tab)
        if not was_clicked:
            self.side.tabs[tab].setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _open_matrix(self) -> None:
        if self.matrix_dialog.isHidden():
            self.matrix_dialog.place()
        bring_forward(self.matrix_dialog)

    def _name_selection(self) -> None:
        name, thing_id, desk = None, self._selection.thing_id, self._selection.name_by or self._desk
        if thing_id is not None and thing_id in desk:
            name = name_of(desk[thing_id], self._appearance.language, desk, article=False)
        self.chat.composer.show_selection(name)


def _seat(part: QWidget, layout: QBoxLayout, index: int) -> None:
    was_hidden = part.isHidden()
    layout.insertWidget(index, part)
    part.setHidden(was_hidden)


def bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
