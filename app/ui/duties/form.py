"""What the editor's fields hold, and the duty that they stand for. No widgets."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path

from app.core.duties.duties import Duties
from app.ui.watching.rule_fields import RuleFields, fields_of
from scheduler.conditions import Conditions, Hours, Presence, WindowMode
from scheduler.duty import AddToList, ArmWork, Duty, Remind
from scheduler.language.orders import DESK_CHANGED, KEEP_DELAY, Later
from scheduler.language.reading import read_moment, read_order, read_trigger
from scheduler.triggers import (
    Cron,
    DeskEvent,
    DutyError,
    Every,
    FileChange,
    Observed,
    Once,
    OnEvent,
    ProcessEnd,
    Trigger,
)

UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}  # s
MakesSense = Callable[[DeskEvent], bool]


class ActionKind(StrEnum):
    REMIND = auto()
    LIST = auto()
    ARM = auto()


class TriggerKind(StrEnum):
    WORDS = auto()
    ONCE = auto()
    EVERY = auto()
    CRON = auto()
    FILE = auto()
    PROCESS = auto()
    KEEP = auto()


@dataclass(frozen=True)
class ActionFields:
    text: str = ""
    kind: ActionKind = ActionKind.REMIND


@dataclass(frozen=True)
class TriggerFields:
    kind: TriggerKind = TriggerKind.WORDS
    text: str = ""  # the words, the time, the expression, the path or the process
    count: float = 1.0  # of `unit`, for a period
    unit: str = "hours"

    @classmethod
    def of(cls, trigger: Trigger, now: datetime) -> TriggerFields:
        match trigger:
            case Once(at):
                return cls(TriggerKind.ONCE, f"{at.astimezone(now.tzinfo):%Y-%m-%d %H:%M}")
            case Every(seconds):
                unit = next((name for name in reversed(UNITS) if seconds % UNITS[name] == 0), "seconds")
                return cls(TriggerKind.EVERY, count=seconds / UNITS[unit], unit=unit)
            case Cron(expression):
                return cls(TriggerKind.CRON, expression)
            case FileChange(path):
                return cls(TriggerKind.FILE, path)
            case ProcessEnd(process):
                return cls(TriggerKind.PROCESS, str(process))
            case OnEvent(event):
                return cls(TriggerKind.KEEP if event == DESK_CHANGED else TriggerKind.WORDS)
        return cls()

    def read(self, now: datetime, makes_sense: MakesSense) -> tuple[Trigger, Conditions]:
        """Words may bring conditions, as in "every hour from 9 to 5". `now` is local."""
        text = self.text.strip()
        if not text and self.kind not in (TriggerKind.EVERY, TriggerKind.KEEP):
            raise DutyError("ui.duties.invalid.no_trigger")
        trigger, conditions = self._read_text(text, now, makes_sense), Conditions()
        if isinstance(trigger, tuple):
            trigger, conditions = trigger
        if isinstance(trigger, Once) and trigger.at <= now:
            raise DutyError("duty.invalid.past")
        return trigger, conditions

    def _read_text(
        self, text: str, now: datetime, makes_sense: MakesSense
    ) -> Trigger | tuple[Trigger, Conditions]:
        plain = unicodedata.normalize("NFKC", text)  # a Chinese keyboard types wide digits and stars
        match self.kind:
            case TriggerKind.WORDS:
                if (reading := read_trigger(text, now, makes_sense)) is None:
                    raise DutyError("ui.duties.invalid.trigger", text=text)
                return reading
            case TriggerKind.ONCE:
                return Once(_read_time(plain, now))
            case TriggerKind.EVERY:
                return Every(self.count * UNITS[self.unit])
            case TriggerKind.CRON:
                return Cron(" ".join(plain.split()))
            case TriggerKind.FILE:
                return FileChange(_read_path(text))
            case TriggerKind.PROCESS:
                return ProcessEnd(int(plain) if plain.isdecimal() and len(plain) < 20 else text)
            case TriggerKind.KEEP:
                return OnEvent(DESK_CHANGED, KEEP_DELAY)


def _read_path(text: str) -> str:
    with suppress(RuntimeError):  # "~name" is nobody's home
        if (path := Path(text).expanduser()).is_absolute():
            return str(path)
    raise DutyError("ui.duties.invalid.relative_path", text=text)


def _read_time(text: str, now: datetime) -> datetime:
    try:
        at: datetime | None = datetime.strptime(text, "%Y-%m-%d %H:%M").replace(tzinfo=now.tzinfo)
    except ValueError:
        at = read_moment(text, now)
    if at is None or not 1 < at.year < 9999:  # the calendar's two ends cannot be turned into UTC
        raise DutyError("ui.duties.invalid.moment", text=text)
    return at


@dataclass(frozen=True)
class ConditionFields:
    """Named as in Conditions."""

    modes: tuple[WindowMode, ...] = ()
    active_hours: str = ""
    quiet_hours: str = ""
    user: Presence | None = None
    idle_minutes: float = Conditions.idle_minutes
    outside_conversation: bool = False

    @classmethod
    def of(cls, conditions: Conditions) -> ConditionFields:
        active, quiet = str(conditions.active_hours or ""), str(conditions.quiet_hours or "")
        presence = (conditions.user, conditions.idle_minutes, conditions.outside_conversation)
        return cls(conditions.modes, active, quiet, *presence)

    def read(self) -> Conditions:
        active, quiet = Hours.read(self.active_hours), Hours.read(self.quiet_hours)
        return Conditions(self.modes, active, quiet, self.user, self.idle_minutes, self.outside_conversation)


@dataclass(frozen=True)
class Form:
    action: ActionFields = field(default_factory=ActionFields)
    trigger: TriggerFields | RuleFields = field(default_factory=TriggerFields)
    conditions: ConditionFields = field(default_factory=ConditionFields)
    cooldown: float = Duty.cooldown  # s
    timeout: float = Duty.timeout  # s

    @classmethod
    def of(cls, duty: Duty, now: datetime) -> Form:
        match duty.action:
            case Remind(text):
                action = ActionFields(text, ActionKind.REMIND)
            case AddToList(text):
                action = ActionFields(text, ActionKind.LIST)
            case ArmWork(text):
                action = ActionFields(text, ActionKind.ARM)
            case _:
                raise ValueError("a built-in duty has no form")
        when = duty.trigger
        trigger = fields_of(when) if isinstance(when, Observed) else TriggerFields.of(when, now)
        return cls(action, trigger, ConditionFields.of(duty.conditions), duty.cooldown, duty.timeout)

    def new_duty(self, now: datetime, duties: Duties, language: str) -> Duty:
        self._check_action()
        trigger, spoken = self.trigger.read(now, duties.makes_sense)
        return Duty(
            trigger,
            self._read_action(now, duties, trigger),
            _combined(self.conditions.read(), spoken),
            language=language,
            timeout=self.timeout,
            cooldown=self.cooldown,
        )

    def applied_to(self, duty: Duty, opened: Form, now: datetime, duties: Duties) -> Duty:
        """Changes only what differs from the form as it was `opened`: fields round what they show."""
        self._check_action()
        typed, trigger = self.conditions.read(), duty.trigger
        touched = [
            name for name, value in vars(self.conditions).items() if value != getattr(opened.conditions, name)
        ]
        conditions = replace(duty.conditions, **{name: getattr(typed, name) for name in touched})
        if self.trigger != opened.trigger:
            trigger, spoken = self.trigger.read(now, duties.makes_sense)
            conditions = _combined(conditions, spoken)
        has_new_it = isinstance(duty.trigger, DeskEvent) and trigger != duty.trigger  # as in "put it away"
        if self.action != opened.action or self._keeps != opened._keeps or has_new_it:
            duty = replace(duty, action=self._read_action(now, duties, trigger))
        if self.cooldown != opened.cooldown:
            duty = replace(duty, cooldown=self.cooldown)
        if self.timeout != opened.timeout:
            duty = replace(duty, timeout=self.timeout)
        return replace(duty, trigger=trigger, conditions=conditions)

    @property
    def _keeps(self) -> bool:
        return isinstance(self.trigger, TriggerFields) and self.trigger.kind is TriggerKind.KEEP

    def _check_action(self) -> None:
        if not self.action.text.strip():
            raise DutyError("ui.duties.invalid.no_text")
        if self._keeps and self.action.kind is not ActionKind.ARM:
            raise DutyError("ui.duties.invalid.keep_needs_arm")

    def _read_action(self, now: datetime, duties: Duties, trigger: Trigger) -> Remind | AddToList | ArmWork:
        text = self.action.text.strip()
        if self.action.kind is not ActionKind.ARM:
            return Remind(text) if self.action.kind is ActionKind.REMIND else AddToList(text)
        if self._keeps and isinstance(order := read_order(text, now), Later) and order.keeps:
            text = order.words  # "keep the cubes in the box" is as good as "put the cubes in the box"
        return duties.read_action(text, self._keeps, trigger)


def _combined(typed: Conditions, spoken: Conditions) -> Conditions:
    """The conditions in the fields, with those that came with the trigger's words."""
    unset = Conditions()
    for name in (each.name for each in fields(Conditions)):
        value = getattr(spoken, name)
        if value != getattr(unset, name):
            if getattr(typed, name) not in (value, getattr(unset, name)):
                raise DutyError("ui.duties.invalid.clash")
            typed = replace(typed, **{name: value})
    return typed
