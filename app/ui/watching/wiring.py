"""Joins the Watching panel to the Companion and to the Duties panel."""

from __future__ import annotations

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.ui.duties.form import Form
from app.ui.duties.pages import EditorWiring
from app.ui.duties.wiring import DutiesWiring
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.watching.editor import DESK
from app.ui.watching.own_windows import own_areas
from app.ui.watching.page import Poller
from app.ui.watching.records import MetricsWiring, SentWiring
from app.ui.watching.rule_fields import SightFields
from app.ui.watching.rules import RulesWiring
from app.ui.watching.scoping import ScopeWiring
from app.ui.watching.trying import TryingWiring
from app.ui.window import MainWindow
from scheduler.duty import Duty
from scheduler.triggers import RULE_COOLDOWN


class WatchingWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
        duties: DutiesWiring,
    ) -> None:
        super().__init__()
        panel, watch = window.side.watching, companion.watch
        self._window, self._panel, self._watch, self._duties = window, panel, watch, duties
        watch.screen.own_areas = own_areas
        self._editor = EditorWiring(panel.editor, duties.board, appearance)
        RulesWiring(panel.overview, duties.board, watch, appearance, preferences, start)
        TryingWiring(panel.editor.trigger, companion, appearance, preferences, start)
        ScopeWiring(panel.scope, companion, appearance, preferences, start)
        MetricsWiring(panel.metrics, watch, window.notices, appearance, start)
        SentWiring(panel.sent, watch, window.notices, appearance, start)
        Poller(panel.options, self._show_model)

        panel.overview.new_button.clicked.connect(lambda: self._show_editor(None))
        panel.overview.list.opened.connect(self._edit)
        panel.editor.delete_button.clicked.connect(self._delete_edited)
        panel.editor.details_button.clicked.connect(self._show_details)
        panel.editor.trigger.source.chosen.connect(self._suggest_cooldown)
        self._editor.closed.connect(self._show_overview)
        duties.rule_editor_wanted.connect(self._edit_from_duties)

    def _show_model(self) -> None:
        model = self._watch.vision_model
        self._panel.options.show_model(
            model.destination if model else None, self._duties.board.duties.usage()
        )

    def _show_overview(self) -> None:
        overview = self._panel.overview
        self._panel.turn_to(overview, overview.new_button)

    def _edit(self, duty_id: str) -> None:
        if (standing := self._duties.board.duties.standing(duty_id)) is not None:
            self._show_editor(standing.duty)

    def _edit_from_duties(self, duty_id: str) -> None:
        self._window.open_side("watching")
        if self._panel.currentWidget() is not self._panel.editor or not self._editor.is_touched:
            self._edit(duty_id)

    def _show_editor(self, rule: Duty | None) -> None:
        editor = self._panel.editor
        self._editor.open(rule or Form(trigger=SightFields(), cooldown=RULE_COOLDOWN))
        self._panel.setCurrentWidget(editor)
        (editor.trigger.keywords if editor.trigger.keywords.isVisible() else editor.trigger.things).setFocus()

    def _suggest_cooldown(self, source: str) -> None:
        """As for a rule that is said: the desk does not flicker, and a cooldown would drop its events."""
        cooldown = self._panel.editor.cooldown
        if self._editor.duty is None and cooldown.value() in (0, RULE_COOLDOWN):
            cooldown.setValue(0 if source == DESK else RULE_COOLDOWN)

    def _delete_edited(self) -> None:
        if self._editor.duty is not None:
            with self._panel.editor.problem.catching():
                self._panel.overview.undo.delete(self._editor.duty.id)
                self._show_overview()

    def _show_details(self) -> None:
        if self._editor.duty is not None:
            self._duties.open_details(self._editor.duty.id)
