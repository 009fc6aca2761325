"""Reads sentences about reminders, the checklist and duties, and the times typed into fields.

`now` is local time, in a zone that knows its daylight saving.
"""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime

from scheduler.conditions import Conditions
from scheduler.language.jobs import read_job
from scheduler.language.lexicon import Lexicon, lexicons_for
from scheduler.language.list_talk import read_addition, read_mark, read_question
from scheduler.language.orders import Order
from scheduler.language.quantities import BadTime
from scheduler.language.reminders import read_reminder, read_timer
from scheduler.language.rules import DeskSense, read_rule, read_screen_question, read_what_is_seen
from scheduler.language.schedules import trigger_of
from scheduler.language.slots import whole_stretch
from scheduler.language.timing import Timing
from scheduler.language.words import Words
from scheduler.triggers import Cron, DeskEvent, DutyError, Once, Trigger

LONGEST_ORDER = 500  # characters; this also bounds the time that a message can take
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d\S*")
_CRON = re.compile(r"(?:cron:? )?([\d*][\d*,/-]* [\d*][\d*,/-]*(?: [\w*,/#-]+){3})")


def _no_desk(event: DeskEvent) -> bool:
    return False


def read_order(text: str, now: datetime, makes_sense: DeskSense = _no_desk) -> Order | None:
    """None for any sentence that is not about the checklist or a duty, or that may mean something else."""
    if len(text) > LONGEST_ORDER:
        return None
    words = Words.of(text)
    orders = (_order(words, lexicon, now, makes_sense) for lexicon in lexicons_for(words))
    return next(filter(None, orders), None)


def read_trigger(
    text: str, now: datetime, makes_sense: DeskSense = _no_desk
) -> tuple[Trigger, Conditions] | None:
    """From a text that is nothing else, in words or as a cron expression. A single moment may be past."""
    if len(text) > LONGEST_ORDER:
        return None
    words = Words.of(text)
    with suppress(DutyError, ValueError, OverflowError):
        if cron := _CRON.fullmatch(words.plain):
            return Cron(words.own[cron.start(1) :] if words.own.isascii() else cron[1]), Conditions()
        if _ISO_MOMENT.fullmatch(words.plain):
            moment = datetime.fromisoformat(words.plain.upper())
            return Once(moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)), Conditions()
    for lexicon in lexicons_for(words):
        if observed := read_what_is_seen(words, lexicon, makes_sense):
            return observed, Conditions()
        if stretch := whole_stretch(words, lexicon):
            with suppress(BadTime):
                timing = Timing([stretch], lexicon, is_field=True)
                return trigger_of(timing, now), timing.conditions()
    return None


def read_moment(text: str, now: datetime) -> datetime | None:
    """From a text that is nothing else, in the zone of `now`. It may be past: "yesterday at 09:00"."""
    match read_trigger(text, now):
        case Once(at), conditions if conditions == Conditions():
            return at.astimezone(now.tzinfo)
    return None


def _order(sentence: Words, lexicon: Lexicon, now: datetime, makes_sense: DeskSense) -> Order | None:
    words = lexicon.without_politeness(sentence)
    if question := read_question(words, lexicon, now) or read_screen_question(words, lexicon):
        return question
    if asks := lexicon.search("asks", words):
        if not lexicon.search("asks_politely", sentence):
            return None
        words = lexicon.without_politeness(words[: asks.start()])
    if rule := read_rule(words, lexicon, makes_sense):
        return rule
    if lexicon.search("no_order", words) or lexicon.starts("supposes", words):
        return None
    readers = (read_addition, read_mark, read_timer, read_reminder, read_job)
    return next(filter(None, (read(words, lexicon, now) for read in readers)), None)
