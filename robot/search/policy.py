"""Ranks the places where a thing may be, by the chance of finding it for the effort of looking.

search = Search(memory, lambda belief: belief.id == "red_cube")
while place := search.best(candidates()):
    ...  # look there, tell the memory with `visit`, and stop if it was found
    search.rule_out(place)
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from robot.world.memory import Belief, Memory

DECAY = 0.25  # four empty places of a kind halve the chance of the next


@dataclass(frozen=True)
class Ingredients:
    """Each can be left out, to measure what it is worth."""

    memory: bool = True
    priors: bool = True
    decay: bool = True
    cost: bool = True


EVERYTHING = Ingredients()


@dataclass(frozen=True)
class Candidate:
    """A place to look, as things stand now."""

    id: str
    kind: str  # places of one kind are similar
    likelihood: float = 1.0  # from general knowledge; only the ratios matter
    cost: float = 1.0  # above zero, in any unit


class Evidence(IntEnum):
    """What the memory says of a place. It outranks any guess."""

    SEEN_WITHOUT = 0  # looked at before this search; the world may have changed since
    NONE = 1
    REMEMBERED = 2


@dataclass(frozen=True)
class Priority:
    place: Candidate
    evidence: Evidence
    score: float


class Search:
    """One search for one thing, or for any that `is_wanted`. It never offers a place twice."""

    def __init__(
        self, memory: Memory, is_wanted: Callable[[Belief], bool], ingredients: Ingredients = EVERYTHING
    ) -> None:
        self._memory, self._is_wanted, self._ingredients = memory, is_wanted, ingredients
        self._ruled_out: dict[str, Candidate] = {}

    @property
    def ruled_out(self) -> tuple[str, ...]:
        """The places' ids, in order."""
        return tuple(self._ruled_out)

    def rule_out(self, place: Candidate) -> None:
        self._ruled_out[place.id] = place

    def rank(self, candidates: Iterable[Candidate]) -> list[Priority]:
        """The best first, and equals in the order given."""
        remembered = self._remembered()
        evidence = {
            place: self._evidence(place, remembered)
            for place in candidates
            if place.id not in self._ruled_out
        }
        empty = Counter(place.kind for place in self._ruled_out.values())
        empty.update(place.kind for place, each in evidence.items() if each is Evidence.SEEN_WITHOUT)
        ranked = [Priority(place, each, self._score(place, empty)) for place, each in evidence.items()]
        return sorted(ranked, key=lambda each: (-each.evidence, -each.score))

    def best(self, candidates: Iterable[Candidate]) -> Candidate | None:
        """None once every place has been ruled out."""
        return next((priority.place for priority in self.rank(candidates)), None)

    def _remembered(self) -> set[str]:
        wanted = (each for each in self._memory if not each.is_missing and self._is_wanted(each))
        return {where.place for each in wanted for where in self._memory.whereabouts(each.id)}

    def _evidence(self, place: Candidate, remembered: set[str]) -> Evidence:
        if not self._ingredients.memory:
            return Evidence.NONE
        if place.id in remembered:
            return Evidence.REMEMBERED
        is_visited = place.id in self._memory and self._memory[place.id].visited is not None
        return Evidence.SEEN_WITHOUT if is_visited else Evidence.NONE

    def _score(self, place: Candidate, empty: Counter[str]) -> float:
        using = self._ingredients
        chance = place.likelihood if using.priors else 1.0
        if using.decay:
            chance /= 1 + DECAY * empty[place.kind]
        return chance / place.cost if using.cost else chance
