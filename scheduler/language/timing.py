"""What the words of time in a sentence say, once they are put together."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from scheduler.conditions import Conditions, Presence
from scheduler.language.day_times import USUAL_HOURS, hours_between, in_company
from scheduler.language.lexicon import Lexicon
from scheduler.language.quantities import BadTime, ClockTime, Fault, read_clock, read_duration, read_number
from scheduler.language.slots import CONDITIONS, Stretch
from scheduler.language.words import Words

LAST_DATE = -1  # of a month
_MAY_RECUR = ("clock", "weekdays", "dates", "each")


class Timing:
    """Whatever cannot be read raises BadTime. So does a slot that is filled twice."""

    def __init__(
        self, stretches: Iterable[Stretch], lexicon: Lexicon, *, hint: str = "", is_field: bool = False
    ) -> None:
        """`hint` is the part of the day that the rest of the sentence suggests."""
        self.is_field = is_field
        self._lexicon, self._hint = lexicon, hint
        self._slots: dict[str, list[Words]] = {}
        for piece in (piece for stretch in stretches for piece in stretch.pieces):
            for name, words in piece.items():
                if name in self._slots and name not in _MAY_RECUR and self[name].plain != words.plain:
                    raise BadTime(Fault.UNCLEAR)
                self._slots.setdefault(name, []).append(words)

    def __contains__(self, slot: str) -> bool:
        return slot in self._slots

    def __getitem__(self, slot: str) -> Words:
        return self._slots[slot][0]

    def allow_only(self, *slots: str, fault: Fault = Fault.UNCLEAR) -> None:
        """Every word of time must be accounted for. Conditions and `early` go with anything."""
        if self._slots.keys() - CONDITIONS - {"early", *slots}:
            raise BadTime(fault)

    def meaning(self, slot: str, table: str = "") -> str:
        return self._lexicon.meaning(table or slot, self[slot]) if slot in self else ""

    def number(self, slot: str) -> int:
        return int(read_number(self[slot], self._lexicon))

    def seconds(self, slot: str) -> float:
        return read_duration(self[slot], self._lexicon)

    def month(self) -> int:
        return int(self.meaning("month") or self.number("month"))

    def dates(self) -> list[int]:
        """Days of a month."""
        [form] = self._lexicon.forms("listed_date")
        listed = [
            words[found.start() : found.end()]
            for words in self._slots.get("dates", [])
            for found in form.finditer(words.plain)
        ]
        return sorted(
            {
                LAST_DATE
                if self._lexicon.is_all("last_date", each)
                else int(read_number(each, self._lexicon))
                for each in listed
            }
        )

    def weekdays(self) -> list[int]:
        """From 1 for Monday."""
        days: list[int] = []
        for words in self._slots.get("weekdays", []):
            previous = ""
            for meaning, _ in self._lexicon.mentions("weekday", words):
                if previous == "through":
                    while days[-1] != int(meaning[0]):
                        days.append(days[-1] % 7 + 1)
                if meaning != "through":
                    days.extend(map(int, meaning))
                previous = meaning
        return sorted(set(days))

    def clocks(self) -> list[ClockTime]:
        """The times of day that were named, else the usual one."""
        part = self.meaning("part")
        if "clock" not in self:
            return [ClockTime(USUAL_HOURS[part or self._hint], is_exact=True)]
        clocks = in_company([self._clock(words) for words in self._slots["clock"]])
        if part and clocks[0].part not in ("", part):
            raise BadTime(Fault.UNCLEAR)
        return [self._hinted(replace(clock, part=clock.part or part)) for clock in clocks]

    def conditions(self) -> Conditions:
        conditions = Conditions()
        if "start" in self:
            hours = hours_between(self._clock(self["start"]), self._clock(self["end"]))
            conditions = (
                Conditions(quiet_hours=hours) if "outside" in self else Conditions(active_hours=hours)
            )
        if "away" in self and "active" in self:
            raise BadTime(Fault.UNCLEAR)
        if "away" in self or "active" in self:
            conditions = replace(conditions, user=Presence.AWAY if "away" in self else Presence.ACTIVE)
        if "idle" in self:
            conditions = replace(conditions, idle_minutes=self.seconds("idle") / 60)
        return conditions

    def _clock(self, words: Words) -> ClockTime:
        clock = read_clock(words, self._lexicon)
        return replace(clock, is_exact=True) if self.is_field and clock.is_digital else clock

    def _hinted(self, clock: ClockTime) -> ClockTime:
        """A hint settles only hours that suit it: "wake me at 3" may well end a nap."""
        is_open = not (clock.is_exact or clock.meridiem or clock.part)
        return replace(clock, part=self._hint) if is_open and 5 <= clock.hour <= 10 else clock
