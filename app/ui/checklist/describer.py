"""Words the items that are in view, and knows when those words go out of date."""

from __future__ import annotations

from collections import deque
from datetime import datetime, time, timedelta

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from app.core.companion import Companion
from app.core.time_wording import moment_phrase
from app.core.wording import Wording
from app.ui.checklist.rows import Fact, ItemRow
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase
from scheduler.checklist.item import Author, Item, ItemStatus, Priority

_MOST_WAITING = 60  # rows; those that were scrolled past are not worth reading
_MOST_REMEMBERED = 5000
_PRIORITY_LOOKS = {Priority.HIGH: ("item-flag", Tone.WARNING), Priority.LOW: ("item-down", Tone.MUTED)}
_AUTHOR_ICONS = {Author.MODEL: "model", Author.DESKHAND: "arm"}


class Describer(QObject):
    outdated = Signal()

    def __init__(self, companion: Companion, appearance: Appearance) -> None:
        super().__init__()
        self.running: set[str] = set()  # ids
        self._companion, self._appearance = companion, appearance
        self._is_arm_job: dict[str, bool] = {}  # by content
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(self._read_one)
        self._alarm = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._alarm.timeout.connect(self.outdated)

    def now(self) -> datetime:
        """In the local zone."""
        clock = self._companion.clock
        return clock.now().astimezone(clock.zone())

    def when(self, moment: datetime) -> Phrase:
        return moment_phrase(moment, self._companion.clock)

    def describe(self, item: Item) -> ItemRow:
        is_running = item.id in self.running
        can_run = is_running or (item.status is ItemStatus.PENDING and self._is_known_arm_job(item.content))
        label = self._appearance.text("checklist.running" if is_running else "checklist.run")
        return ItemRow(item, self._facts(item), label if can_run else "", is_running)

    def rest(self) -> None:
        """Nothing is in view any more."""
        self._waiting.clear()
        self._reader.stop()
        self._alarm.stop()

    def _facts(self, item: Item) -> tuple[Fact, ...]:
        text, facts = self._appearance.text, []
        is_crowded = item.due is not None or bool(item.notes)
        if item.priority in _PRIORITY_LOOKS:
            icon, tone = _PRIORITY_LOOKS[item.priority]
            tone = tone if item.status is ItemStatus.PENDING else Tone.MUTED
            facts.append(Fact(text(f"checklist.ranked.{item.priority}"), icon, tone, is_crowded))
        if item.author in _AUTHOR_ICONS:
            words = text(f"checklist.by.{item.author}")
            facts.append(Fact(words, _AUTHOR_ICONS[item.author], is_icon_enough=is_crowded))
        if item.due is not None:
            facts.append(self._due_fact(item, item.due))
        if item.notes:
            facts.append(Fact(item.notes, "item-notes"))
        return tuple(facts) or (Fact(text(f"checklist.by.{item.author}")),)

    def _due_fact(self, item: Item, due: datetime) -> Fact:
        now = self.now()
        midnight = datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)
        next_change = due if now < due < midnight else midnight  # "tomorrow" then becomes "today"
        self._wake_in(next_change.timestamp() - now.timestamp())
        if item.is_overdue(now):
            return Fact(
                self._appearance.text("checklist.overdue", when=self.when(due)), "item-due", Tone.DANGER
            )
        return Fact(Wording(self._appearance.language).say(self.when(due)), "item-due")

    def _wake_in(self, seconds: float) -> None:
        milliseconds = round(1000 * seconds) + 100  # so that the moment has surely passed
        if not self._alarm.isActive() or milliseconds < self._alarm.remainingTime():
            self._alarm.start(milliseconds)

    def _is_known_arm_job(self, content: str) -> bool:
        """The grammar reads one item at each turn of the loop, after the painting."""
        if content not in self._is_arm_job and content not in self._waiting:
            self._waiting.append(content)
            self._reader.start()
        return self._is_arm_job.get(content, False)

    def _read_one(self) -> None:
        if len(self._is_arm_job) >= _MOST_REMEMBERED:
            del self._is_arm_job[next(iter(self._is_arm_job))]
        content = self._waiting.popleft()
        self._is_arm_job[content] = self._companion.is_arm_job(content)
        if self._waiting:
            self._reader.start()
        if self._is_arm_job[content]:
            self.outdated.emit()
