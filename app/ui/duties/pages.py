"""Keeps each page of the panel true to the duties, and carries out what is asked on it."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from app.core.duty_views import approval_of, in_reading_order
from app.ui.duties.board import Board, Refresher
from app.ui.duties.details import Details
from app.ui.duties.editor import Editor
from app.ui.duties.form import Form
from app.ui.duties.overview import ALL, APPROVED, Overview
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from scheduler.duty import ArmWork, BuiltIn, Duty, Run, Standing, State
from scheduler.triggers import DutyError


class OverviewWiring(QObject):
    def __init__(self, page: Overview, board: Board, preferences: Preferences) -> None:
        super().__init__()
        self._page, self._board, self._preferences = page, board, preferences
        refresher = Refresher(page, self._refresh)
        for signal in (board.changed, board.outdated, page.search.textChanged):
            signal.connect(refresher.ask)
        page.filter.chosen.connect(self._refresh)
        page.gate.do_not_disturb.clicked.connect(lambda on: preferences.change("quiet", do_not_disturb=on))
        page.gate.pause_watching.clicked.connect(lambda on: preferences.change("quiet", pause_watching=on))
        page.list.delete_wanted.connect(page.undo.try_deleting)
        page.undo.connect_to(board, page.problem)
        page.undo.changed.connect(self._refresh)

    def _refresh(self) -> None:
        gate, quiet, use = self._page.gate, self._preferences.settings.quiet, self._board.duties.usage()
        gate.do_not_disturb.setChecked(quiet.do_not_disturb)
        gate.pause_watching.setChecked(quiet.pause_watching)
        gate.show_use((use.interruptions, use.most_per_hour), (use.model_calls, use.model_calls_per_day))
        self._show_list()
        self._page.undo.refresh()

    def _show_list(self) -> None:
        page, wording = self._page, self._board.wording
        wanted, words = page.filter.value, page.search.text().casefold().split()
        standings = [each for each in self._board.duties.standings() if _passes(each.duty, wanted)]
        for word in words:
            standings = [each for each in standings if word in wording.title(each.duty).casefold()]
        page.list.duties.shows_approvals = wanted == APPROVED
        page.list.show_standings(in_reading_order(standings), self._board.view)
        page.show_emptiness(_emptiness(standings, wanted, is_searched=bool(words)))


def _passes(duty: Duty, wanted: str) -> bool:
    return approval_of(duty) is not None if wanted == APPROVED else wanted in (ALL, duty.state)


def _emptiness(listed: list[Standing], wanted: str, *, is_searched: bool) -> str | None:
    if wanted == ALL and not is_searched:
        return "empty" if all(isinstance(each.duty.action, BuiltIn) for each in listed) else None
    if listed:
        return None
    return "no_approvals" if wanted == APPROVED and not is_searched else "no_match"


class DetailsWiring(QObject):
    gone = Signal()  # the duty that it showed has been deleted

    def __init__(self, page: Details, board: Board) -> None:
        super().__init__()
        self.duty: Duty | None = None
        self._page, self._board = page, board
        self._refresher = Refresher(page, self._refresh)
        board.changed.connect(self._note_change)
        board.outdated.connect(self._refresher.ask)
        page.state.chosen.connect(self._set_state)
        page.run_button.clicked.connect(self._run)
        page.approval.connect_to(board, page.problem)
        page.eye_offer.connect_to(board)

    def open(self, duty_id: str) -> bool:
        """Whether there is such a duty."""
        if (standing := self._board.duties.standing(duty_id)) is None:
            return False
        self.duty = standing.duty
        self._page.start_afresh()
        if self._page.isVisible():
            self._refresh()
        return True

    def _note_change(self, ids: frozenset[str]) -> None:
        if self.duty is not None and self.duty.id in ids:
            self._refresher.ask()

    def _refresh(self) -> None:
        board, page = self._board, self._page
        if self.duty is None or (view := board.find(self.duty.id)) is None:
            self.duty = None
            self.gone.emit()
            return
        self.duty = view.duty
        page.show_duty(view)
        page.approval.show_offer(board.offer(view))
        page.eye_offer.show_for(view)
        runs: list[Run] = []
        with page.history_problem.catching():
            runs = board.duties.history(view.duty.id)
        page.show_history([board.wording.run(run) for run in runs])

    def _set_state(self, state: str) -> None:
        if self.duty is not None and state != self.duty.state:
            with self._page.problem.catching():
                self._board.duties.set_state(self.duty.id, State(state))
            self._refresher.ask()  # also if it failed, to put the switch back

    def _run(self) -> None:
        if self.duty is not None:
            with self._page.problem.catching():
                self._board.duties.run_now(self.duty.id)


def _unapproved(duty: Duty) -> Duty:
    action = duty.action
    return replace(duty, action=replace(action, approval=None)) if isinstance(action, ArmWork) else duty


class EditorWiring(QObject):
    closed = Signal(str)  # the id of the duty that was edited or made; empty if none was

    def __init__(self, page: Editor, board: Board, appearance: Appearance) -> None:
        super().__init__()
        self._page, self._board, self._appearance = page, board, appearance
        self.duty: Duty | None = None
        refresher = Refresher(page, self._read_back)
        page.trigger.edited.connect(refresher.ask)
        board.outdated.connect(refresher.ask)
        page.save_button.clicked.connect(self._save)
        page.cancel_button.clicked.connect(lambda: self.closed.emit(self.duty.id if self.duty else ""))

    @property
    def is_touched(self) -> bool:
        return self._page.form != self._page.opened

    def open(self, subject: Duty | Form) -> None:
        """A duty to change, or the form that a new one starts from."""
        if isinstance(subject, Form):
            self.duty = None
            self._page.fill(subject, is_new=True)
        else:
            self.duty, is_approved = subject, approval_of(subject) is not None
            self._page.fill(Form.of(subject, self._board.now), is_new=False, is_approved=is_approved)

    def _read_back(self) -> None:
        fields, line, wording = self._page.form.trigger, self._page.trigger.read_back, self._board.wording
        if self.duty is not None and fields == self._page.opened.trigger:
            line.show_text(wording.trigger(self.duty.trigger), Tone.ACCENT)
            return
        try:
            trigger, conditions = fields.read(self._board.now, self._board.duties.makes_sense)
        except DutyError as error:  # it may only be half typed, so this is no alarm
            line.show_text(wording.wording.text(error.key, **error.values), Tone.MUTED)
        else:
            said = filter(None, (wording.trigger(trigger), wording.conditions(conditions)))
            line.show_text("\n".join(said), Tone.ACCENT)

    def _save(self) -> None:
        duties, form, now = self._board.duties, self._page.form, self._board.now
        self._page.point_to_missing_text()
        with self._page.problem.catching():
            if self.duty is None:
                before, duty = None, form.new_duty(now, duties, self._appearance.language)
            else:
                # It may have paused itself, lost its approval or been deleted while it was being edited.
                duties.refresh()
                standing = duties.standing(self.duty.id)
                before = standing.duty if standing else None
                duty = before or _unapproved(self.duty)
                duty = form.applied_to(duty, self._page.opened, now, duties)
            if duty != before:
                duties.save(duty)
            self.closed.emit(duty.id)
