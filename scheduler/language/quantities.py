"""Numbers, durations and times of day, in digits or in words."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

from scheduler.language.lexicon import Lexicon
from scheduler.language.words import Words

HOUR = 3600  # s
DAY = 24 * HOUR

_DIGITS = re.compile(r"\d+(\.\d+)?")


class Fault(StrEnum):
    """Each value is the key of the sentence that explains it."""

    PAST = "time.doubt.past"
    IMPOSSIBLE = "time.doubt.impossible"
    UNCLEAR = "time.doubt.unclear"
    UNEVEN = "time.doubt.uneven"  # no single trigger repeats like that
    NO_CONTENT = "time.doubt.no_content"


class BadTime(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


@dataclass(frozen=True)
class ClockTime:
    """As it was said: the hour may still mean the morning or the evening."""

    hour: int
    seconds: int = 0  # past the hour; negative for "quarter to"
    meridiem: str = ""
    part: str = ""  # of the day
    is_exact: bool = False  # "09:00", "17:00", "noon"
    is_digital: bool = False  # "11:00", which is exact in a field but not in a sentence


def read_number(words: Words, lexicon: Lexicon) -> float:
    if digits := _DIGITS.search(words.plain):
        return float(digits[0])
    numerals = [int(meaning) for meaning, _ in lexicon.mentions("numeral", words)]
    if len(numerals) == 4 and max(numerals) < 10:  # a year, digit by digit
        return int("".join(map(str, numerals)))
    total = units = 0
    for numeral in numerals:
        if numeral in (10, 100):
            total, units = total + (units or 1) * numeral, 0
        elif units:  # "三四" is "three or four"
            raise BadTime(Fault.UNCLEAR)
        elif numeral > 10:
            total += numeral
        else:
            units = numeral
    if numerals[-2:-1] == [100]:  # 一百五 is 150
        units *= 10
    return total + units


def read_duration(words: Words, lexicon: Lexicon) -> float:
    """In seconds."""
    total, unit, position = 0.0, 0.0, 0
    for meaning, found in lexicon.mentions("unit", words):
        unit, amount = float(meaning), _amount(words[position : found.start()], lexicon)
        total += unit * (1 if amount is None else amount)
        position = found.end()
    rest = _amount(words[position:], lexicon) or 0
    return total + unit * (rest if rest < 1 else rest / 60)  # "an hour and a half", "1h30"


def _amount(words: Words, lexicon: Lexicon) -> float | None:
    amounts = []
    for meaning, found in lexicon.mentions("amount", words)[:1]:
        amounts.append(float(meaning))
        words = words[: found.start()]
    if _DIGITS.search(words.plain) or lexicon.mentions("numeral", words):
        amounts.append(read_number(words, lexicon))
    return sum(amounts) if amounts else None


def read_clock(words: Words, lexicon: Lexicon) -> ClockTime:
    said = lexicon.read("clock_forms", words.trimmed())
    if said is None:
        raise BadTime(Fault.UNCLEAR)
    if "named" in said:
        return ClockTime(int(lexicon.meaning("named_hour", said["named"])), is_exact=True)
    hour, minute, second = (
        int(read_number(said[name], lexicon)) if name in said else 0 for name in ("hour", "minute", "second")
    )
    if "fraction" in said:
        minute = round(60 * float(lexicon.meaning("amount", said["fraction"])))
    meridiem, part = (
        lexicon.meaning(name, said[name]) if name in said else "" for name in ("meridiem", "part")
    )
    if hour > 24 or max(minute, second) > 59 or (hour == 24 and minute) or (meridiem == "am" and hour > 12):
        raise BadTime(Fault.IMPOSSIBLE)
    return ClockTime(
        hour,
        (-60 if "before" in said else 60) * minute + second,
        meridiem,
        part,
        is_exact=hour == 0 or hour > 12 or said["hour"].plain.startswith("0"),
        is_digital=re.match(r"\d\d:", words.trimmed().plain) is not None,
    )
