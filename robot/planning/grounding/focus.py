"""What a conversation remembers from one clause to the next."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from robot.language.request import Action, Ask, Check, Forbid, Relation, Things
from robot.world.desk import Desk
from robot.world.facts import At, Held, In, On, Placement
from robot.world.things import Thing

Ids = tuple[str, ...]

MENTIONS_KEPT = 4


class Role(Enum):
    """What a reference is for, which decides the sort of thing that it most likely means."""

    MOVED = auto()
    HOLDER = auto()  # something goes in it
    LANDMARK = auto()
    TOPIC = auto()


Bindings = Mapping[tuple[Things, Role], Ids]


@dataclass(frozen=True)
class Pin:
    """The user's answer to one question."""

    about: Things
    choices: frozenset[str]
    chosen: Ids
    is_final: bool = True  # else it only narrows the choice


@dataclass(frozen=True)
class Deed:
    """A clause that became a goal, with what its references meant."""

    clause: Action
    bindings: Bindings


@dataclass(frozen=True)
class Bar:
    """A thing that is not to be put in one place; with no landmark, in any place of that relation."""

    thing: str
    relation: Relation
    landmark: str | None
    is_standing: bool

    @classmethod
    def on_contact(cls, thing: str) -> Bar:
        """The thing is not to come under anything: nothing goes on it or in it."""
        return cls(thing, Relation.UNDER, None, is_standing=True)


@dataclass(frozen=True)
class Focus:
    """`Focus()` is a new conversation."""

    selected: str | None = None  # clicked in the viewport
    keep_off: frozenset[str] = frozenset()
    bars: frozenset[Bar] = frozenset()
    fresh_bars: frozenset[Bar] = frozenset()  # said since the last deed: "tidy up" still heeds them
    mentioned: tuple[Ids, ...] = ()  # the latest first
    handled: frozenset[str] = frozenset()  # all that was asked to move, so that "the rest" is known
    destination: tuple[Relation, str] | None = None  # "there"
    deeds: tuple[Deed, ...] = ()  # of the last sentence that had any
    said_since: Ask | Check | Forbid | None = None  # the latest of these, unless a deed came after it
    origins: Mapping[str, Placement] = field(default_factory=dict)  # where each thing last rested before
    undoing: tuple[Placement | Held, ...] = ()
    # The rest lasts for one sentence.
    seen: Desk | None = None
    pins: tuple[Pin, ...] = ()
    sought: tuple[Things, ...] = ()  # the user has said yes to a search for these
    searched: tuple[Things, ...] = ()
    spared: frozenset[str] = frozenset()
    spares_the_rest: bool = False
    named: frozenset[str] = frozenset()  # as the subject of a clause
    recalled: Bindings = field(default_factory=dict)
    has_deeds: bool = False

    def begin(self, desk: Desk) -> Focus:
        """The focus for a new sentence, which the user said while looking at `desk`."""
        present = frozenset(thing.id for thing in desk.things)
        is_repeatable = all(present.issuperset(ids) for deed in self.deeds for ids in deed.bindings.values())
        return Focus(
            selected=self.selected if self.selected in present else None,
            keep_off=self.keep_off & present,
            bars=frozenset(bar for bar in self.bars if bar.is_standing and bar.thing in present),
            fresh_bars=self.fresh_bars,
            mentioned=self.mentioned if all(map(present.issuperset, self.mentioned)) else (),
            handled=self.handled & present,
            destination=self.destination if self.destination and self.destination[1] in present else None,
            deeds=self.deeds if is_repeatable else (),
            said_since=self.said_since,
            origins={name: fact for name, fact in self.origins.items() if _is_about(fact, present)},
            undoing=tuple(fact for fact in self.undoing if _is_about(fact, present)),
            seen=desk,
        )

    def after_moving(self, before: Desk, after: Desk) -> Focus:
        """Remembers where things were, for "undo" and "put it back"."""
        changed = {thing.id for thing in after.moved_since(before)}
        if before.held != after.held:
            changed |= {name for name in (before.held, after.held) if name is not None}
        moved = sorted(
            (thing for thing in before.things if thing.id in changed), key=lambda each: each.bottom
        )
        if not (moved := [thing for thing in moved if thing.kind.is_movable]):
            return self
        resting = {thing.id: placement_of(thing, before) for thing in moved if thing.id != before.held}
        held = tuple(Held(thing.id) for thing in moved if thing.id == before.held)
        return replace(self, origins={**self.origins, **resting}, undoing=(*resting.values(), *held))

    def mentioning(self, things: Sequence[Thing]) -> Focus:
        if not (ids := tuple(thing.id for thing in things)):
            return self
        earlier = tuple(group for group in self.mentioned if group != ids)
        is_place = len(things) == 1 and not things[0].kind.is_movable
        return replace(
            self,
            mentioned=(ids, *earlier)[:MENTIONS_KEPT],
            destination=(Relation.TO, ids[0]) if is_place else self.destination,
        )

    def about(self, things: Sequence[Thing]) -> Focus:
        """As `mentioning`, and "it" means them even while something else is in the hand."""
        return replace(self.mentioning(things), named=self.named | {thing.id for thing in things})

    def without_referents(self) -> Focus:
        """After words that were not followed, "it", "there" and "again" must not reach back past them."""
        return replace(self, mentioned=(), destination=None, deeds=(), said_since=None)

    @property
    def untouchable(self) -> frozenset[str]:
        return self.keep_off | self.spared


def placement_of(thing: Thing, desk: Desk) -> Placement:
    """Where a resting thing is, exactly enough to put it back."""
    if (base := desk.base_of(thing)) is not None and base.kind.is_movable:
        return On(thing.id, base.id)
    if (container := desk.container_of(thing)) is not None:
        return In(thing.id, container.id)
    return At(thing.id, *thing.xy)


def _is_about(fact: Placement | Held, present: frozenset[str]) -> bool:
    match fact:
        case In(thing, other) | On(thing, other):
            return present.issuperset((thing, other))
    return fact.thing in present
