"""The trigger that a timing names."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from scheduler.language.day_times import readings
from scheduler.language.moments import moment_of
from scheduler.language.quantities import DAY, HOUR, BadTime, Fault
from scheduler.language.slots import REPEATING, WATCHING
from scheduler.language.timing import LAST_DATE, Timing
from scheduler.triggers import Cron, DutyError, Every, FileChange, Once, OnEvent, ProcessEnd, Trigger


def trigger_of(timing: Timing, now: datetime) -> Trigger:
    """Raises BadTime unless it uses every word of the timing."""
    if "vague" in timing:
        raise BadTime(Fault.UNCLEAR)
    if not any(slot in timing for slot in WATCHING | REPEATING):
        return _once(timing, now)
    if "early" in timing:
        raise BadTime(Fault.UNEVEN)
    try:
        if any(slot in timing for slot in WATCHING):
            return _watch(timing)
        return _periodic(timing) if "period" in timing or "on_the_hour" in timing else _on_days(timing, now)
    except DutyError as error:
        raise BadTime(Fault.IMPOSSIBLE) from error


def _once(timing: Timing, now: datetime) -> Once:
    if "start" in timing:  # "between 2 and 4" is no moment
        raise BadTime(Fault.UNCLEAR)
    once = Once(moment_of(timing, now))
    if "early" not in timing:
        return once
    if (seconds := timing.seconds("early")) >= once.at.timestamp() - now.timestamp():
        raise BadTime(Fault.PAST)
    return Once(once.at - timedelta(seconds=seconds))


def _watch(timing: Timing) -> Trigger:
    if "event" in timing:
        timing.allow_only("event", "delay")
        return OnEvent(timing.meaning("event"), timing.seconds("delay") if "delay" in timing else 0.0)
    if "pid" in timing:
        timing.allow_only("pid")
        return ProcessEnd(timing.number("pid"))
    if "program" in timing:
        timing.allow_only("program")
        return ProcessEnd(timing["program"].own)
    timing.allow_only("path")
    path = timing["path"]
    return FileChange(str(Path.home() / path.own[2:]) if path.plain.startswith("~") else path.own)


def _periodic(timing: Timing) -> Trigger:
    timing.allow_only("period", "on_the_hour", "each", "cycle", "weekdays", fault=Fault.UNEVEN)
    seconds = timing.seconds("period") if "period" in timing else HOUR
    if not any(slot in timing for slot in ("on_the_hour", "each", "weekdays")):
        return Every(seconds)
    if timing.meaning("cycle") not in ("", "day") or ("weekdays" in timing and "each" not in timing):
        raise BadTime(Fault.UNEVEN)
    days = _weekday_field(timing.weekdays())
    if 0 < seconds < HOUR and seconds % 60 == 0 and HOUR % seconds == 0 and "on_the_hour" not in timing:
        return Cron(f"{_step_field(seconds / 60)} * * * {days}")
    if 0 < seconds < DAY and seconds % HOUR == 0 and DAY % seconds == 0:
        return Cron(f"0 {_step_field(seconds / HOUR)} * * {days}")
    raise BadTime(Fault.UNEVEN)


def _on_days(timing: Timing, now: datetime) -> Cron:
    """What was left out is taken from today: "every week" is on today's weekday."""
    times = {readings(clock)[0] for clock in timing.clocks()}
    if "start" in timing and "clock" not in timing:
        raise BadTime(Fault.UNCLEAR)
    # "Every Friday at midnight" is on Saturday.
    shift, *other_shifts = {seconds // DAY for seconds in times}
    cycle, always = timing.meaning("cycle"), ("each", "cycle", "clock", "part")
    if cycle in ("month", "year"):
        timing.allow_only(*always, "dates", *(["month"] if cycle == "year" else []), fault=Fault.UNEVEN)
        if shift or other_shifts:
            raise BadTime(Fault.UNEVEN)
        dates = ",".join("L" if day == LAST_DATE else str(day) for day in timing.dates() or [now.day])
        month = "*" if cycle == "month" else timing.month() if "month" in timing else now.month
        return Cron(f"{_time_fields(times)} {dates} {month} *")
    timing.allow_only(*always, "weekdays", fault=Fault.UNEVEN)
    weekdays = timing.weekdays() or ([now.isoweekday()] if cycle == "week" else [])
    if weekdays and other_shifts:
        raise BadTime(Fault.UNEVEN)
    return Cron(f"{_time_fields(times)} * * {_weekday_field(day + shift for day in weekdays)}")


def _time_fields(times: set[int]) -> str:
    """Cron runs at each of its minutes in each of its hours, so 9:00 and 17:30 make no single one."""
    minutes, hours = {each % HOUR // 60 for each in times}, {each % DAY // HOUR for each in times}
    if len(minutes) * len(hours) != len(times):
        raise BadTime(Fault.UNEVEN)
    return f"{_list_field(minutes)} {_list_field(hours)}"


def _weekday_field(weekdays: Iterable[int]) -> str:
    days = {day % 7 for day in weekdays}
    if len(days) in (0, 7):
        return "*"
    return "1-5" if days == {1, 2, 3, 4, 5} else _list_field(days)


def _list_field(numbers: set[int]) -> str:
    return ",".join(map(str, sorted(numbers)))


def _step_field(step: float) -> str:
    return "*" if step == 1 else f"*/{step:.0f}"
