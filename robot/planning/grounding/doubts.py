"""What to say when a reference fits several things, or has a word that fits none."""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.matching import Fit, is_known_noun, noun_fit
from robot.language.request import Extreme, Relation, Things
from robot.phrase import Phrase
from robot.planning.grounding.meanings import impossible
from robot.planning.grounding.relations import MIDDLE, MIDDLE_RADIUS, is_in_region, offset_towards
from robot.world.desk import Desk
from robot.world.facts import Side
from robot.world.things import Kind, Thing

MOST_LISTED = 6  # choices spelled out in a question
SOMEWHERE = Things(nouns=("somewhere",))  # what a question about a destination is about
_OPPOSITE_SIDES = {Extreme.LEFTMOST: Side.RIGHT, Extreme.RIGHTMOST: Side.LEFT}
_REGIONS = {
    Extreme.FRONTMOST: Relation.FRONT,
    Extreme.REARMOST: Relation.BEHIND,
    Extreme.MIDDLE: Relation.CENTRE,
}


def quoted(things: Things) -> str:
    return things.said or " ".join(filter(None, (things.color, *things.nouns))) or "…"


def require_known_nouns(things: Things, desk: Desk) -> None:
    """A word that names nothing known may still mean something that is there, so it proves no absence."""
    for noun in things.nouns:
        if not is_known_noun(noun) and all(noun_fit(noun, thing) <= Fit.DOUBTFUL for thing in desk.things):
            raise impossible("no_such", what=quoted(things))
    for part in things.parts:
        require_known_nouns(part, desk)


def is_misplaced(things: Things, thing: Thing, desk: Desk) -> bool:
    """Whether "the left box" is the only box and on the right. "The front area" may be a part of the desk."""
    if thing.kind.is_movable or any(each.kind is thing.kind and each != thing for each in desk.things):
        return False
    for rank in things.ranks:
        if rank.extreme in _OPPOSITE_SIDES:
            return offset_towards(_OPPOSITE_SIDES[rank.extreme], thing, MIDDLE) > MIDDLE_RADIUS
        if rank.extreme in _REGIONS and thing.kind is Kind.PAD:
            return not is_in_region(thing, _REGIONS[rank.extreme], desk)
    return False


def question_about(things: Things, choices: Sequence[Thing]) -> Phrase:
    if things == SOMEWHERE:
        return Phrase("question.where", options=_either(choices))
    if len(choices) == 1:
        return Phrase("question.this", what=quoted(things), thing=choices[0])
    if len(choices) > MOST_LISTED:
        return Phrase("question.many", what=quoted(things), count=len(choices))
    return Phrase("question.which", options=_either(choices))


def _either(choices: Sequence[Thing]) -> Phrase | Thing:
    """The list "A, B or C"."""
    options: Phrase | Thing = choices[-1]
    for index, thing in enumerate(reversed(choices[:-1])):
        options = Phrase("question.comma" if index else "question.or", first=thing, second=options)
    return options
