"""The rule editor's preview and its Test. Nothing fires."""

from __future__ import annotations

import asyncio
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from app.core.companion import Companion
from app.core.watching.lookout import explain
from app.core.watching.reports import Trial
from app.core.watching.viewpoints import BlindError, Snapshot
from app.core.wording import Wording
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.watching.canvas import Mark
from app.ui.watching.editor import RulePart
from app.ui.watching.viewfinder import Source, Viewfinder
from robot.language.modelled import ModelError
from robot.phrase import Phrase
from scheduler.triggers import DutyError, OnSight
from vision.reading.lines import as_text
from vision.worker import WorkerError

_KEY = "ui.watching.test"
_MOST_QUOTED = 6  # lines


class TryingWiring(QObject):
    def __init__(
        self,
        part: RulePart,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__(part)
        self._part, self._watch, self._appearance = part, companion.watch, appearance
        self._preferences, self._start = preferences, start
        self._test: asyncio.Task[Any] | None = None
        self._viewfinder = Viewfinder(part.preview, companion, preferences, start)
        self._viewfinder.moved_on.connect(self._forget)
        part.edited.connect(self._forget)
        part.eye_changed.connect(self._aim)
        part.test_button.clicked.connect(self._begin)
        for signal in (part.edited, preferences.changed, appearance.language_changed):
            signal.connect(self._explain_description)
        self._aim()

    def _aim(self) -> None:
        self._viewfinder.aim(Source(self._part.eye, self._look))

    async def _look(self) -> Snapshot:
        if (lookout := self._watch.lookouts.get(self._part.eye)) is None:
            raise BlindError(Phrase("ui.watching.status.absent"))
        return await lookout.viewpoint.look()

    def _explain_description(self) -> None:
        model, eye = self._watch.vision_model, self._part.eye
        is_allowed = getattr(self._preferences.settings, eye).use_model
        if not self._part.description.text().strip():
            hint = ""
        elif model is not None and is_allowed:
            hint = self._appearance.text("watching.editor.description_sent", model=model.destination)
        else:
            hint = self._appearance.text("watching.editor.description_needs_model")
        self._part.description_hint.show_text(hint)

    def _forget(self) -> None:
        if self._test is not None:
            self._test.cancel()
        self._part.verdict.show_text("")
        self._part.reading.show_text("")
        self._part.preview.show_marks(())

    def _begin(self) -> None:
        self._forget()
        try:
            rule = self._part.sight_fields.rule()
        except DutyError as error:
            self._tell(Phrase(error.key, **error.values), Tone.DANGER)
            return
        if (snapshot := self._viewfinder.hold()) is None:
            self._tell(Phrase(f"{_KEY}.no_picture"), Tone.DANGER)
        else:
            self._tell(Phrase(f"{_KEY}.reading"), Tone.MUTED)
            self._test = self._start(self._try(rule, snapshot))

    async def _try(self, rule: OnSight, snapshot: Snapshot) -> None:
        try:
            trial = await self._watch.test(rule, snapshot)
        except (BlindError, ModelError, WorkerError, OSError) as error:
            self._tell(explain(error), Tone.DANGER)
            return
        tone = Tone.SUCCESS if trial.is_there else Tone.WARNING
        verdict = Phrase(f"{_KEY}.{_verdict(trial, rule)}")
        may_be_covered = snapshot.blanked and not trial.is_there
        self._tell(Phrase(f"{_KEY}.blanked", verdict=verdict) if may_be_covered else verdict, tone)
        marks = [Mark(line.box.moved(*snapshot.corner), Tone.MUTED) for line in trial.lines]
        marks += [Mark(line.box.moved(*snapshot.corner), tone) for line in trial.hits]
        self._part.preview.show_marks(marks)
        if quoted := trial.hits or trial.lines:
            text = as_text(quoted[:_MOST_QUOTED]) + ("\n…" if len(quoted) > _MOST_QUOTED else "")
            self._part.reading.show_text(self._appearance.text("watching.test.read", text=text))

    def _tell(self, verdict: Phrase, tone: Tone) -> None:
        words = Wording(self._appearance.language).say(verdict)
        self._part.verdict.show_text(words, tone)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._part.verdict, words))


def _verdict(trial: Trial, rule: OnSight) -> str:
    if trial.is_there:
        return "found_to_go" if rule.on_disappear else "found"
    if trial.hits:
        return "not_enough"
    return "not_found" if trial.lines or not rule.keywords else "no_text"
