"""The desk as Deskhand knows it: what is in sight, and what the memory holds of the rest.

It is asked at every tick, so it writes to the memory only when something is hidden, revealed, taken or
put down, and when the memory is read.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from robot.world.desk import AWAY, TOUCHING, Desk
from robot.world.memory import Action, Memory, Relation, Seen, Where
from robot.world.outlines import hides
from robot.world.recollection import Basis, Recollection, Sense
from robot.world.things import Kind, Thing

_SLID = 0.003  # m; a cover that shifts less has not reached what is under it
_STALE = 1.0  # s after which ages are worked out again
_MISSING_KEPT = 32  # besides those with a name
_CLEAR = 0.9  # of its height, by which a cover has risen when all that it hid shows
_NOTHING = Desk(())


class Awareness:
    def __init__(self, now: Callable[[], float]) -> None:
        """`now` is in seconds since 1970, so that ages outlast a restart."""
        self.on_news: Callable[[], None] = lambda: None  # there is something new to keep or to show
        self.on_other_sense: Callable[[Sense], None] = lambda sense: None  # it may `start_afresh`
        self._now = now
        self.start_afresh()

    def start_afresh(self, memory: Memory | None = None, things: Iterable[Thing] = ()) -> None:
        """`things` are as they were last known. The next observation tells which are still there."""
        self._things = {thing.id: thing for thing in things}  # in the order in which they were first seen
        self._memory = memory or Memory()
        for thing in self._things.values():
            if thing.id not in self._memory:
                self._memory.see(Seen(thing.id, thing.kind, color=thing.color), self._now())
        self._sense = Sense.DIRECT
        self._in_sight: dict[str, Thing] = {}
        self._anchors: dict[str, Thing] = {}  # by covered thing: its cover, as it stood when last heeded
        self._stands: dict[str, Thing] = {}  # by cover: where it last rested, until that has been looked at
        self._inferred: set[str] = set()
        self._names = {each.id: each.names for each in self._memory if each.names}
        self._observed: Desk | None = None
        self._desk, self._at = _NOTHING, -math.inf
        for belief in self._memory:
            where = None if belief.is_missing else belief.where
            if where and where.relation is Relation.UNDER and where.place in self._things:
                self._anchors[belief.id] = self._things[where.place]

    @property
    def memory(self) -> Memory:
        """Up to date with the last observation. Change it through the methods below."""
        self._take_stock()
        return self._memory

    @property
    def things(self) -> dict[str, Thing]:
        """Each as it was last known, missing or not, by id."""
        return {name: self._named(thing) for name, thing in self._things.items()}

    @property
    def as_observed(self) -> tuple[Thing, ...]:
        """The same without their taught names, for `start_afresh`."""
        return tuple(self._things.values())

    def basis_of(self, thing_id: str) -> Basis:
        if thing_id in self._in_sight:
            return Basis.TOLD if self._sense is Sense.TOLD else Basis.IN_SIGHT
        if self._memory[thing_id].is_missing:
            return Basis.MISSING
        return Basis.INFERRED if thing_id in self._inferred else Basis.SEEN

    def know(self, observed: Desk, sense: Sense) -> Desk:
        """The desk that tasks and questions go by. `observed` may well show what is under a cover."""
        if sense is not self._sense:
            self.on_other_sense(sense)
        has_ages = self._desk is not self._observed
        is_stale = has_ages and self._now() - self._at > _STALE
        if observed is not self._observed or sense is not self._sense or is_stale:
            self._observe(observed, sense)
        return self._desk

    def teach(self, name: str, thing_id: str) -> None:
        """Raises KeyError if the thing is no longer known."""
        self.memory.teach(name, thing_id)
        self._note_change()

    def unteach(self, name: str) -> bool:
        """Returns whether it was a taught name."""
        was_taught = self._memory.named(name) is not None
        self._memory.unteach(name)
        self._note_change()
        return was_taught

    def forget(self, thing_id: str) -> None:
        """What is in sight is seen again at once, as a stranger."""
        if thing_id in self.memory:
            self._drop(thing_id)
            self._note_change()

    def uncovered_spot(self) -> Thing | None:
        """The cover in the hand as it stood, if it has risen clear and that spot has yet to be looked at."""
        held = self._desk.held
        if held is None or (stand := self._stands.get(held)) is None:
            return None
        return stand if self._things[held].bottom - stand.bottom > _CLEAR * stand.height else None

    def note_looked_under(self, cover_id: str) -> None:
        """Whatever it hid has been left behind, in plain view."""
        self._stands.pop(cover_id, None)
        self.memory.visit(cover_id, (), self._now(), Relation.UNDER)
        self._note_change()

    def _note_change(self) -> None:
        self._names = {each.id: each.names for each in self._memory if each.names}
        if self._observed is not None:
            self._observe(self._observed, self._sense)
        self.on_news()

    def _observe(self, observed: Desk, sense: Sense) -> None:
        covers = [] if sense is Sense.TOLD else [each for each in observed.things if each.kind is Kind.COVER]
        in_sight = {
            thing.id: thing
            for thing in observed.things
            if not covers or not any(cover is not thing and hides(cover, thing) for cover in covers)
        }
        was_held = self._desk.held
        has_news = in_sight.keys() != self._in_sight.keys() or observed.held != was_held
        if has_news:
            self._take_stock()  # the last moment at which what has now gone from sight was seen
        self._observed, self._sense, self._in_sight = observed, sense, in_sight
        self._things.update(in_sight)
        covers = [cover for cover in covers if cover.id in in_sight]
        self._stands.update((cover.id, cover) for cover in covers if cover.id != observed.held)
        if has_news:
            self._take_stock()
            self._record_hand(was_held, observed.held)
        if len(self._things) > len(in_sight):
            for name in [name for name in self._things if name not in in_sight]:
                has_news |= self._account_for(name, covers, observed.held)
        if has_news:
            self._drop_long_lost()
        self._desk = self._known(observed, covers)
        if has_news:
            self.on_news()

    def _account_for(self, name: str, covers: list[Thing], held: str | None) -> bool:
        """A thing out of sight is under a cover, or else missing. Returns whether that is news."""
        belief, thing, anchor = self._memory[name], self._things[name], self._anchors.get(name)
        if belief.is_missing:
            return False
        slid = anchor and anchor.id != held and self._in_sight.get(anchor.id)
        if (
            anchor
            and slid
            and math.dist(slid.xy, anchor.xy) > _SLID
            and abs(slid.bottom - anchor.bottom) < TOUCHING
        ):
            x, y = (own + now - before for own, now, before in zip(thing.xy, slid.xy, anchor.xy, strict=True))
            thing = self._things[name] = thing.standing_at(x, y, thing.bottom)
            self._anchors[name] = slid
            self._inferred.add(name)
        cover = next((cover for cover in covers if hides(cover, thing)), None)
        if cover is None:
            self._memory.miss(name)
            self._anchors.pop(name, None)
            return True
        if anchor is None or anchor.id != cover.id or cover.id == held:
            self._anchors[name] = cover
        where = Where(Relation.UNDER, cover.id)
        if belief.where != where:
            self._memory.suppose(name, where)
        return belief.where != where

    def _take_stock(self) -> None:
        if self._observed is None:
            return
        desk, now = Desk(tuple(self._in_sight.values()), held=self._observed.held), self._now()
        for thing in desk.things:
            self._anchors.pop(thing.id, None)
            self._inferred.discard(thing.id)
            if thing.id != desk.held or thing.id not in self._memory:
                seen = Seen(thing.id, thing.kind, _where(thing, desk), thing.color, thing.position)
                self._memory.see(seen, now)

    def _record_hand(self, before: str | None, after: str | None) -> None:
        if before == after:
            return
        if before is not None and before in self._in_sight:
            at = self._memory[before]
            self._memory.record(
                Action("put", before, self._now(), puts=True, where=at.where, position=at.position)
            )
        if after is not None and after in self._memory:
            self._memory.record(Action("take", after, self._now(), takes=True))

    def _drop_long_lost(self) -> None:
        lost = [each for each in self._memory if each.is_missing and not each.names]
        for belief in sorted(lost, key=lambda each: -each.last_seen)[_MISSING_KEPT:]:
            self._drop(belief.id)

    def _drop(self, thing_id: str) -> None:
        covered = [name for name, anchor in self._anchors.items() if anchor.id == thing_id]
        for name in (*covered, thing_id):
            self._anchors.pop(name, None)
        self._memory.forget(thing_id)
        self._things.pop(thing_id, None)
        self._in_sight.pop(thing_id, None)

    def _named(self, thing: Thing) -> Thing:
        taught = self._names.get(thing.id)
        return replace(thing, names=tuple(dict.fromkeys((*thing.names, *taught)))) if taught else thing

    def _known(self, observed: Desk, covers: list[Thing]) -> Desk:
        is_all_there_is = len(self._things) == len(self._in_sight) and not covers
        if is_all_there_is and not self._names and self._sense is Sense.DIRECT:
            return observed
        memory, self._at = self._memory, self._now()
        away = [memory[name] for name in self._things if name not in self._in_sight]
        missing = {each.id for each in away if each.is_missing}
        things = {name: thing for name, thing in self.things.items() if name not in missing}
        gone = {each.id: each for each in observed.gone if each.id not in things}
        gone |= {
            name: self._named(self._things[name]).standing_at(*AWAY)
            for name in self._things
            if name in missing
        }
        visits = {name: memory[name].visited for name, thing in things.items() if thing.kind is Kind.COVER}
        recollection = Recollection(
            self._sense,
            last_seen={each.id: self._at - each.last_seen for each in away},
            inferred=tuple(self._inferred),
            looked_under={name: self._at - at for name, at in visits.items() if at is not None},
            unopened=tuple(name for name, at in visits.items() if at is None and covers),
        )
        return replace(
            observed, things=tuple(things.values()), gone=tuple(gone.values()), recollection=recollection
        )


def _where(thing: Thing, desk: Desk) -> Where | None:
    for relation, find in (
        (Relation.UNDER, desk.cover_of),
        (Relation.ON, desk.base_of),
        (Relation.IN, desk.container_of),
    ):
        if place := find(thing):
            return Where(relation, place.id)
    return None
