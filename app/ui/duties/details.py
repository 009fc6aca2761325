"""The page about one duty: how it stands, what can be done with it, and its history."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from app.core.duty_views import DutyView, RunView
from app.ui.controls import STRETCH, Button, Glyph, IconButton, Label, column, row, shortened
from app.ui.duties.approval import ApprovalBox
from app.ui.duties.eye_offer import EyeOffer
from app.ui.duties.parts import (
    LONGEST_TEXT,
    PAGE_MARGINS,
    Line,
    Problem,
    icon_of,
    is_held_back,
    section,
)
from app.ui.fields import Segments, scrolling
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Row, RowList
from scheduler.conditions import Reason
from scheduler.duty import BuiltIn, Outcome, State

_HISTORY_HEIGHT = 200  # px, at least
_OUTCOME_LOOKS = {
    Outcome.DONE: ("step-done", Tone.SUCCESS),
    Outcome.SILENT: ("step-done", Tone.MUTED),
    Outcome.DECLINED: ("step-cancelled", Tone.MUTED),
    Outcome.FAILED: ("step-failed", Tone.DANGER),
    Outcome.TIMED_OUT: ("step-failed", Tone.DANGER),
    Outcome.INTERRUPTED: ("step-cancelled", Tone.WARNING),
}


class Fact(QWidget):
    """A caption over a line of text, both hidden while there is no text."""

    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__()
        self.line = Line("smallPrint")
        self.setLayout(column(Label(appearance, key, "caption"), self.line, spacing=1))

    def show_text(self, text: str, tone: Tone = Tone.TEXT) -> None:
        self.line.show_text(text, tone)
        self.setVisible(bool(text))


class Details(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._runs: Sequence[RunView] = ()
        self.back_button = Button(appearance, "duties.back", "quiet", icon="go-back")
        self.run_button = Button(appearance, "duties.run", "compact", icon="play", tone=Tone.ACCENT)
        self.edit_button = Button(appearance, "duties.edit", "compact")
        self.delete_button = IconButton(appearance, "duties.delete", "trash", "square")
        self.problem = Problem(appearance)
        self._glyph = Glyph(appearance, "arm", Tone.ACCENT, 20)
        self.title, self.note = Line("strong"), Line("smallPrint")
        self.state = Segments(appearance, "duties.state", tuple(map(str, State)), State.ENABLED)
        self._state_hint = Label(appearance, "duties.state.enabled_hint", "hint", wrap=True)
        self._built_in_hint = Label(appearance, "duties.built_in", "hint", wrap=True)
        self.why, self.next_run = Fact(appearance, "duties.why"), Fact(appearance, "duties.next")
        self.trigger, self.conditions = Fact(appearance, "duties.when"), Fact(appearance, "duties.only")
        self.limits = Fact(appearance, "duties.limits")
        self.eye_offer = EyeOffer(appearance)
        self.approval = ApprovalBox(appearance)
        self.history = RowList(appearance, is_choice=False)
        self.history.setMinimumHeight(_HISTORY_HEIGHT)
        self.history_problem = Problem(appearance)
        self._no_history = Label(appearance, "duties.no_history", "hint", wrap=True)
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Alt+Left"), self, context=within).activated.connect(self.back_button.click)
        self._lay_out()
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_duty(self, view: DutyView) -> None:
        duty, is_running = view.duty, view.standing.why.reason is Reason.RUNNING
        is_built_in = isinstance(duty.action, BuiltIn)
        self._glyph.set_icon(icon_of(duty), Tone.ACCENT)
        self.title.show_text(view.title)
        self.note.show_text(duty.note, Tone.WARNING)
        with QSignalBlocker(self.state):
            self.state.buttons[duty.state].setChecked(True)
        self._state_hint.set_key(f"duties.state.{duty.state}_hint")
        self.why.show_text("" if is_running else view.why, Tone.WARNING if is_held_back(view) else Tone.TEXT)
        self.next_run.show_text(view.next_run)
        self.trigger.show_text(view.trigger)
        self.conditions.show_text(view.conditions)
        self.limits.show_text(view.limits)
        self.run_button.set_key("duties.running" if is_running else "duties.run")
        self.run_button.setEnabled(not is_running)
        self.edit_button.setVisible(not is_built_in)
        self.delete_button.setVisible(not is_built_in)
        self._built_in_hint.setVisible(is_built_in)

    def show_history(self, runs: Sequence[RunView]) -> None:
        """The newest first."""
        if runs != self._runs:  # or the list would jump back to its top
            self._runs = runs
            self.history.show_rows([_run_row(run) for run in runs])
        self.history.setVisible(bool(runs))
        self._no_history.setVisible(not runs and self.history_problem.isHidden())

    def start_afresh(self) -> None:
        self.problem.hide()
        self._area.verticalScrollBar().setValue(0)

    def _lay_out(self) -> None:
        self.setObjectName("dutyState")
        heading = row(self._glyph, self.title, spacing=6)
        heading.setAlignment(self._glyph, Qt.AlignmentFlag.AlignTop)
        content = column(
            heading,
            column(self.state, self._state_hint, self.note, spacing=4),
            *(self.why, self.eye_offer, self.next_run, self.trigger, self.conditions, self.limits),
            row(self.run_button, self.edit_button, STRETCH, self.delete_button, spacing=6),
            self._built_in_hint,
            self.approval,
            section(self._appearance, "duties.history", self.history_problem, self._no_history, self.history),
            spacing=10,
            margins=PAGE_MARGINS,
        )
        content.addStretch(0)
        self._area = scrolling(content)
        top = column(row(self.back_button, STRETCH), self.problem, spacing=4, margins=(6, 0, 6, 0))
        self.setLayout(column(top, self._area, spacing=0))

    def _translate(self) -> None:
        self.history.setAccessibleName(self._appearance.text("duties.history"))


def _run_row(view: RunView) -> Row:
    text = "\n".join(filter(None, (view.facts, shortened(view.run.detail, LONGEST_TEXT))))
    return Row(*_OUTCOME_LOOKS[view.run.outcome], view.outcome, "", text)
