"""Keeps the panel's first page true to the eyes and the rules, and carries out what is asked on it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject

from app.core.duty_views import in_reading_order
from app.core.watching.presets import presets
from app.core.watching.watch import Watch
from app.ui.controls import plain_tip, without_mnemonics
from app.ui.duties.board import Board, Refresher
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.watching.overview import Overview
from app.ui.watching.page import Poller
from robot.phrase import Phrase
from scheduler.duty import Duty, State
from scheduler.triggers import Eye, Observed


class RulesWiring(QObject):
    def __init__(
        self,
        page: Overview,
        board: Board,
        watch: Watch,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__(page)
        self._page, self._board, self._watch = page, board, watch
        self._appearance, self._preferences = appearance, preferences
        self._screen_obstacle: Phrase | None = None
        refresher = Refresher(page, self._refresh)
        board.changed.connect(refresher.ask)
        board.outdated.connect(refresher.ask)
        Poller(page, lambda: start(self._check_screen()))
        page.undo.connect_to(board, page.problem)
        page.undo.changed.connect(self._refresh)
        page.list.delete_wanted.connect(page.undo.try_deleting)
        page.list.toggled.connect(self._toggle)
        page.presets.aboutToShow.connect(self._offer_presets)
        page.resume_button.clicked.connect(lambda: preferences.change("quiet", pause_watching=False))

    def _refresh(self) -> None:
        page = self._page
        rules = [each for each in self._board.duties.standings() if isinstance(each.duty.trigger, Observed)]
        page.list.show_standings(in_reading_order(rules), self._board.view)
        page.list.setVisible(bool(rules))
        page.empty.setVisible(not rules)
        page.undo.refresh()
        self._show_eyes()

    def _show_eyes(self) -> None:
        page, settings = self._page, self._preferences.settings
        for eye, box in page.eyes.items():
            lookout = self._watch.lookouts.get(eye)
            obstacle = self._screen_obstacle if eye is Eye.SCREEN else None
            box.show_state(self._watch.status(eye), (lookout.trouble if lookout else None) or obstacle)
        page.in_classic.setVisible(settings.screen.watch)
        page.resume_button.setVisible(settings.quiet.pause_watching)

    async def _check_screen(self) -> None:
        """So that nobody makes a rule and shrinks the window only to learn that it cannot work."""
        is_on = self._preferences.settings.screen.watch
        self._screen_obstacle = await self._watch.screen.obstacle() if is_on else None
        self._show_eyes()

    def _toggle(self, duty_id: str) -> None:
        if (standing := self._board.duties.standing(duty_id)) is not None:
            state = State.DISABLED if standing.duty.state is State.ENABLED else State.ENABLED
            with self._page.problem.catching():
                self._board.duties.set_state(duty_id, state)

    def _offer_presets(self) -> None:
        menu, wording = self._page.presets, self._board.wording
        menu.clear()
        for preset in presets(self._appearance.language):
            action = menu.addAction(without_mnemonics(wording.title(preset)))
            is_added = self._board.duties.standing(preset.id) is not None
            action.setIcon(self._appearance.icon("check" if is_added else "plus"))
            action.setEnabled(not is_added)
            action.setToolTip(plain_tip(wording.trigger(preset.trigger)))
            action.triggered.connect(partial(self._add, preset))

    def _add(self, preset: Duty) -> None:
        with self._page.problem.catching():
            self._board.add(preset)
