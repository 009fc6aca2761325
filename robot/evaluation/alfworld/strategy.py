"""Which commands bring a goal nearer: fetch the thing, treat it, and take it to its place or to the lamp.

It closes nothing, and opens only what it must look or reach into: the rules ask for no more.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from robot.evaluation.alfworld.commands import Command, Options, kind_of
from robot.evaluation.alfworld.goal import Goal, Treatment
from robot.evaluation.alfworld.house import CLOSED, House
from robot.evaluation.alfworld.priors import household
from robot.search.policy import Candidate, Ingredients, Search
from robot.world.memory import Belief

_LONG_SHOT = 0.001


@dataclass(frozen=True)
class _Errand:
    """One stage of a task. It ends with one of the commands in `finish`, once any is admissible."""

    name: str
    finish: list[Command]
    likelihoods: dict[str, float]  # of the places where that may be
    is_wanted: Callable[[Belief], bool] | None = None  # None if it is the place itself that is wanted


class Strategy:
    def __init__(self, goal: Goal, house: House, ingredients: Ingredients) -> None:
        self._goal, self._house, self._ingredients = goal, house, ingredients
        self._memory = house.memory
        self._alike = Counter(map(kind_of, house.places))
        self._searches: dict[str, Search] = {}  # only that of the errand under way
        self._home: str | None = None  # the place where the things are being gathered
        self._gathered: set[str] = set()

    def suggest(self, options: Options) -> list[str]:
        """The best first; none once everything has been tried."""
        self._count_gathered()
        errand = self._errand(options)
        search = self._search_for(errand)
        if errand.finish:
            return [command.text for command in errand.finish]
        ways = {each.target: each.text for each in (*options.to("go"), *options.to("open"))}
        candidates = [self._candidate(place, chance) for place, chance in errand.likelihoods.items()]
        for place in candidates:
            if place.id in self._house.here and self._memory[place.id].states != CLOSED:
                search.rule_out(place)
        return [ways[each.place.id] for each in search.rank(candidates) if each.place.id in ways]

    def _count_gathered(self) -> None:
        """A thing that is in a right place already stays there, and the others join it."""
        if self._memory.held is not None:
            self._gathered.discard(self._memory.held)
        if not self._gathered:
            self._home = None
        for place in self._destinations():
            if things := {each.id for each in self._memory.contents(place) if self._is_ready(each)}:
                self._home = place
                self._gathered |= things
                break

    def _is_ready(self, belief: Belief) -> bool:
        treatment = self._goal.treatment
        return belief.kind == self._goal.thing and (treatment is None or treatment.state in belief.states)

    def _destinations(self) -> list[str]:
        if self._home is not None:
            return [self._home]
        return [place for place in self._house.places if kind_of(place) == self._goal.target]

    def _errand(self, options: Options) -> _Errand:
        goal = self._goal
        if self._memory.held is None:
            return self._fetch(options)
        held = self._memory[self._memory.held]
        if held.kind != goal.thing:  # a model took it
            return _Errand("drop", options.to("put"), dict.fromkeys(self._house.places, 1.0))
        if goal.is_to_look:
            return self._light(options)
        if goal.treatment and not self._is_ready(held):
            return self._treat(goal.treatment, options)
        places = self._destinations()
        puts = [each for each in options.to("put") if each.other in places]
        return _Errand("deliver", puts, dict.fromkeys(places, 1.0))

    def _fetch(self, options: Options) -> _Errand:
        goal = self._goal

        def is_wanted(name: str) -> bool:
            return kind_of(name) == goal.thing and name not in self._gathered

        likelihoods = self._likelihoods(goal.thing)
        if self._ingredients.priors and goal.count == 1 and goal.treatment is None:
            for place in self._destinations():
                likelihoods[place] *= _LONG_SHOT  # or there would be nothing to do
        takes = [each for each in options.to("take") if is_wanted(each.target)]
        return _Errand("fetch", takes, likelihoods, lambda belief: is_wanted(belief.id))

    def _light(self, options: Options) -> _Errand:
        lamp = self._goal.target
        switches = [each for each in options.to("use") if kind_of(each.target) == lamp]
        return _Errand("light", switches, self._likelihoods(lamp), lambda belief: belief.kind == lamp)

    def _treat(self, treatment: Treatment, options: Options) -> _Errand:
        def chance(place: str) -> float:
            return 1.0 if household().furniture(kind_of(place)).does == treatment else _LONG_SHOT

        return _Errand("treat", options.to(treatment), {place: chance(place) for place in self._house.places})

    def _likelihoods(self, thing: str) -> dict[str, float]:
        return {
            place: household().likelihood(thing, kind_of(place), self._alike[kind_of(place)])
            for place in self._house.places
        }

    def _search_for(self, errand: _Errand) -> Search:
        if errand.name not in self._searches:
            # To find a sink or a drawer is no search for what is hidden, so the ablation leaves it alone.
            ingredients = self._ingredients if errand.is_wanted else Ingredients(memory=False)
            search = Search(self._memory, errand.is_wanted or (lambda _: False), ingredients)
            self._searches = {errand.name: search}
        return self._searches[errand.name]

    def _candidate(self, place: str, likelihood: float) -> Candidate:
        """Its cost is the steps that it will take to see inside."""
        belief = self._memory[place]
        if belief.states or belief.visited is not None:
            opening = float(belief.states == CLOSED)
        else:
            opening = household().furniture(belief.kind).closed
        return Candidate(place, belief.kind, likelihood, 1.0 if place in self._house.here else 1 + opening)
