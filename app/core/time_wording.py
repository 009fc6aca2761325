"""Moments, triggers and conditions as phrases. `scheduler.language.reading` reads the first two back."""

from __future__ import annotations

import re
from datetime import datetime
from functools import reduce

from robot.phrase import Phrase
from scheduler.clock import Clock
from scheduler.conditions import Conditions, Hours, Presence
from scheduler.triggers import (
    Cron,
    DeskEvent,
    Every,
    FileChange,
    Once,
    OnEvent,
    OnSight,
    ProcessEnd,
    Trigger,
)

_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_KNOWN_EVENTS = ("desk_changed", "conversation_ended", "item_due")
_MOST_TIMES = 6  # in a day; more read better as the cron expression
_NUMBERS = re.compile(r"\d+(-\d+)?(,\d+(-\d+)?)*")


def moment_phrase(at: datetime, clock: Clock) -> Phrase:
    """As in "tomorrow at 09:00", in local time."""
    local, now = at.astimezone(clock.zone()), clock.now().astimezone(clock.zone())
    days_ahead = (local.date() - now.date()).days
    if days_ahead in _NEAR_DAYS:
        day = Phrase(f"time.day.{_NEAR_DAYS[days_ahead]}")
    elif 0 < days_ahead < 7:
        day = Phrase("time.day.weekday", weekday=_weekday(local.isoweekday()))
    elif days_ahead > 0 and local.year == now.year:
        day = Phrase("time.day.date", day=local.day, month=_month(local.month))
    else:
        day = Phrase("time.day.full_date", day=local.day, month=_month(local.month), year=local.year)
    seconds_matter = local.second and 0 < at.timestamp() - now.timestamp() < 60
    return Phrase("time.moment", day=day, time=f"{local:%H:%M:%S}" if seconds_matter else f"{local:%H:%M}")


def duration_phrase(seconds: float) -> Phrase:
    """In the largest unit that divides it: "90 minutes"."""
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    unit, length = next((each for each in units if seconds and seconds % each[1] == 0), ("second", 1))
    if seconds == length:
        return Phrase(f"time.one.{unit}")
    return Phrase(f"time.several.{unit}", count=f"{seconds / length:.10g}")


def trigger_phrase(trigger: Trigger, clock: Clock) -> Phrase:
    """As in "every weekday at 18:00"."""
    match trigger:
        case Once():
            return moment_phrase(trigger.at, clock)
        case Every():
            return _period(trigger.seconds)
        case Cron():
            return _cron_in_words(trigger.expression) or Phrase("time.cron", expression=trigger.expression)
        case OnEvent():
            name = trigger.event if trigger.event in _KNOWN_EVENTS else "other"
            event = Phrase(f"time.event.{name}", name=trigger.event)
            if trigger.delay:
                return Phrase("time.after", duration=duration_phrase(trigger.delay), event=event)
            return Phrase("time.when", event=event)
        case FileChange():
            return Phrase("time.file", path=trigger.path)
        case ProcessEnd(process=int()):
            return Phrase("time.process_id", process=trigger.process)
        case ProcessEnd():
            return Phrase("time.process_name", process=trigger.process)
        case OnSight():
            return _sighting(trigger)
        case DeskEvent():
            return Phrase(f"time.desk.{trigger.change}", words=trigger.words or Phrase("time.desk.anything"))


def _sighting(rule: OnSight) -> Phrase:
    what = _keywords(rule.keywords, "all" if rule.needs_all else "any") if rule.keywords else None
    if rule.description:
        described = Phrase("time.seen.described", text=rule.description)
        what = Phrase("time.seen.both", keywords=what, described=described) if what else described
    if rule.vetoes:
        what = Phrase("time.seen.vetoed", what=what, vetoes=_keywords(rule.vetoes, "any"))
    return Phrase(f"time.seen.{rule.eye}.{'goes' if rule.on_disappear else 'appears'}", what=what)


def _keywords(words: tuple[str, ...], joint: str) -> Phrase:
    first, *others = (Phrase("items.quoted", text=word) for word in words)
    return reduce(lambda before, word: Phrase(f"time.seen.{joint}", before=before, word=word), others, first)


def conditions_phrases(conditions: Conditions) -> tuple[Phrase, ...]:
    """One for each condition that is set."""
    phrases = []
    if conditions.active_hours:
        phrases.append(_hours("time.only.between", conditions.active_hours))
    if conditions.quiet_hours:
        phrases.append(_hours("time.only.not_between", conditions.quiet_hours))
    if conditions.user is Presence.AWAY:
        phrases.append(Phrase("time.only.away", duration=duration_phrase(conditions.idle_minutes * 60)))
    if conditions.user is Presence.ACTIVE:
        phrases.append(Phrase("time.only.active"))
    if conditions.outside_conversation:
        phrases.append(Phrase("time.only.outside_conversation"))
    if conditions.modes:
        modes = tuple(Phrase(f"time.mode.{mode}") for mode in conditions.modes)
        phrases.append(Phrase(f"time.only.{'modes' if len(modes) > 1 else 'mode'}", modes=modes))
    return tuple(phrases)


def _hours(key: str, hours: Hours) -> Phrase:
    return Phrase(key, start=f"{hours.start:%H:%M}", end=f"{hours.end:%H:%M}")


def _weekday(number: int) -> Phrase:
    """From 1 for Monday."""
    return Phrase(f"time.weekday.{number}")


def _month(number: int) -> Phrase:
    return Phrase(f"time.month.{number}")


def _ordinal(day: int) -> Phrase:
    ending = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}.get(day, "th")
    return Phrase(f"time.ordinal.{ending}", day=day)


def _period(seconds: float) -> Phrase:
    # One day is "every 24 hours", since "every day" would be read back as a time of day.
    unit = {1.0: "second", 60.0: "minute", 3600.0: "hour", 86400.0: "day"}.get(seconds)
    if unit:
        return Phrase(f"time.each.{unit}")
    return Phrase("time.every", duration=duration_phrase(seconds))


def _cron_in_words(expression: str) -> Phrase | None:
    minute, hour, *date_fields = expression.split()
    if (days := _cron_days(*date_fields)) is None:
        return None
    if (minute, hour, *date_fields) == ("0", "*", "*", "*", "*"):
        return Phrase("time.on_the_hour")
    if step := _cron_step(minute, hour):
        return Phrase("time.days_and_period", days=days, period=_period(step))
    times = tuple(f"{each:02}:{past:02}" for each in _listed(hour) for past in _listed(minute))
    return Phrase("time.days_and_times", days=days, times=times) if 0 < len(times) <= _MOST_TIMES else None


def _cron_step(minute: str, hour: str) -> float | None:
    """The seconds between runs, if they are even all day."""
    if hour == "*" and (found := re.fullmatch(r"\*(?:/(\d+))?", minute)):
        minutes = int(found[1] or 1)
        return minutes * 60.0 if 60 % minutes == 0 else None
    if minute == "0" and (found := re.fullmatch(r"\*(?:/(\d+))?", hour)):
        hours = int(found[1] or 1)
        return hours * 3600.0 if 24 % hours == 0 and hours < 24 else None
    return None


def _cron_days(day: str, month: str, weekday: str) -> Phrase | None:
    if day == month == "*":
        weekdays = list(range(1, 8)) if weekday == "*" else sorted({each or 7 for each in _listed(weekday)})
        if len(weekdays) == 7:
            return Phrase("time.days.all")
        if weekdays == [1, 2, 3, 4, 5]:
            return Phrase("time.days.weekdays")
        return Phrase("time.days.named", weekdays=tuple(map(_weekday, weekdays))) if weekdays else None
    if month == weekday == "*":
        if day.upper() == "L":
            return Phrase("time.days.last_of_month")
        days = tuple(map(_ordinal, _listed(day)))
        return Phrase("time.days.of_month", days=days) if days else None
    if weekday == "*" and day.isdigit() and month.isdigit():
        return Phrase("time.days.of_year", day=int(day), month=_month(int(month)))
    return None


def _listed(field: str) -> list[int]:
    """The numbers of a field such as "1-3,5". None at all for any other kind of field."""
    if not _NUMBERS.fullmatch(field):
        return []
    ranges = (part.split("-") for part in field.split(","))
    return sorted({number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)})
