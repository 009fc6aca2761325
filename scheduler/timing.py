"""Works out when a duty is next due. Every time here is UTC."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from scheduler.duty import Duty, Progress, Report
from scheduler.triggers import Cron, Every, Once, OnEvent, ProcessEnd, Trigger

GRACE = timedelta(minutes=2)  # after which a run is late
FIRST_BACKOFF = 30.0  # s; it doubles with each failure in a row
LONGEST_BACKOFF = 3600.0  # s
MOST_TRIES = 4  # in a row, for a run that asks to be tried again
# A clock that is set back by more than this was wrong before, so what ran by it no longer counts.
LONGEST_REPEAT = timedelta(days=2)


def first_due(trigger: Trigger, now: datetime, zone: tzinfo) -> datetime | None:
    match trigger:
        case Once(at):
            return at
        case Every():
            return trigger.next_after(now)
        case Cron():
            return trigger.next_after(now, zone)
    return None


def served(trigger: Trigger, progress: Progress, now: datetime, zone: tzinfo) -> Progress:
    """One run stands for every time that the duty fell due up to `now`."""
    progress = replace(progress, last_due=now, is_missed=False)
    match trigger:
        case Every():
            return replace(progress, due=trigger.next_after(now, progress.due))
        case Cron():
            return replace(progress, due=trigger.next_after(now, zone))
        case Once() | ProcessEnd(int()):
            return replace(progress, due=None, is_finished=True)
    return replace(progress, due=None)


def after_run(duty: Duty, progress: Progress, report: Report, now: datetime, zone: tzinfo) -> Progress:
    if isinstance(duty.trigger, Every | Cron) and progress.due is not None and progress.due < now:
        progress = served(duty.trigger, progress, now, zone)  # or a slow duty would run back to back
    failures = progress.failures + 1 if report.outcome.is_failure else 0
    rest = _rest(duty, failures)
    is_tried_again = report.try_again and failures < MOST_TRIES
    return replace(
        progress,
        due=progress.due or (now if is_tried_again else None),
        running_since=None,
        not_before=now + rest if rest else None,
        failures=failures,
        runs=progress.runs + 1,
        last_outcome=report.outcome,
    )


def realigned(duty: Duty, progress: Progress, now: datetime, zone: tzinfo, set_back: timedelta) -> Progress:
    """After a restart, a new time zone, or a clock that is known to have been `set_back`."""

    def at_most(moment: datetime, wait: timedelta) -> datetime:
        return min(moment - set_back, now + wait)

    if progress.not_before is not None:
        progress = replace(progress, not_before=at_most(progress.not_before, _rest(duty, progress.failures)))
    if progress.due is None or progress.due <= now:
        return progress
    match duty.trigger:
        case Cron() as cron:
            last = progress.last_due
            start = last if last is not None and now < last <= now + LONGEST_REPEAT else now
            return replace(progress, due=cron.next_after(start, zone))
        case Every(seconds) | OnEvent(delay=seconds) if seconds:
            return replace(progress, due=at_most(progress.due, timedelta(seconds=seconds)))
    return progress


def _rest(duty: Duty, failures: int) -> timedelta:
    backoff = min(FIRST_BACKOFF * 2 ** min(failures - 1, 20), LONGEST_BACKOFF) if failures else 0.0
    return timedelta(seconds=max(backoff, duty.cooldown))
