"""Finds the things that a reference means, or says why it cannot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from robot.language.matching import Fit, best_fitting, fit, is_at, names_one_kind
from robot.language.request import Amount, Extreme, Place, Pointer, Rank, Relation, Things, Trait
from robot.phrase import Phrase
from robot.planning.grounding.focus import Focus, Ids, Role
from robot.planning.grounding.meanings import NoGoal, Unclear, impossible
from robot.planning.grounding.pointers import pointed_at
from robot.planning.grounding.ranking import ARM, USER, Viewpoint, ranked
from robot.planning.grounding.relations import (
    clearly_nearest,
    has_trait,
    is_between,
    is_in_region,
    is_related,
    load_of,
)
from robot.world.desk import Desk
from robot.world.things import Thing

MOST_LISTED = 6  # choices spelled out in a question


@dataclass(frozen=True)
class Setting:
    """What the rest of the clause says about a reference."""

    role: Role
    partners: tuple[Thing, ...] = ()  # the clause's other things: it is unlikely to mean them again
    among: tuple[Thing, ...] | None = None
    is_settled: Callable[[Thing], bool] = lambda _: False  # already where the clause wants it


def _preferring(things: list[Thing], test: Callable[[Thing], bool]) -> list[Thing]:
    return [thing for thing in things if test(thing)] or things


def quoted(things: Things) -> str:
    return things.said or " ".join(filter(None, (things.color, *things.nouns))) or "…"


class Binder:
    """Binds the references of one clause, and collects what the conversation should remember of them."""

    def __init__(self, desk: Desk, focus: Focus) -> None:
        self.desk = desk
        self.focus = focus
        self.bindings: dict[tuple[Things, Role], Ids] = {}

    def one(self, things: Things, setting: Setting) -> Thing:
        single = things if things.amount is Amount.ANY else replace(things, amount=Amount.THE, count=None)
        found = self.bind(single, setting, allows_several=False)
        if len(found) > 1:
            found = self._asking(things, found, allows_several=False)
        return found[0]

    def bind(self, things: Things, setting: Setting, *, allows_several: bool = True) -> list[Thing]:
        """At least one thing."""
        key = (things, setting.role)
        if key in self.focus.recalled:
            found = [self.desk[name] for name in self.focus.recalled[key]]
        else:
            found = self._chosen(things, setting, allows_several)
        if things.amount is not Amount.ANY:  # "again" takes another one
            self.bindings[key] = tuple(thing.id for thing in found)
        return found

    def _chosen(self, things: Things, setting: Setting, allows_several: bool) -> list[Thing]:
        if things.parts and things.amount is not Amount.ANY:
            found: list[Thing] = []
            for part in things.parts:
                more = self.bind(part, replace(setting, partners=(*setting.partners, *found)))
                found += [thing for thing in more if thing not in found]
            found = self._narrowed(replace(things, parts=()), found, setting)
        else:
            found = self.candidates(things, setting)
        if not found:
            raise self._missing(things, setting)
        if things.amount is Amount.ANY:
            return self._any(things, found, setting)
        wanted = things.count or (
            1 if things.amount is Amount.THE and things.pointer is not Pointer.IT else None
        )
        if wanted is not None and len(found) < wanted:
            raise impossible("too_few", what=quoted(things), count=len(found))
        if wanted == 1 and len(found) > 1:
            found = self._likeliest(things, found)
        is_doubtful = any(fit(things.nouns, thing) is Fit.DOUBTFUL for thing in found)
        if is_doubtful or (wanted is not None and len(found) > wanted):
            return self._asking(things, found, allows_several)
        return found

    def candidates(self, things: Things, setting: Setting) -> list[Thing]:
        """Everything that fits, however many the reference asks for."""
        if things.parts:
            each = [thing for part in things.parts for thing in self.candidates(part, setting)]
            return self._narrowed(replace(things, parts=()), list(dict.fromkeys(each)), setting)
        pool = list(self.desk.things if setting.among is None else setting.among)
        pool = [thing for thing in pool if fit(things.nouns, thing) and things.color in (None, thing.color)]
        if things.pointer is not None:
            meant = pointed_at(things, setting.role, setting.partners, self.desk, self.focus)
            if meant is None:
                pool = (
                    self._asking(things, self._suited(things, pool, setting), allows_several=True)
                    if pool
                    else []
                )
            elif not (things.pointer is Pointer.THIS and things.nouns and not set(meant) & set(pool)):
                return self._narrowed(things, [thing for thing in meant if thing in pool], setting)
        return self._narrowed(things, pool, setting)

    def having(self, like: Things, pool: Sequence[Thing]) -> list[Thing]:
        """Those that have a description's colour and traits, and are in its places."""
        found = [
            thing
            for thing in pool
            if like.color in (None, thing.color)
            and (like.pointer is not Pointer.HELD or thing.id == self.desk.held)
            and all(has_trait(thing, trait, self.desk) for trait in like.traits)
        ]
        for place in like.places:
            found = self._located(found, place, is_single=like.amount is Amount.THE)
        return found

    def _narrowed(self, things: Things, pool: list[Thing], setting: Setting) -> list[Thing]:
        pool = self.having(things, pool)
        if things.is_matching:
            pool = [thing for thing in pool if all(thing.color == each.color for each in setting.partners)]
        if things.nouns or things.color or things.ranks or things.traits:
            pool = self._suited(things, pool, setting)
        for excluded in things.excluded:
            unwanted = self._excluded(excluded, pool)
            pool = [thing for thing in pool if thing not in unwanted]
        if things.is_other and not things.excluded:
            pool = self._others(things, pool, setting)
        for rank in things.ranks:
            pool = self._ranked(things, pool, rank, setting)
        return pool

    def _suited(self, things: Things, pool: list[Thing], setting: Setting) -> list[Thing]:
        """Those that the words fit best, given what the reference is for."""
        is_vague = things.nouns in ((), ("one",))
        if setting.role is Role.MOVED:
            pool = _preferring(pool, lambda thing: thing.kind.is_movable)
        elif setting.role is Role.HOLDER:
            pool = _preferring(pool, lambda thing: not thing.kind.is_movable)
        is_group = things.amount is Amount.ALL or (things.count or 1) > 1
        if setting.role is Role.TOPIC and things.amount is Amount.ANY:
            pool = [thing for thing in pool if fit(things.nouns, thing) >= Fit.LOOSE]
        else:
            pool = best_fitting(things.nouns, pool, as_group=is_group)
        if not is_group and not things.ranks:
            pool = _preferring(pool, lambda thing: thing not in setting.partners)
        if is_vague and things.pointer is None:
            spoken_of = [
                setting.partners,
                *([self.desk[name] for name in ids] for ids in self.focus.mentioned),
            ]
            is_own_sentence = bool(setting.partners or self.focus.named)
            for group in spoken_of if is_own_sentence or not is_group else ():
                if alike := [thing for thing in pool if thing.kind in {each.kind for each in group}]:
                    return alike  # "the blue one" is a blue cube after "the red cube"
            if things.ranks or (Trait.EMPTY not in things.traits and setting.role is Role.TOPIC):
                pool = _preferring(pool, lambda thing: thing.kind.is_movable)
        return pool

    def _located(self, pool: list[Thing], place: Place, *, is_single: bool) -> list[Thing]:
        desk, relation = self.desk, place.relation
        if place.point is not None:
            return [thing for thing in pool if is_at(thing, place.point)]
        if relation is Relation.THERE and self.focus.destination:
            relation, name = self.focus.destination
            return [thing for thing in pool if is_related(thing, relation, desk[name], desk)]
        if place.landmark is None:
            there = [thing for thing in pool if is_in_region(thing, relation, desk)]
            return there or (pool if is_single and relation is Relation.DESK else [])
        role = Role.HOLDER if relation in (Relation.IN, Relation.OUT) else Role.LANDMARK
        setting = Setting(role, partners=tuple(pool) if len(pool) == 1 else ())
        if relation is Relation.BETWEEN:
            ends = self.bind(place.landmark, setting)
            return [thing for thing in pool if len(ends) == 2 and is_between(thing, ends)]
        if place.landmark.amount is Amount.ANY:
            landmarks = self.candidates(place.landmark, setting)
        else:
            landmarks = self.bind(place.landmark, setting)
        self.focus = self.focus.mentioning(landmarks)
        if relation is Relation.BESIDE and is_single and len(landmarks) == 1:
            return clearly_nearest(pool, landmarks[0])
        test = all if relation is Relation.OUT else any
        return [
            thing for thing in pool if test(is_related(thing, relation, each, desk) for each in landmarks)
        ]

    def _excluded(self, excluded: Things, pool: list[Thing]) -> list[Thing]:
        if excluded.parts:
            return [thing for part in excluded.parts for thing in self._excluded(part, pool)]
        within = Setting(Role.TOPIC, among=tuple(pool))
        if not self.candidates(excluded, within):
            if excluded.amount is Amount.ALL and not excluded.nouns:
                return []
            if not self.candidates(excluded, Setting(Role.TOPIC)):
                raise self._missing(excluded, within)  # it may be a word for something that is there
            return []
        if excluded.amount is Amount.THE and excluded.ranks:
            return self.bind(excluded, within)
        return self.candidates(excluded, within)  # when in doubt, leave more alone

    def _others(self, things: Things, pool: list[Thing], setting: Setting) -> list[Thing]:
        focus = self.focus
        known = {thing.id for thing in setting.partners} | focus.untouchable
        known |= {thing.id for thing in pool if setting.is_settled(thing)}
        known |= {each.id for thing in setting.partners if (each := self.desk.container_of(thing))}
        ids = {thing.id for thing in pool}
        latest = next((set(group) for group in focus.mentioned if ids & set(group)), set())
        if setting.role in (Role.HOLDER, Role.LANDMARK):
            return [thing for thing in pool if thing.id not in (known & ids or latest)]
        for spoken_of in (focus.named or focus.handled | latest, latest):
            left = [thing for thing in pool if thing.id not in known | spoken_of]
            if left and (len(left) < len(pool) or focus.named):
                return left
        if things.amount is Amount.ALL and not (known | latest) & ids and pool:
            raise impossible("other_than_what", what=quoted(things))
        return [thing for thing in pool if thing.id not in known | latest]

    def _ranked(self, things: Things, pool: list[Thing], rank: Rank, setting: Setting) -> list[Thing]:
        seen = self.focus.seen or self.desk

        def as_seen(thing: Thing) -> Thing:
            is_by_level = rank.extreme in (Extreme.TOP, Extreme.BOTTOM)
            return seen[thing.id] if thing.id in seen and not is_by_level else thing

        viewpoints: Sequence[Viewpoint] = (ARM, USER)
        landmark = None
        if rank.landmark is None:
            if len(setting.partners) == 1 and setting.role is not Role.MOVED:
                landmark = (
                    setting.partners[0] if rank.extreme in (Extreme.NEAREST, Extreme.FARTHEST) else None
                )
        elif rank.landmark.pointer in (Pointer.USER, Pointer.ARM):
            viewpoints = (USER if rank.landmark.pointer is Pointer.USER else ARM,)
        elif rank.landmark.pointer is Pointer.IT and len(setting.partners) == 1:
            landmark = setting.partners[0]
        else:
            landmark = self.one(rank.landmark, Setting(Role.LANDMARK))
            self.focus = self.focus.mentioning([landmark])
        if landmark is not None:
            viewpoints, pool = (as_seen(landmark).xy,), [thing for thing in pool if thing != landmark]
        if rank.extreme is Extreme.BOTTOM and rank.nth == 1:
            pool = _preferring(pool, lambda thing: bool(self.desk.on_top_of(thing)))
        count = things.count or (1 if things.amount is Amount.THE else None)
        if things.amount is Amount.ANY:
            count = None
        return [self.desk[each.id] for each in ranked(list(map(as_seen, pool)), rank, viewpoints, count)]

    def _likeliest(self, things: Things, found: list[Thing]) -> list[Thing]:
        """Settles "the cube" without asking where a person would have no doubt."""
        if things.ranks:
            return found
        found = _preferring(found, lambda thing: thing.id == self.desk.held)
        if any(map(names_one_kind, things.nouns)):
            # Nobody calls a glass "the cylinder" while there is a plain cylinder beside it.
            plain = [thing for thing in found if not (thing.names and (thing.fragile or thing.hazard))]
            is_by_name = any(noun in thing.names for thing in found for noun in things.nouns)
            found = plain if len(plain) == 1 and not is_by_name else found
        return found

    def _any(self, things: Things, found: list[Thing], setting: Setting) -> list[Thing]:
        """As many as were asked for, the handiest first."""
        if any(fit(things.nouns, thing) is Fit.DOUBTFUL for thing in found):
            return self._asking(things, found, allows_several=True)
        if len(found) < (count := things.count or 1):
            raise impossible("too_few", what=quoted(things), count=len(found))

        def bother(thing: Thing) -> tuple[bool | int, ...]:
            is_barred = setting.role is Role.MOVED and thing.id in self.focus.untouchable
            is_taken = thing.id in self.focus.named or thing in setting.partners
            load = len(load_of(thing, self.desk))
            is_stowed = self.desk.container_of(thing) is not None
            unfit = (is_barred, thing.hazard, setting.is_settled(thing), is_taken, thing.fragile)
            return (*unfit, thing.id != self.desk.held, load, is_stowed)

        return sorted(found, key=bother)[:count]

    def _asking(self, things: Things, choices: list[Thing], allows_several: bool) -> list[Thing]:
        """The user's answer, if they have given one. Else the question goes to them."""
        ids = frozenset(thing.id for thing in choices)
        for pin in self.focus.pins:
            if (pin.about, pin.choices) == (things, ids) and ids.issuperset(pin.chosen):
                chosen = [self.desk[name] for name in pin.chosen]
                return chosen if pin.is_final else self._asking(things, chosen, allows_several)
        *most, last = choices
        if not most:
            question = Phrase("question.this", what=quoted(things), thing=last)
        elif len(choices) > MOST_LISTED:
            question = Phrase("question.many", what=quoted(things), count=len(choices))
        else:
            options = Phrase("question.or", first=most[-1], second=last)
            for thing in reversed(most[:-1]):
                options = Phrase("question.comma", first=thing, second=options)
            question = Phrase("question.which", options=options)
        raise NoGoal(Unclear(question, tuple(choices), things, allows_several))

    def _missing(self, things: Things, setting: Setting) -> NoGoal:
        if things.pointer is Pointer.HELD:
            return impossible("nothing_held")
        if things.places and things.amount is Amount.THE:
            elsewhere = self.candidates(replace(things, places=()), setting)
            if len(elsewhere) == 1:
                return impossible("not_there", thing=elsewhere[0])
        return impossible("none_there" if things.places else "no_such", what=quoted(things))
