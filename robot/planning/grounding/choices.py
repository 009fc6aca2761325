"""Reads the user's answer to "which one?"."""

from __future__ import annotations

from dataclasses import replace

from robot.language.controls import Control, read_control
from robot.language.parser import parse_choice
from robot.language.request import Amount, Pointer, Things
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Focus, Pin, Role
from robot.planning.grounding.meanings import NoGoal, Unclear
from robot.planning.grounding.preferences import Setting
from robot.world.desk import Desk
from robot.world.things import Thing


def resolve(unclear: Unclear, text: str, desk: Desk, focus: Focus) -> Focus | None:
    """The focus with the answer pinned, or None if the text is no answer to the question.

    An answer that only narrows the choice is pinned too, so the next question is a shorter one.
    """
    if unclear.is_offer:
        is_taken_up = read_control(text) is Control.YES
        return replace(focus, sought=(*focus.sought, unclear.about)) if is_taken_up else None
    choices = tuple(desk[thing.id] for thing in unclear.choices if thing.id in desk)
    is_final = True
    if read_control(text) is Control.YES:
        chosen = list(choices) if len(choices) == 1 else []
    else:
        match parse_choice(text, (name for thing in desk.things for name in thing.names)):
            case int(nth):
                listed = unclear.choices[-1:] if nth < 0 else unclear.choices[max(nth, 1) - 1 : nth]
                chosen = [thing for thing in listed if thing.id in desk]
            case Things() as things:
                chosen = _named(things, choices, desk, focus)
                is_final = len(chosen) == 1 or things.amount is not Amount.THE
            case _:
                return None
    is_too_many = is_final and len(chosen) > 1 and not unclear.allows_several
    if not chosen or is_too_many or (not is_final and len(chosen) == len(unclear.choices)):
        return None
    offered = frozenset(thing.id for thing in unclear.choices)
    pin = Pin(unclear.about, offered, tuple(thing.id for thing in chosen), is_final)
    return replace(focus, pins=(*focus.pins, pin))


def _named(things: Things, choices: tuple[Thing, ...], desk: Desk, focus: Focus) -> list[Thing]:
    is_bare = things.nouns in ((), ("one",)) and not (things.color or things.ranks)
    if things.pointer is Pointer.THIS and is_bare:
        return [thing for thing in choices if thing.id == focus.selected or len(choices) == 1]
    binder = Binder(desk, Focus(selected=focus.selected, seen=focus.seen))
    among = Setting(Role.TOPIC, among=choices)
    try:
        if things.amount is not Amount.THE:
            return binder.bind(things, among)
        # The names offered count over the whole desk: "the second red cube from the left".
        anywhere = [] if things.nouns in ((), ("one",)) else binder.candidates(things, Setting(Role.TOPIC))
        if len(anywhere) == 1 and anywhere[0] in choices:
            return anywhere
        return binder.candidates(things, among)
    except NoGoal:
        return []
