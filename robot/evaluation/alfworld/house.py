"""Keeps the memory of a room up to date, from what the game says and from the commands that it admits."""

from __future__ import annotations

from collections.abc import Iterable

from robot.evaluation.alfworld.commands import Command, Options, kind_of
from robot.evaluation.alfworld.goal import Treatment
from robot.evaluation.alfworld.priors import household
from robot.evaluation.alfworld.reading import Reading
from robot.world.memory import Action, Memory, Relation, Seen, Where

OPEN, CLOSED = frozenset({"open"}), frozenset({"closed"})

_HOT, _COOL, _CLEAN = (frozenset({each.state}) for each in (Treatment.HEAT, Treatment.COOL, Treatment.CLEAN))
_NOTHING: frozenset[str] = frozenset()
_GAINS_AND_LOSSES: dict[str, tuple[frozenset[str], frozenset[str]]] = {
    "open": (OPEN, CLOSED),
    "close": (CLOSED, OPEN),
    "use": (frozenset({"on"}), _NOTHING),
    Treatment.HEAT: (_HOT, _COOL),
    Treatment.COOL: (_COOL, _HOT),
    Treatment.CLEAN: (_CLEAN, _NOTHING),
}


class House:
    def __init__(self, options: Options) -> None:
        self.memory = Memory()
        self.places = list(dict.fromkeys([*options.targets("go"), *options.targets("examine")]))
        self.here: list[str] = []  # several places may be within reach of one spot
        for place in self.places:
            self.memory.see(Seen(place, kind_of(place)), 0)
        self._look_around(options, 0)

    def learn(self, command: Command, reading: Reading, options: Options, step: int) -> None:
        self._record(command, reading.has_failed, step)
        if reading.place in self.places:
            self._visit(reading.place, reading.things, step)
        self._look_around(options, step)

    def _record(self, command: Command, has_failed: bool, step: int) -> None:
        if not command.target:
            return
        if command.target not in self.memory:
            self.memory.see(Seen(command.target, kind_of(command.target)), step)
        gains, loses = _GAINS_AND_LOSSES.get(command.verb, (_NOTHING, _NOTHING))
        takes, puts = command.verb == "take", command.verb == "put"
        where = _within(command.other) if puts else None
        self.memory.record(
            Action(command.verb, command.target, step, takes, puts, where, None, gains, loses, has_failed)
        )

    def _look_around(self, options: Options, step: int) -> None:
        """An empty hand is offered all that it could take, also from the places that the text leaves out."""
        self.here = [place for place in options.targets("examine") if place in self.places]
        closed, opened = options.targets("open"), options.targets("close")
        for place in self.here:
            states = CLOSED if place in closed else OPEN if place in opened else _NOTHING
            self.memory.see(Seen(place, kind_of(place), states=states), step)
            if self.memory.held is None and place not in closed and self.memory[place].visited is None:
                loose = [each.target for each in options.to("take") if each.other == place]
                self._visit(place, [*loose, *self._lamps_on(place, options)], step)

    def _lamps_on(self, place: str, options: Options) -> list[str]:
        """A lamp within reach is taken to stand here, unless it is known to stand on a neighbour."""
        return [
            lamp
            for lamp in options.targets("use")
            if all(where.place == place for where in self.memory.whereabouts(lamp))
        ]

    def _visit(self, place: str, things: Iterable[str], step: int) -> None:
        # Where two places overlap, the game goes on listing a thing in one after it is taken from the other.
        found = (Seen(name, kind_of(name), _within(place)) for name in things if name != self.memory.held)
        self.memory.visit(place, found, step)


def _within(place: str) -> Where:
    return Where(Relation.IN if household().furniture(kind_of(place)).inside else Relation.ON, place)
