"""The ball's context menu. Its shortcuts work whenever the floating window has the focus."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from app.ui.controls import Action
from app.ui.header import SHRINK_KEYS
from app.ui.look.appearance import Appearance
from app.ui.side.panel import TABS
from scheduler.conditions import WindowMode


class BallMenu(QMenu):
    mode_wanted = Signal(object)  # a WindowMode

    def __init__(self, appearance: Appearance, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.modes = {mode: Action(appearance, f"modes.name.{mode}", self) for mode in WindowMode}
        group = QActionGroup(self)
        for mode, action in self.modes.items():
            action.setCheckable(True)
            action.triggered.connect(lambda _=False, mode=mode: self.mode_wanted.emit(mode))
            group.addAction(action)
        self.quiet_action = Action(appearance, "modes.quiet", self)
        self.quiet_action.setCheckable(True)
        self.checklist_action = Action(appearance, "side.checklist", self, icon="checklist")
        self.watching_action = Action(appearance, "side.watching", self, icon="watching")
        self.arm_action = Action(appearance, "side.arm", self, icon="arm")
        self.settings_action = Action(appearance, "settings.title", self, icon="settings")
        self.quit_action = Action(appearance, "header.quit", self, icon="quit")

        self.addActions(group.actions())
        self.addSeparator()
        panels = (self.checklist_action, self.watching_action, self.arm_action)
        self.addActions([self.quiet_action, *panels, self.settings_action])
        self.addSeparator()
        self.addAction(self.quit_action)
        shortcuts = {
            self.modes[WindowMode.CLASSIC]: SHRINK_KEYS,
            self.checklist_action: TABS["checklist"],
            self.watching_action: TABS["watching"],
            self.arm_action: TABS["arm"],
            self.settings_action: "Ctrl+,",
            self.quit_action: "Ctrl+Q",
        }
        for action, keys in shortcuts.items():
            action.setShortcut(keys)
            window.addAction(action)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.customContextMenuRequested.connect(self._open)

    def _open(self, point: QPoint) -> None:
        self.popup(self._window.mapToGlobal(point))
