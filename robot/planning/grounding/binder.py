"""Finds the things that a reference means, or says why it cannot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from robot.language.matching import fit, has_size, is_at, is_doubtful, is_known_noun
from robot.language.request import Amount, Extreme, Place, Pointer, Rank, Relation, Things
from robot.planning.grounding.doubts import (
    SOMEWHERE,
    is_misplaced,
    question_about,
    quoted,
    require_known_nouns,
)
from robot.planning.grounding.focus import Focus, Ids, Role
from robot.planning.grounding.hidden import never_found
from robot.planning.grounding.meanings import NoGoal, Unclear, impossible
from robot.planning.grounding.pointers import pointed_at
from robot.planning.grounding.preferences import (
    Setting,
    best_suited,
    handiest_first,
    likeliest,
    others,
    preferring,
)
from robot.planning.grounding.ranking import ARM, USER, Viewpoint, ranked
from robot.planning.grounding.relations import (
    clearly_nearest,
    has_trait,
    is_between,
    is_in_region,
    is_related,
)
from robot.world.desk import Desk
from robot.world.things import Thing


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

    def ask_where(self) -> Thing:
        """The container or pad that the user picks."""
        holders = [thing for thing in self.desk.things if not thing.kind.is_movable]
        if not holders:
            raise impossible("nowhere")
        return self._asking(SOMEWHERE, holders, allows_several=False)[0]

    def _chosen(self, things: Things, setting: Setting, allows_several: bool) -> list[Thing]:
        if things.parts and things.amount is not Amount.ANY:
            found: list[Thing] = []
            for part in things.parts:
                more = self.bind(part, replace(setting, partners=(*setting.partners, *found)))
                found += [thing for thing in more if thing not in found]
            found = self._narrowed(replace(things, parts=()), found, setting)
        else:
            found = self.candidates(things, setting)
        if not found or (things.count is not None and things.count < 1):
            raise self._missing(things, setting)
        if things.amount is Amount.ANY:
            return self._any(things, found, setting)
        wanted = things.count or (
            1 if things.amount is Amount.THE and things.pointer is not Pointer.IT else None
        )
        if wanted is not None and len(found) < wanted:
            raise impossible("too_few", what=quoted(things), count=len(found))
        if wanted == 1 and len(found) > 1:
            found = likeliest(things, found, self.desk)
        if self._is_any_doubtful(things, found) or (wanted is not None and len(found) > wanted):
            return self._asking(things, found, allows_several)
        return found

    def candidates(self, things: Things, setting: Setting) -> list[Thing]:
        """Everything that fits, however many the reference asks for."""
        if things.parts:
            each = [thing for part in things.parts for thing in self.candidates(part, setting)]
            return self._narrowed(replace(things, parts=()), list(dict.fromkeys(each)), setting)
        pool = list(self.desk.things if setting.among is None else setting.among)
        pool = [thing for thing in pool if fit(things.nouns, thing) and things.color in (None, thing.color)]
        pool = [thing for thing in pool if things.id in (None, thing.id)]
        if things.pointer is not None:
            meant = pointed_at(things, setting.role, setting.partners, self.desk, self.focus)
            if meant is None and setting.role is Role.HOLDER and not things.said:
                return [self.ask_where()]  # "put the cube in"
            if meant is None:
                pool = best_suited(things, pool, setting, self.desk, self.focus)
                pool = pool and self._asking(things, pool, allows_several=True)
            elif not (things.pointer is Pointer.THIS and things.nouns and not set(meant) & set(pool)):
                return self._narrowed(things, [thing for thing in meant if thing in pool], setting)
        return self._narrowed(things, pool, setting)

    def having(self, like: Things, pool: Sequence[Thing]) -> list[Thing]:
        """Those that have a description's colour, size and traits, and are in its places."""
        found = [
            thing
            for thing in pool
            if like.color in (None, thing.color)
            and (like.size is None or has_size(thing, like.size))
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
            pool = best_suited(things, pool, setting, self.desk, self.focus)
        for excluded in things.excluded:
            unwanted = self._excluded(excluded, pool)
            pool = [thing for thing in pool if thing not in unwanted]
        if things.is_other:
            pool = others(things, pool, setting, self.desk, self.focus)
        for rank in things.ranks:
            pool = self._ranked(things, pool, rank, setting)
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
            require_known_nouns(place.landmark, desk)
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
        if excluded.amount is Amount.ANY and not (excluded.color or excluded.traits or excluded.places):
            raise impossible("which_left_out")  # "all but one"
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
            pool = preferring(pool, lambda thing: bool(self.desk.on_top_of(thing)))
        count = things.count or (1 if things.amount is Amount.THE else None)
        if things.amount is Amount.ANY:  # "which is bigger, A or B?" has one winner; "any big cube" has many
            count = 1 if things.nouns == () and things.count is None else None
        return [self.desk[each.id] for each in ranked(list(map(as_seen, pool)), rank, viewpoints, count)]

    def _any(self, things: Things, found: list[Thing], setting: Setting) -> list[Thing]:
        """As many as were asked for, the handiest first."""
        if self._is_any_doubtful(things, found):
            return self._asking(things, found, allows_several=True)
        if len(found) < (count := things.count or 1):
            raise impossible("too_few", what=quoted(things), count=len(found))

        return handiest_first(found, setting, self.desk, self.focus)[:count]

    def _is_any_doubtful(self, things: Things, found: list[Thing]) -> bool:
        return any(
            is_doubtful(things.nouns, thing, self.desk.things) or is_misplaced(things, thing, self.desk)
            for thing in found
        )

    def _asking(self, things: Things, choices: list[Thing], allows_several: bool) -> list[Thing]:
        """The user's answer, if they have given one. Else the question goes to them."""
        ids = frozenset(thing.id for thing in choices)
        for pin in self.focus.pins:
            if (pin.about, pin.choices) == (things, ids) and ids.issuperset(pin.chosen):
                chosen = [self.desk[name] for name in pin.chosen]
                return chosen if pin.is_final else self._asking(things, chosen, allows_several)
        raise NoGoal(Unclear(question_about(things, choices), tuple(choices), things, allows_several))

    def _missing(self, things: Things, setting: Setting) -> NoGoal:
        if things.pointer is Pointer.HELD:
            return impossible("nothing_held")
        if things.places and things.amount is Amount.THE:
            elsewhere = self.candidates(replace(things, places=()), setting)
            if len(elsewhere) == 1:
                return impossible("not_there", thing=elsewhere[0])
        may_be_covered = setting.role is not Role.HOLDER or any(map(is_known_noun, things.nouns))
        if may_be_covered and (unseen := never_found(things, self.desk)):
            return unseen
        return impossible("none_there" if things.places else "no_such", what=quoted(things))
