"""Reads sentences about reminders, the checklist and duties, and the times typed into fields."""

from __future__ import annotations

from datetime import datetime

from scheduler.conditions import Conditions
from scheduler.language.orders import Order
from scheduler.triggers import Cron, DutyError, Once, Trigger


def read_order(text: str, now: datetime) -> Order | None:
    return None


def read_trigger(text: str, now: datetime) -> tuple[Trigger, Conditions] | None:
    if moment := read_moment(text, now):
        return Once(moment), Conditions()
    try:
        return Cron(text.strip()), Conditions()
    except DutyError:
        return None


def read_moment(text: str, now: datetime) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
