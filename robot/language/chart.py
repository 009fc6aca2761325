"""A memoising parser for grammars whose rules collect features.

Every pattern reports all the ways in which it can match from a position, each with a cost. The cheapest
reading of the whole text wins. Rules may recurse, but not on the left.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

Features = tuple[tuple[str, object], ...]
Match = tuple[int, int, Features]  # where it ends, its cost, what it found
Build = Callable[[Features, str], Features | None]  # also given the words matched; None rejects them
Merge = Callable[[list[Match]], Features]

READINGS_KEPT = 4  # for each rule and span
DEEPEST = 45  # rules within rules; well inside Python's own limit
BASE_EFFORT = 20_000  # matches tried; with the next, this keeps the time linear in the length
EFFORT_PER_WORD = 200
MOST_EFFORT = 260_000  # about a second, and enough for more orders than a plan may have


class TooTangled(Exception):
    """The text has more structure than any real request."""


@dataclass
class Chart:
    """The state of one parse."""

    words: Sequence[str]
    entries: Sequence[dict[str, list[Match]]]  # what the lexicon finds at each position, by word class
    quote: Callable[[int, int], str]
    reached: int = 0  # how far any reading got
    depth: int = 0
    effort: int = 0
    memo: dict[tuple[str, int], list[Match]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.openers = [{word, *found} for word, found in zip(self.words, self.entries, strict=True)]
        self.openers.append(set())
        self._most_effort = min(BASE_EFFORT + EFFORT_PER_WORD * len(self.words), MOST_EFFORT)

    def spend(self, effort: int) -> None:
        self.effort += effort
        if self.effort > self._most_effort or self.depth > DEEPEST:
            raise TooTangled


class Pattern(ABC):
    @abstractmethod
    def match(self, chart: Chart, start: int) -> list[Match]: ...

    @abstractmethod
    def _opening(self) -> tuple[frozenset[str], bool]: ...

    @cached_property
    def opening(self) -> tuple[frozenset[str], bool]:
        """The words and word classes that a match can start with, and whether it can be empty."""
        return self._opening()

    def attempt(self, chart: Chart, start: int) -> list[Match]:
        openers, may_be_empty = self.opening
        if may_be_empty or not openers.isdisjoint(chart.openers[start]):
            return self.match(chart, start)
        return []


def cheapest(matches: Iterable[Match], kept: int = READINGS_KEPT) -> dict[int, list[Match]]:
    """The few cheapest distinct matches for each end."""
    by_end: dict[int, list[Match]] = {}
    for match in sorted(matches, key=lambda match: match[1]):
        rivals = by_end.setdefault(match[0], [])
        if len(rivals) < kept and all(match[2] != rival[2] for rival in rivals):
            rivals.append(match)
    return by_end


class Words(Pattern):
    """Any one of some fixed phrases."""

    def __init__(self, phrases: list[tuple[str, ...]]) -> None:
        self.phrases = phrases

    def match(self, chart: Chart, start: int) -> list[Match]:
        word = chart.words[start]
        ends = [
            start + len(phrase)
            for phrase in self.phrases
            if phrase[0] == word and tuple(chart.words[start : start + len(phrase)]) == phrase
        ]
        chart.reached = max([chart.reached, *ends])
        return [(end, 0, ()) for end in ends]

    def _opening(self) -> tuple[frozenset[str], bool]:
        return frozenset(phrase[0] for phrase in self.phrases), False


class WordClass(Pattern):
    """Whatever the lexicon found here: a colour, a noun, a number."""

    def __init__(self, name: str) -> None:
        self.name = name

    def match(self, chart: Chart, start: int) -> list[Match]:
        matches = chart.entries[start].get(self.name, [])
        chart.reached = max([chart.reached, *(end for end, cost, _ in matches if cost <= 0)])
        return matches

    def _opening(self) -> tuple[frozenset[str], bool]:
        return frozenset([self.name]), False


class Mark(Pattern):
    """Matches no words, and adds a feature or a cost."""

    def __init__(self, features: Features = (), cost: int = 0) -> None:
        self.features, self.cost = features, cost

    def match(self, chart: Chart, start: int) -> list[Match]:
        return [(start, self.cost, self.features)]

    def _opening(self) -> tuple[frozenset[str], bool]:
        return frozenset(), True


class Series(Pattern):
    def __init__(self, parts: list[Pattern]) -> None:
        self.parts = parts

    def match(self, chart: Chart, start: int) -> list[Match]:
        matches: list[Match] = [(start, 0, ())]
        for part in self.parts:
            matches = [
                (end, cost + more_cost, found + more)
                for position, cost, found in matches
                for end, more_cost, more in part.attempt(chart, position)
            ]
            if not matches:
                break
            chart.spend(len(matches))
            if len(matches) > 2 * READINGS_KEPT:
                matches = [match for rivals in cheapest(matches).values() for match in rivals]
        return matches

    def _opening(self) -> tuple[frozenset[str], bool]:
        openers: frozenset[str] = frozenset()
        for part in self.parts:
            more, may_be_empty = part.opening
            openers = openers | more if openers else more
            if not may_be_empty:
                return openers, False
        return openers, True


class Choice(Pattern):
    def __init__(self, options: list[Pattern]) -> None:
        self.options = options

    def match(self, chart: Chart, start: int) -> list[Match]:
        return [match for option in self.options for match in option.attempt(chart, start)]

    def _opening(self) -> tuple[frozenset[str], bool]:
        openings = [option.opening for option in self.options]
        return frozenset().union(*(each[0] for each in openings)), any(each[1] for each in openings)


class Repetition(Pattern):
    """None or more."""

    def __init__(self, part: Pattern) -> None:
        self.part = part

    def match(self, chart: Chart, start: int) -> list[Match]:
        matches: list[Match] = []
        waiting: dict[int, list[Match]] = {start: [(start, 0, ())]}
        while waiting:
            position = min(waiting)
            so_far = waiting.pop(position)
            if len(so_far) > 1:
                so_far = cheapest(so_far)[position]
            matches += so_far
            for end, more_cost, more in self.part.attempt(chart, position):
                if end > position:
                    chart.spend(sum(1 + len(found) // 8 for _, _, found in so_far))
                    longer = [(end, cost + more_cost, found + more) for _, cost, found in so_far]
                    waiting.setdefault(end, []).extend(longer)
        return matches

    def _opening(self) -> tuple[frozenset[str], bool]:
        return self.part.opening[0], True


class Renamed(Pattern):
    """Files what a pattern finds under another key."""

    def __init__(self, key: str, part: Pattern) -> None:
        self.key, self.part = key, part

    def match(self, chart: Chart, start: int) -> list[Match]:
        return [
            (end, cost, tuple((self.key, value) for _, value in found))
            for end, cost, found in self.part.match(chart, start)
        ]

    def _opening(self) -> tuple[frozenset[str], bool]:
        return self.part.opening


class Rule(Pattern):
    """A named pattern. `build` turns its features into a value; `merge` joins rival readings of a span."""

    body: Pattern

    def __init__(self, name: str, build: Build | None = None, merge: Merge | None = None) -> None:
        self.name, self.build, self.merge = name, build, merge

    def match(self, chart: Chart, start: int) -> list[Match]:
        if (self.name, start) not in chart.memo:
            chart.depth += 1
            chart.spend(1)
            chart.memo[self.name, start] = self._readings(chart, start)
            chart.depth -= 1
        return chart.memo[self.name, start]

    def _readings(self, chart: Chart, start: int) -> list[Match]:
        matches = self.body.match(chart, start)
        if self.build is not None:
            chart.spend(sum(len(found) for _, _, found in matches))
            matches = [
                (end, cost, built)
                for end, cost, found in matches
                if (built := self.build(found, chart.quote(start, end))) is not None
            ]
        if len(matches) < 2:
            return matches
        if self.merge is not None:
            return [(end, rivals[0][1], self.merge(rivals)) for end, rivals in cheapest(matches).items()]
        return [match for rivals in cheapest(matches).values() for match in rivals]

    def _opening(self) -> tuple[frozenset[str], bool]:
        return self.body.opening
