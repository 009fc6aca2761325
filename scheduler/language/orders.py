"""What a sentence about the checklist or about a duty asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime

from scheduler.checklist.item import ItemStatus, Priority
from scheduler.conditions import Conditions
from scheduler.triggers import Trigger

DESK_CHANGED = "desk_changed"  # the event that a "keep" duty waits for
KEEP_DELAY = 5.0  # s, so that the arm does not reach in while the user is still arranging things


@dataclass(frozen=True)
class AddItem:
    """Also a reminder for one time: "remind me in 20 minutes to stretch"."""

    content: str  # the user's own words
    due: datetime | None = None
    priority: Priority = Priority.NORMAL


@dataclass(frozen=True)
class ShowItems:
    status: ItemStatus = ItemStatus.PENDING
    due_by: datetime | None = None  # "what's due today?"


@dataclass(frozen=True)
class MarkItem:
    which: str | int  # words from it, or its number in the list as it is read out; -1 is the last
    status: ItemStatus


@dataclass(frozen=True)
class RepeatReminder:
    """A reminder with any trigger but one time: "remind me every hour to stretch"."""

    text: str
    trigger: Trigger
    conditions: Conditions = field(default_factory=Conditions)
    is_for_the_list: bool = False  # it adds an item instead of speaking


@dataclass(frozen=True)
class Later:
    """Words with their trigger taken off. Whether they are a job for the arm is for the grammar to say."""

    words: str  # "tidy the desk"; for "keep the cubes in the box", "put the cubes in the box"
    trigger: Trigger
    conditions: Conditions = field(default_factory=Conditions)
    keeps: bool = False


@dataclass(frozen=True)
class ShowDuties:
    pass


@dataclass(frozen=True)
class AskScreen:
    """A question about what the screen shows."""


@dataclass(frozen=True)
class Doubt:
    """It is surely an order, but cannot be taken: its time is past, impossible or missing a part, say."""

    key: str  # of the sentence that says so
    part: str = ""  # the user's words that it is about


Order = AddItem | ShowItems | MarkItem | RepeatReminder | Later | ShowDuties | AskScreen | Doubt
