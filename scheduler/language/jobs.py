"""Reads jobs for later, and states to keep. Whether the rest is a job at all is for the arm's grammar."""

from __future__ import annotations

from datetime import datetime

from scheduler.language.lexicon import Lexicon
from scheduler.language.orders import DESK_CHANGED, KEEP_DELAY, Later
from scheduler.language.quantities import BadTime
from scheduler.language.schedules import trigger_of
from scheduler.language.slots import CONDITIONS, PRECISE, REPEATING, Stretch, find_stretches, slots_of
from scheduler.language.timing import Timing
from scheduler.language.words import Words
from scheduler.triggers import OnEvent


def read_job(words: Words, lexicon: Lexicon, now: datetime) -> Later | None:
    times = [each for each in find_stretches(words, lexicon) if not lexicon.search("no_job_time", each.words)]
    job = words
    for stretch in reversed(times):
        job = job.without(stretch.start, stretch.end)
    job = lexicon.without_politeness(job)
    if lexicon.search("no_order", job) or not all(_covers_all(each, words, job, lexicon) for each in times):
        return None
    try:
        timing = Timing(times, lexicon)
        if kept := _kept_state(job, lexicon):
            timing.allow_only()
            return Later(kept, OnEvent(DESK_CHANGED, KEEP_DELAY), timing.conditions(), keeps=True)
        if not _names_a_time(times, timing) or lexicon.starts("no_job", job):
            return None
        trigger, conditions = trigger_of(timing, now), timing.conditions()
    except BadTime:
        return None
    if (filler := lexicon.search("job_filler", job)) and slots_of(times) & REPEATING:
        job = job.without(*filler.span())
    return Later(job.own, trigger, conditions)


def _covers_all(time: Stretch, words: Words, job: Words, lexicon: Lexicon) -> bool:
    """Whether the time surely applies to the whole job, and is no part of it."""
    before, after = words[: time.start], words[time.end :]
    if lexicon.search("other_time", job) or lexicon.starts("owns_time_after", after):
        return False
    if not before:
        return True
    if lexicon.search("several_clauses", job) or lexicon.search("another_errand", before):
        return False
    if after:
        return bool(lexicon.starts("inner_job_time", before) and time.slots & (PRECISE | REPEATING))
    return not any(lexicon.search(name, before) for name in ("owns_time_before", "states_time_before"))


def _names_a_time(times: list[Stretch], timing: Timing) -> bool:
    """Neither "put it on the 2nd" nor "tidy up today" does."""
    slots = slots_of(times) - CONDITIONS
    return bool(slots - {"dates"}) and not (slots == {"day"} and timing.meaning("day") == "0")


def _kept_state(job: Words, lexicon: Lexicon) -> str | None:
    """The job that brings it about."""
    if said := lexicon.read("keeps_tidy", job):
        return lexicon.texts["tidy"].format(place=said["place"].own)
    said = lexicon.read("keeps", job)
    if said is None or any(lexicon.search(name, job) for name in ("not_kept", "several_clauses")):
        return None
    return lexicon.texts["put"].format(things=said["things"].own, place=said["place"].own)
