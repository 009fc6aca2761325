"""Shows the first steps, and leads from each to the place where it is taken."""

from __future__ import annotations

from itertools import pairwise

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from app.core.companion import Companion
from app.core.events import Event, RealArmChanged
from app.ui.help.first_steps import FirstSteps
from app.ui.look.appearance import Appearance
from app.ui.window import MainWindow, bring_forward


class WelcomeWiring(QObject):
    def __init__(self, window: MainWindow, companion: Companion, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._companion, self._appearance = window, companion, appearance
        self.card = card = FirstSteps(appearance)
        window.desk_panel.add_heading(card)
        for before, after in pairwise((window.chat.composer.field, *card.steps.values(), card.skip_button)):
            QWidget.setTabOrder(before, after)
        card.steps["simulation"].clicked.connect(self._try_simulation)
        card.steps["model"].clicked.connect(self._open_models)
        card.steps["camera"].clicked.connect(self._open_camera)
        card.steps["arm"].clicked.connect(self._open_arm)
        card.skipped.connect(self._close)
        window.chat.said.connect(self._close)
        companion.subscribe(self._show_event)

    def show(self, *, takes_focus: bool) -> None:
        self._offer_simulation()
        self._window.fold_desk(False)
        self.card.show()
        if takes_focus:
            first = next(step for step in self.card.steps.values() if step.isEnabled())
            first.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_event(self, event: Event) -> None:
        if isinstance(event, RealArmChanged):
            self._offer_simulation()

    def _offer_simulation(self) -> None:
        """With a real arm connected, the same sentence would move that."""
        self.card.steps["simulation"].setEnabled(self._companion.real_arm.status is None)

    def _close(self) -> None:
        if self.card.isAncestorOf(self._window.focusWidget() or self._window):
            self._window.chat.composer.field.setFocus()
        self.card.hide()

    def _try_simulation(self) -> None:
        self._window.desk_panel.views.buttons["desk"].setChecked(True)
        self._window.chat.transcript.chosen.emit(self._appearance.text("examples.put"))

    def _open_models(self) -> None:
        settings = self._window.settings_dialog
        settings.turn_to(settings.models)
        bring_forward(settings)

    def _open_camera(self) -> None:
        self._close()  # the page needs the room
        self._window.open_camera()
        self._window.desk_panel.views.buttons["camera"].setFocus()

    def _open_arm(self) -> None:
        self._close()
        self._window.side.arm.segments.buttons["connection"].setChecked(True)
        self._window.open_side("arm")
        self._window.side.tabs["arm"].setFocus()
