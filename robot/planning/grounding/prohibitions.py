"""Notes what must be left alone, and lifts that again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, permutations

from robot.language.request import Allow, Amount, Forbid, Relation, Things
from robot.planning.goal import Aim
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Bar, Role
from robot.planning.grounding.meanings import Answer, answer, refusal
from robot.planning.grounding.placing import bar_for, landmark_role
from robot.planning.grounding.preferences import Setting
from robot.world.desk import Desk
from robot.world.facts import In, On, Tower
from robot.world.things import Thing


def _all_that_fit(binder: Binder, things: Things, role: Role) -> list[Thing]:
    """No question is asked here: forbidding too much is safe."""
    if things.parts:
        return [thing for part in things.parts for thing in _all_that_fit(binder, part, role)]
    setting = Setting(role)
    return binder.candidates(things, setting) or binder.bind(things, setting)


def forbid(binder: Binder, clause: Forbid) -> Answer:
    before, things = binder.focus, clause.things
    is_narrowed = things.color or things.traits or things.places or things.size
    means_everything = things.nouns == ("thing",) and not is_narrowed
    if clause.to is None and (things.is_other or (means_everything and clause.is_aside)):
        binder.focus = replace(before, spares_the_rest=True)
        return answer("sparing_the_rest")
    found = _all_that_fit(binder, things, Role.MOVED)
    ids = frozenset(thing.id for thing in found)
    landmarks: list[Thing] = []
    if clause.to is not None and clause.to.landmark is not None:
        landmarks = _all_that_fit(binder, clause.to.landmark, landmark_role(clause.to.relation))
    focus = before if clause.is_aside else binder.focus.mentioning(landmarks).mentioning(found)
    if not clause.is_aside and things.amount is not Amount.ANY:
        focus = replace(focus, named=focus.named | ids)
    if clause.to is not None:
        bars = {
            bar_for(thing, clause.to.relation, landmark, is_standing=clause.is_standing)
            for thing in found
            for landmark in (*landmarks,) or (None,)
        }
        binder.focus = replace(focus, bars=focus.bars | bars, fresh_bars=focus.fresh_bars | bars)
        return answer("barred", things=tuple(found))
    if clause.is_standing:
        untouched = {Bar.on_contact(name) for name in ids if clause.bars_contact}
        binder.focus = replace(focus, keep_off=focus.keep_off | ids, bars=focus.bars | untouched)
        return answer("keeping_off", things=tuple(found))
    binder.focus = replace(focus, spared=focus.spared | ids)
    return answer("sparing", things=tuple(found))


def allow(binder: Binder, clause: Allow) -> Answer:
    things = clause.things
    if things.amount is Amount.ANY:
        things = replace(things, amount=Amount.ALL)
    found = binder.bind(things, Setting(Role.MOVED))
    ids = frozenset(thing.id for thing in found)
    focus = binder.focus.mentioning(found)
    lifted = {bar for bar in focus.bars | focus.fresh_bars if bar.thing in ids}
    binder.focus = replace(
        focus,
        keep_off=focus.keep_off - ids,
        spared=focus.spared - ids,
        bars=focus.bars - lifted,
        fresh_bars=focus.fresh_bars - lifted,
    )
    return answer("allowed", things=tuple(found))


def require_allowed_bases(binder: Binder, aims: Sequence[Aim]) -> None:
    """Refuses to rest a thing where it must not go, whichever way the request came to that."""
    desk, bars = binder.desk, binder.focus.bars
    for upper, base in (pair for aim in aims for pair in _supports(aim, desk)):
        if Bar.on_contact(base) in bars:
            raise refusal("forbidden", things=(desk[base],))
        if any((bar.thing, bar.relation, bar.landmark) == (upper, Relation.ON, base) for bar in bars):
            raise refusal("barred", things=(desk[upper],))


def _supports(aim: Aim, desk: Desk) -> Iterable[tuple[str, str]]:
    """Each thing with what it may come to rest on or in."""
    match aim:
        case In(thing, base) | On(thing, base) if not aim.holds(desk):
            return [(thing, base)]
        case Tower(names, ordered):
            return pairwise(reversed(names)) if ordered else permutations(names, 2)
    return []
