"""A graph of things and places, kept up to date by observations and by the effects of actions."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from robot.world.memory.beliefs import Action, Belief, Contradiction, Position, Relation, Seen, Where

ACTIONS_KEPT = 100


class Memory:
    """Look beliefs up by id: `memory["red_cube"]`. A method given an unknown id raises KeyError."""

    def __init__(
        self, beliefs: Iterable[Belief] = (), history: Iterable[Action] = (), held: str | None = None
    ) -> None:
        self._beliefs = {belief.id: belief for belief in beliefs}
        self._history = deque(history, maxlen=ACTIONS_KEPT)
        self.held = held

    def __getitem__(self, thing_id: str) -> Belief:
        return self._beliefs[thing_id]

    def __contains__(self, thing_id: object) -> bool:
        return thing_id in self._beliefs

    def __iter__(self) -> Iterator[Belief]:
        return iter(tuple(self._beliefs.values()))

    @property
    def history(self) -> tuple[Action, ...]:
        """The latest actions, oldest first."""
        return tuple(self._history)

    def contents(self, place: str) -> list[Belief]:
        """What is believed to be directly in, on or under it."""
        return [each for each in self if each.where and each.where.place == place and not each.is_missing]

    def whereabouts(self, thing_id: str) -> list[Where]:
        """From the thing outwards: under the cover, which is on the tray."""
        chain: list[Where] = []
        belief = self._beliefs.get(thing_id)
        while belief and belief.where and belief.where not in chain:
            chain.append(belief.where)
            belief = self._beliefs.get(belief.where.place)
        return chain

    def tree(self) -> Iterator[tuple[int, Belief]]:
        """Every belief once, with its depth, each place just before its contents."""

        def branch(belief: Belief, depth: int) -> Iterator[tuple[int, Belief]]:
            yield depth, belief
            for inner in self.contents(belief.id):
                yield from branch(inner, depth + 1)

        for belief in self:
            if belief.is_missing or belief.where is None or belief.where.place not in self:
                yield from branch(belief, 0)

    def see(self, seen: Seen, at: float) -> Contradiction | None:
        """What is seen wins over what was believed, even that it was in the hand."""
        old = self._beliefs.get(seen.id)
        known = old or Belief(seen.id, seen.kind, at)
        states = known.states if seen.states is None else seen.states
        self._beliefs[seen.id] = replace(
            known, kind=seen.kind, color=seen.color or known.color, states=states, last_seen=at
        )
        self._move(seen.id, seen.where, seen.position)
        if old is None or old.is_missing or old.where == seen.where:
            return None
        return Contradiction(old, self[seen.id])

    def visit(
        self, place: str, found: Iterable[Seen], at: float, relation: Relation | None = None
    ) -> list[Contradiction]:
        """`found` is all that the place holds, or all in that `relation` to it. The rest goes missing."""
        self._change(replace(self[place], visited=at))
        sightings = {each.id: each for each in found}
        absent = [
            each.id
            for each in self.contents(place)
            if each.id not in sightings and each.where and relation in (None, each.where.relation)
        ]
        news = [*map(self.miss, absent), *(self.see(each, at) for each in sightings.values())]
        return [each for each in news if each]

    def miss(self, thing_id: str) -> Contradiction:
        """It is not where it was believed to be. That place stays on record, as where it was last."""
        old = self[thing_id]
        self._release(thing_id)
        self._change(replace(old, is_missing=True))
        return Contradiction(old, self[thing_id])

    def suppose(self, thing_id: str, where: Where | None) -> None:
        """It is there though it was not seen there, as when a cover stands where it stood."""
        self._move(thing_id, where, self[thing_id].position)

    def record(self, action: Action) -> None:
        """An action that failed goes into the history only, and may name what is not known."""
        if not action.has_failed:
            belief = self[action.thing]
            self._change(replace(belief, states=belief.states - action.loses | action.gains))
            if action.takes:
                self._take(belief, action.at)
            elif action.puts:
                self._change(replace(self[belief.id], last_seen=action.at))
                self._move(belief.id, action.where, action.position)
        self._history.append(action)

    def forget(self, thing_id: str) -> None:
        """What it held goes missing."""
        for inner in self.contents(thing_id):
            self.miss(inner.id)
        self._release(thing_id)
        del self._beliefs[thing_id]

    def teach(self, name: str, thing_id: str) -> None:
        """A name means one thing, so whatever had it before loses it."""
        if thing_id not in self:
            raise KeyError(thing_id)
        self.unteach(name)
        self._change(replace(self[thing_id], names=(*self[thing_id].names, " ".join(name.split()))))

    def unteach(self, name: str) -> None:
        if bearer := self.named(name):
            names = tuple(each for each in bearer.names if _folded(each) != _folded(name))
            self._change(replace(bearer, names=names))

    def named(self, name: str) -> Belief | None:
        return next((each for each in self if _folded(name) in map(_folded, each.names)), None)

    def _change(self, belief: Belief) -> None:
        self._beliefs[belief.id] = belief

    def _release(self, thing_id: str) -> None:
        if self.held == thing_id:
            self.held = None

    def _take(self, belief: Belief, at: float) -> None:
        for inner in self.contents(belief.id):
            if inner.where and inner.where.relation is Relation.UNDER:  # a lifted cover leaves it behind
                self._change(replace(inner, where=belief.where))
        self._change(replace(self[belief.id], where=None, is_missing=False, last_seen=at))
        self.held = belief.id

    def _move(self, thing_id: str, where: Where | None, position: Position | None) -> None:
        if where and where.place == thing_id:
            where = None
        for outer in (where, *self.whereabouts(where.place)) if where else ():
            holder = self._beliefs.get(outer.place)
            if holder and holder.where and holder.where.place == thing_id:  # the two have swapped
                self._change(replace(holder, where=None))
        self._release(thing_id)
        old = self[thing_id]
        self._change(replace(old, where=where, position=position, is_missing=False))
        if old.position and position and position != old.position:
            self._carry_contents(thing_id, old.position, position)

    def _carry_contents(self, place: str, start: Position, end: Position) -> None:
        """A box that is carried, or a cover that is slid, takes its contents along."""
        for inner in self.contents(place):
            if inner.position:
                x, y, z = (own + b - a for own, a, b in zip(inner.position, start, end, strict=True))
                self._change(replace(inner, position=(x, y, z)))
            self._carry_contents(inner.id, start, end)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
