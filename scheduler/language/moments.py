"""The one moment that a timing names. Durations are added in UTC; times of day go through the zone."""

from __future__ import annotations

import calendar
from datetime import UTC, date, datetime, timedelta

from scheduler.language.day_times import FIRST_WAKING_HOUR, USUAL_HOURS, readings, time_of_day
from scheduler.language.quantities import DAY, HOUR, BadTime, Fault
from scheduler.language.timing import LAST_DATE, Timing

_LONGEST_DELAY = 3660 * DAY
_TIME_OF_DAY = ("clock", "part")
_LEAP_CYCLE = 8  # years that 29 February can be away


def moment_of(timing: Timing, now: datetime) -> datetime:
    """In the zone of `now`. Only what is typed into a field may be past."""
    if "ago" in timing:
        raise BadTime(Fault.PAST)
    try:
        if "delay" in timing and not any(slot in timing for slot in _TIME_OF_DAY):
            timing.allow_only("delay")
            return (now.astimezone(UTC) + timedelta(seconds=_delay(timing))).astimezone(now.tzinfo)
        moments = _moments(timing, now)
    except (ValueError, OverflowError) as error:
        raise BadTime(Fault.IMPOSSIBLE) from error
    if ahead := [each for each in moments if each.timestamp() > now.timestamp()]:
        return ahead[0]
    if timing.is_field:
        return moments[0]
    is_today = "clock" not in timing and moments[0].date() == now.date()
    raise BadTime(Fault.UNCLEAR if is_today else Fault.PAST)


def last_day_of(timing: Timing, today: date) -> date:
    """For "due tomorrow" and "due this week"."""
    if "week" in timing and "weekdays" not in timing:
        timing.allow_only("week")
        return _in_week(today, int(timing.meaning("week", "offset")), 7)
    try:
        return next(iter(_days(timing, today)))
    except (ValueError, OverflowError) as error:
        raise BadTime(Fault.IMPOSSIBLE) from error


def _delay(timing: Timing) -> float:
    if not 1 <= (seconds := timing.seconds("delay")) <= _LONGEST_DELAY:
        raise BadTime(Fault.IMPOSSIBLE)
    return seconds


def _moments(timing: Timing, now: datetime) -> list[datetime]:
    """All that it can mean, the likeliest first."""
    clock, *others = timing.clocks()
    if others:
        raise BadTime(Fault.UNEVEN)
    times, today = readings(clock), now.date()
    days = _days(timing, today)
    if days[0] != today or "weekdays" in timing or "dates" in timing:
        return [moment for day in days for moment in _at(day, times[0], now)]
    if not any(slot in timing for slot in _TIME_OF_DAY):  # just "today"
        times = [*times, USUAL_HOURS["evening"] * HOUR]
    is_night = now.hour < FIRST_WAKING_HOUR
    if len(times) > 1 and not is_night:
        times = [each for each in times if each >= FIRST_WAKING_HOUR * HOUR]
    if is_night and times[0] >= DAY + HOUR:  # "tonight at 2", said at 1
        days = [today - timedelta(days=1), *days]
    moments = [moment for day in days for seconds in times for moment in _at(day, seconds, now)]
    return sorted(moments, key=datetime.timestamp)


def _at(day: date, seconds: int, now: datetime) -> list[datetime]:
    """Twice, for the hour that daylight saving repeats. An hour that it skips becomes the next."""
    local = datetime.combine(day + timedelta(days=seconds // DAY), time_of_day(seconds), now.tzinfo)
    first, second = (local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    return [each.astimezone(now.tzinfo) for each in (first, max(first, second))]


def _days(timing: Timing, today: date) -> list[date]:
    """The days that it can mean, in order."""
    weekdays = timing.weekdays()
    if len(weekdays) > 1 or len(timing.dates()) > 1:
        raise BadTime(Fault.UNEVEN)
    if "dates" in timing:
        timing.allow_only("dates", "month", "year", "month_offset", "year_offset", "weekdays", *_TIME_OF_DAY)
        days = _dated(timing, today)
    elif "day" in timing:
        timing.allow_only("day", "weekdays", *_TIME_OF_DAY)
        days = [today + timedelta(days=int(timing.meaning("day")))]
    elif "delay" in timing and _delay(timing) % DAY == 0:
        timing.allow_only("delay", *_TIME_OF_DAY)
        days = [today + timedelta(seconds=_delay(timing))]
    elif "months" in timing:
        timing.allow_only("months", *_TIME_OF_DAY)
        year, month = _month_after(today, timing.number("months") or 1)
        days = [date(year, month, min(today.day, calendar.monthrange(year, month)[1]))]
    elif weekdays:
        timing.allow_only("weekdays", "week", *_TIME_OF_DAY)
        if "week" in timing:
            return [_in_week(today, int(timing.meaning("week", "offset")), weekdays[0])]
        first = today + timedelta(days=(weekdays[0] - today.isoweekday()) % 7)
        days = [first, first + timedelta(weeks=1)]
    else:
        timing.allow_only(*_TIME_OF_DAY)
        if not any(slot in timing for slot in _TIME_OF_DAY):
            raise BadTime(Fault.UNCLEAR)
        days = [today, today + timedelta(days=1)]
    if not days or (weekdays and days[0].isoweekday() != weekdays[0]):
        raise BadTime(Fault.IMPOSSIBLE)
    return days


def _dated(timing: Timing, today: date) -> list[date]:
    [day] = timing.dates()
    is_open = False  # the next such day is meant
    if "year" in timing:
        months = [(timing.number("year"), timing.month())]
    elif "year_offset" in timing:
        months = [(today.year + int(timing.meaning("year_offset", "day")), timing.month())]
    elif "month_offset" in timing:
        months = [_month_after(today, int(timing.meaning("month_offset", "offset")))]
    elif "month" in timing:
        months, is_open = [(today.year + ahead, timing.month()) for ahead in range(_LEAP_CYCLE + 1)], True
    else:
        months, is_open = [_month_after(today, ahead) for ahead in range(3)], True
    lengths = {each: calendar.monthrange(*each)[1] for each in months}
    days = [date(*each, last if day == LAST_DATE else day) for each, last in lengths.items() if day <= last]
    if not is_open:
        return days
    days = [each for each in days if each >= today]
    return days[:1] if "month" in timing else days  # today's date with a past hour is a slip, not next year


def _in_week(today: date, weeks_ahead: int, weekday: int) -> date:
    return today + timedelta(weeks=weeks_ahead, days=weekday - today.isoweekday())


def _month_after(today: date, months: int) -> tuple[int, int]:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return year, month + 1
