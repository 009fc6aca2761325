"""The duties as the window sees them: in words, with a signal when they change, and with an undo."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from app.core.companion import Companion
from app.core.duty_views import DutyView, DutyWording
from app.core.events import DeskChanged, DutiesChanged, Event
from app.core.watching.reports import Status
from app.core.wording import Wording
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from scheduler.duty import ArmWork, Duty, Standing
from scheduler.triggers import DutyError, Eye, OnSight

_GATHERING_MS = 30  # a burst of changes is shown once
_AGEING_MS = 60_000  # "today", an approval and the last hour's count go out of date by time alone


@dataclass(frozen=True)
class Offer:
    """Of a standing approval."""

    duty: Duty
    thing_ids: frozenset[str]  # that a new one would cover
    scope: str  # the same in words
    approval: str  # the one that it has, or had
    is_granted: bool
    is_needed_in_simulation: bool


class Board(QObject):
    """Its commands raise DutyError or StorageError."""

    changed = Signal(object)  # a frozenset of ids; empty if only the gate's use has changed
    outdated = Signal()  # any duty's words may have changed

    def __init__(self, companion: Companion, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.duties = companion.duties
        self.deleted: dict[str, Duty] = {}  # in this run of the window, the latest last
        self._companion, self._appearance, self._preferences = companion, appearance, preferences
        self._thing_ids = [thing.id for thing in companion.desk.things]
        appearance.language_changed.connect(self.outdated)
        preferences.changed.connect(self.outdated)

    @property
    def now(self) -> datetime:
        """In local time."""
        clock = self._companion.clock
        return clock.now().astimezone(clock.zone())

    @property
    def wording(self) -> DutyWording:
        return DutyWording(Wording(self._appearance.language, self._companion.desk), self._companion.clock)

    def hear(self, event: Event) -> None:
        match event:
            case DutiesChanged(ids):
                self.changed.emit(ids)
            case DeskChanged(desk) if (thing_ids := [thing.id for thing in desk.things]) != self._thing_ids:
                self._thing_ids = thing_ids
                self.outdated.emit()

    def view(self, standing: Standing) -> DutyView:
        return self.wording.view(standing)

    def find(self, duty_id: str) -> DutyView | None:
        standing = self.duties.standing(duty_id)
        return None if standing is None else self.view(standing)

    def offer(self, view: DutyView) -> Offer | None:
        duty = view.duty
        if not isinstance(duty.action, ArmWork) or (
            view.standing.progress.is_finished and not view.is_approved
        ):
            return None
        things = () if view.is_approved else self.duties.approval_scope(duty.id)
        thing_ids, scope = frozenset(thing.id for thing in things), self.wording.scope(things)
        is_needed = self._preferences.settings.duties.ask_in_simulation
        return Offer(duty, thing_ids, scope, view.approval, view.is_approved, is_needed)

    def approve(self, offer: Offer, days: int) -> None:
        """Grants just what was offered. If that is no longer what it would cover, nothing is granted."""
        duty_id = offer.duty.id
        if {thing.id for thing in self.duties.approval_scope(duty_id)} != offer.thing_ids:
            self.changed.emit(frozenset({duty_id}))
            raise DutyError("ui.duties.approval.changed")
        self.duties.approve(duty_id, days)

    def closed_eye(self, duty: Duty) -> Eye | None:
        """The one that a rule needs, if it is switched off."""
        if isinstance(rule := duty.trigger, OnSight) and self._companion.watch.status(rule.eye) is Status.OFF:
            return rule.eye
        return None

    def turn_on(self, eye: Eye) -> None:
        self._preferences.change(eye, watch=True)

    def add(self, duty: Duty) -> None:
        """It takes the place of a deleted one with its id, which an undo would otherwise write over it."""
        self.duties.save(duty)
        self.deleted.pop(duty.id, None)

    def delete(self, duty_id: str) -> None:
        self.deleted[duty_id] = self.duties.delete(duty_id)

    def restore(self, duty_id: str) -> None:
        self.add(self.deleted[duty_id])


class Refresher(QObject):
    """Calls `refresh` shortly after it was asked to, and now and then, while the widget is on screen."""

    def __init__(self, widget: QWidget, refresh: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget, self._refresh = widget, refresh
        self._timer = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._timer.timeout.connect(self._refresh_if_shown)
        self._ageing = QTimer(self, interval=_AGEING_MS)
        self._ageing.timeout.connect(self._refresh_if_shown)
        widget.installEventFilter(self)

    def ask(self) -> None:
        if self._widget.isVisible() and not self._timer.isActive():
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
            self._ageing.start()
        elif event.type() == QEvent.Type.Hide:
            self._ageing.stop()
        return False

    def _refresh_if_shown(self) -> None:
        if self._widget.isVisible():
            self._refresh()
