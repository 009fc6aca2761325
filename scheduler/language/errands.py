"""Tells the time at which to remind from the times that are only part of what to remember."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from scheduler.checklist.item import Priority
from scheduler.conditions import Conditions
from scheduler.language.lexicon import Lexicon
from scheduler.language.orders import AddItem, Doubt, RepeatReminder
from scheduler.language.quantities import BadTime, Fault
from scheduler.language.schedules import trigger_of
from scheduler.language.slots import CONDITIONS, PRECISE, REPEATING, Stretch, find_stretches, slots_of
from scheduler.language.timing import Timing
from scheduler.language.words import Words
from scheduler.triggers import Once

_DAYS = {"day", "weekdays", "dates"}
_SHAPES_A_REPEAT = REPEATING | CONDITIONS | _DAYS | {"limit", "early"}


@dataclass(frozen=True)
class Errand:
    """Something to remember."""

    content: Words  # may hold times of its own
    times: Sequence[Stretch] = ()  # that stood outside it: "remind me at 5 to ..."
    title: str = ""  # for when it has no content
    is_deed: bool = False  # "to call mum", rather than "about the meeting"
    priority: Priority = Priority.NORMAL
    hint: str = ""  # the part of the day that its words suggest

    def as_order(self, lexicon: Lexicon, now: datetime) -> AddItem | RepeatReminder | Doubt:
        inner = find_stretches(self.content, lexicon)
        free = [each for each in inner if self._is_free(each, lexicon)]
        try:
            taken = self._taken(free, lexicon)
        except BadTime as bad:
            return _doubt(bad.fault, [*self.times, *free])
        content = self.content
        for stretch in reversed(taken):
            content = content.without(stretch.start, stretch.end)
        times = [*self.times, *taken] or [each for each in inner if self._is_stated(each, lexicon)][:1]
        text = _tidied(content, lexicon).own or (self.title if times else "")
        if not text:
            return Doubt(Fault.NO_CONTENT)
        if not times:
            return AddItem(text, priority=self.priority)
        try:
            timing = Timing(times, lexicon, hint=self.hint)
            trigger, conditions = trigger_of(timing, now), timing.conditions()
        except BadTime as bad:
            return _doubt(bad.fault, times)
        if not isinstance(trigger, Once):
            return RepeatReminder(text, trigger, conditions)
        if conditions != Conditions():  # an item has none
            return _doubt(Fault.UNCLEAR, times)
        return AddItem(text, trigger.at.astimezone(now.tzinfo), self.priority)

    def _taken(self, free: list[Stretch], lexicon: Lexicon) -> list[Stretch]:
        """Which of the content's times say when to remind."""
        said = slots_of(self.times)
        repeats = bool((said | slots_of(free)) & REPEATING)
        taken = []
        for stretch in free:
            is_another = lexicon.search("another_errand", self.content[: stretch.start])
            if is_another and said - {"early"} and stretch.slots & (PRECISE | _DAYS):
                raise BadTime(Fault.UNEVEN)  # "at 5 to call mum and at 6 to cook"
            if stretch.slots == {"limit"} and not repeats:
                continue  # "wait until Friday"
            if not said & PRECISE or stretch.slots & (_SHAPES_A_REPEAT if repeats else {"early"}):
                taken.append(stretch)
            elif self.is_deed and said == {"clock"} and stretch.slots & _DAYS:
                raise BadTime(Fault.UNCLEAR)  # "at 8 to pack for the trip tomorrow": today or tomorrow?
            said |= slots_of(taken)
        return taken

    def _is_free(self, stretch: Stretch, lexicon: Lexicon) -> bool:
        before, after = self.content[: stretch.start], self.content[stretch.end :]
        if lexicon.search("owns_time_before", before) or lexicon.search("states_time_before", before):
            return False
        if lexicon.starts("owns_time_after", after):
            return False
        is_name = after and not lexicon.starts("after_inner_time", after)
        return not is_name or bool(stretch.slots & (PRECISE | CONDITIONS | {"limit"}))

    def _is_stated(self, stretch: Stretch, lexicon: Lexicon) -> bool:
        """As in "the meeting is at 3". It serves when no other time is given, and stays in the content."""
        before, after = self.content[: stretch.start], self.content[stretch.end :]
        is_stated = lexicon.search("states_time_before", before) or (
            "clock" in stretch.slots and lexicon.starts("states_time_after", after)
        )
        return bool(is_stated) and not stretch.slots & {"vague", "limit", "ago"}


def without_priority(words: Words, lexicon: Lexicon) -> tuple[Words, Priority]:
    """Only a mark at either end counts: "send the urgent email" is left as it is."""
    if found := lexicon.search("priority_marks", words):
        priority = Priority(lexicon.meaning("priority", words.groups(found)["priority"]))
        return words.without(*found.span()).trimmed(), priority
    return words, Priority.NORMAL


def _tidied(content: Words, lexicon: Lexicon) -> Words:
    if closing := lexicon.search("closing", content):
        content = content[: closing.start()]
    return content.trimmed().unquoted().trimmed()


def _doubt(fault: Fault, times: Sequence[Stretch]) -> Doubt:
    return Doubt(fault, " … ".join(each.words.trimmed().own for each in times))
