"""Joins the Skills page to the Companion's learning and to its weekly duty."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.core.events import DutiesChanged, Event
from app.core.learning.shelf import Shelf
from app.core.learning.versions import SCRIPTED, LearningError
from app.core.learning.weekly import WEEKLY_LESSON
from app.storage.database import StorageError
from app.ui.learning.page import SkillsPage
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase
from scheduler.duty import State


class SkillsWiring(QObject):
    def __init__(self, companion: Companion, appearance: Appearance) -> None:
        super().__init__()
        self.page = page = SkillsPage(appearance)
        self._learning, self._duties = companion.learning, companion.duties
        page.shown.connect(self._refresh)  # the command line may have changed something
        page.learn_button.clicked.connect(lambda: self._learning.learn())
        page.cancel_button.clicked.connect(lambda: self._learning.cancel())
        page.roll_back_button.clicked.connect(lambda: self._change(Shelf.roll_back))
        page.use_wanted.connect(lambda number: self._change(lambda shelf: shelf.use(number)))
        page.weekly.clicked.connect(self._set_weekly)
        self._learning.listeners.append(self._show_lesson)
        companion.subscribe(self._hear)

    def _refresh(self) -> None:
        shelf, page = self._learning.shelf, self.page
        policy, problem = shelf.in_use() if shelf else (None, None)
        page.show_versions(shelf.versions() if shelf else [], policy.version if policy else SCRIPTED)
        page.roll_back_button.setEnabled(shelf is not None and shelf.can_roll_back)
        page.problem.show_phrase(problem)
        self._show_weekly()

    def _change(self, change: Callable[[Shelf], object]) -> None:
        try:
            if self._learning.shelf is not None:
                change(self._learning.shelf)
        except LearningError as error:
            self.page.problem.show_phrase(error.reason)
        else:
            self._refresh()

    def _show_lesson(self) -> None:
        self.page.show_lesson(self._learning.percent, self._learning.outcome)
        if self._learning.percent is None:
            self._refresh()

    def _set_weekly(self, is_on: bool) -> None:
        try:
            self._duties.save(replace(WEEKLY_LESSON, state=State.ENABLED if is_on else State.DISABLED))
        except StorageError as error:
            self.page.problem.show_phrase(Phrase("notice.storage", error=error))
        self._show_weekly()

    def _show_weekly(self) -> None:
        standing = self._duties.standing(WEEKLY_LESSON.id)
        self.page.weekly.setChecked(standing is not None and standing.duty.state is State.ENABLED)

    def _hear(self, event: Event) -> None:
        if isinstance(event, DutiesChanged) and WEEKLY_LESSON.id in event.ids:
            self._show_weekly()
