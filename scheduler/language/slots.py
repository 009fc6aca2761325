"""Finds the stretches of a sentence that speak of time, and sorts their words into slots.

The slots are the named groups of the patterns in resources/schedules/*/times.toml:

- `delay`, `months`, `ago`: a distance from now; `early`: a distance before the rest
- `day`, `week`, `month_offset`, `year_offset`: "tomorrow", "next"
- `year`, `month`, `dates`, `weekdays`: days by name; `clock`, `part`: the time of day
- `period`, `on_the_hour`, `each`, `cycle`: how it repeats
- `path`, `pid`, `program`, `event`: what it waits for
- `start`, `end`, `outside`, `away`, `idle`, `active`: conditions
- `vague`, `uneven`, `limit`: words of time that no trigger can express, found so that they are never dropped
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scheduler.language.lexicon import Groups, Lexicon
from scheduler.language.words import Words

WATCHING = frozenset({"path", "pid", "program", "event"})
REPEATING = frozenset({"period", "on_the_hour", "each", "uneven"})
CONDITIONS = frozenset({"start", "end", "outside", "away", "idle", "active"})
PRECISE = WATCHING | {"clock", "delay", "period", "on_the_hour"}  # needs no default hour

_STRENGTHS = ("sure", "weak", "following")


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    strength: str
    slots: Groups


@dataclass(frozen=True)
class Stretch:
    """Pieces in a row: "every weekday" and "at 6 pm"."""

    start: int
    end: int
    words: Words
    pieces: tuple[Groups, ...]

    @property
    def slots(self) -> set[str]:
        return {name for piece in self.pieces for name in piece}


def slots_of(stretches: Iterable[Stretch]) -> set[str]:
    return {name for stretch in stretches for name in stretch.slots}


def find_stretches(words: Words, lexicon: Lexicon, *, expects_time: bool = False) -> list[Stretch]:
    """In order. With `expects_time`, even a bare number at the very start is one."""
    rows: list[list[_Piece]] = []
    for piece in _pieces(words, lexicon):
        if rows and piece.start < rows[-1][-1].end:
            continue
        if rows and lexicon.is_all("joiner", words[rows[-1][-1].end : piece.start]):
            rows[-1].append(piece)
        elif piece.strength != "following" or (expects_time and piece.start == 0):
            rows.append([piece])
    return [
        Stretch(
            row[0].start, row[-1].end, words[row[0].start : row[-1].end], tuple(each.slots for each in row)
        )
        for row in rows
        if row[0].start == 0 or any(piece.strength == "sure" for piece in row)
    ]


def whole_stretch(words: Words, lexicon: Lexicon) -> Stretch | None:
    """If the words are a time and nothing else."""
    words = words.trimmed()
    stretches = find_stretches(words, lexicon, expects_time=True)
    return stretches[0] if stretches and len(stretches[0].words) == len(words) else None


def _pieces(words: Words, lexicon: Lexicon) -> list[_Piece]:
    """From left to right; of those that start together, the longest and then the surest comes first."""
    quotations = words.quotations()
    pieces = [
        _Piece(found.start() + found[0].startswith(" "), found.end(), strength, words.groups(found))
        for strength in _STRENGTHS
        for form in lexicon.forms(strength, whole_words=True)
        for found in _overlapping_matches(form, words.plain)
        if not any(found.start() in quotation for quotation in quotations)
    ]
    return sorted(pieces, key=lambda piece: (piece.start, -piece.end))


def _overlapping_matches(form: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """In "今晚十点", "晚十点" loses to "今晚", and "十点" must still be found."""
    found = form.search(text)
    while found:
        yield found
        found = form.search(text, found.start() + 1)
