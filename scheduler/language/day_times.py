"""Which time of day an hour means. Times are seconds from the start of a day, and may run into the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import time

from scheduler.conditions import Hours
from scheduler.language.quantities import DAY, HOUR, BadTime, ClockTime, Fault

USUAL_HOURS = {"": 9, "small_hours": 5, "morning": 9, "noon": 12, "afternoon": 15, "evening": 18, "night": 20}
FIRST_WAKING_HOUR = 6
_LAST_AFTERNOON_HOUR = 6  # "tomorrow at 6" is 18:00, "tomorrow at 7" is 07:00
_HOURS_OF = {
    "small_hours": range(7),
    "morning": range(13),
    "noon": range(10, 15),
    "afternoon": range(12, 21),
    "evening": range(16, 25),
    "night": range(17, 30),
}


def readings(clock: ClockTime) -> list[int]:
    """What it can mean, the likeliest first."""
    hour = clock.hour
    if clock.meridiem and hour <= 12:
        hour = hour % 12 + (12 if clock.meridiem == "pm" else 0)
        hours = [hour, hour + 24] if clock.part else [hour]
    elif clock.part:
        hours = [hour, hour + 12, hour + 24, hour - 12] if hour <= 12 else [hour]
    elif clock.is_exact:
        hours = [hour]
    else:
        hours = [hour + 12, hour] if hour <= _LAST_AFTERNOON_HOUR else [hour, hour + 12]
    if clock.part:
        hours = [each for each in hours if each in _HOURS_OF[clock.part]][:1]
    if not hours:
        raise BadTime(Fault.IMPOSSIBLE)
    return [each * HOUR + clock.seconds for each in hours]


def in_company(clocks: Sequence[ClockTime]) -> list[ClockTime]:
    """Lets neighbours settle a bare hour: "at 7 and 9 pm", "晚上八点和十点"."""
    settled = list(clocks)
    for index, clock in enumerate(clocks):
        if clock.is_exact or clock.meridiem or clock.part:
            continue
        if index and settled[index - 1].part and settled[index - 1].hour < clock.hour:
            settled[index] = replace(clock, part=settled[index - 1].part)
        elif clock.hour < clocks[-1].hour < 12:
            settled[index] = replace(clock, meridiem=clocks[-1].meridiem)
    return settled


def hours_between(start: ClockTime, end: ClockTime) -> Hours:
    """The end is the first time after the start that it can mean: "between 9 and 5"."""
    start, end = in_company([start, end])
    first = readings(start)[0]
    last = min(readings(end), key=lambda seconds: (seconds - first - 1) % DAY)
    return Hours(time_of_day(first), time_of_day(last))


def time_of_day(seconds: int) -> time:
    return time(seconds % DAY // HOUR, seconds % HOUR // 60, seconds % 60)
