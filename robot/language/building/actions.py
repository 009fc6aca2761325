"""Builds single clauses that ask for something to be done, or not to be done."""

from __future__ import annotations

from dataclasses import replace

from robot.language.building.found import Found, Mismatch, builds
from robot.language.building.references import EVERYTHING, IT, all_of, corrected, is_pronoun, subject_in
from robot.language.chart import Features, Match
from robot.language.request import (
    Allow,
    Amount,
    Arrange,
    Danger,
    Direction,
    Forbid,
    Gesture,
    Motion,
    Move,
    OneOf,
    Order,
    Pattern,
    Pick,
    Place,
    Pointer,
    Recall,
    Relation,
    Remark,
    Repeat,
    Shift,
    Talk,
    Things,
    Unsafe,
)
from robot.language.tokens import has_han

RIVAL_COST = 2  # how much dearer than the best reading another may be, and still be tried on the desk
USUAL_TURN = 20.0  # degrees, when no amount is given
_REVERSE = {
    Order.AS_SAID: Order.REVERSED,
    Order.BIG_FIRST: Order.SMALL_FIRST,
    Order.SMALL_FIRST: Order.BIG_FIRST,
}


@builds("clause")
def move(found: Found) -> Move | Arrange:
    things = subject_in(found) or IT
    places = found.all("place", Place)
    if not places:
        return Move(things, Place(Relation(found.need("relation", str))))
    if len(places) > 1:
        return _chain(things, places)
    (to,) = places
    if to.relation in (Relation.BIGGER, Relation.SMALLER):
        raise Mismatch
    if "into" in found and to.relation not in (Relation.IN, Relation.THERE, Relation.TO):
        raise Mismatch  # tossing a thing into a bin is a way of speaking; anywhere else it is throwing
    if "placing" in found and to.relation is Relation.OVER:
        to = replace(to, relation=Relation.ON)
    is_unmarked = things == Things(things.nouns) and all(map(has_han, things.nouns))
    if is_unmarked and to.landmark is not None and to.landmark.is_matching:
        things = all_of(things)  # Chinese has no plural, but "each to its colour" implies one
    if "stacking" in found and to.relation in (Relation.TO, Relation.OVER):
        to = replace(to, relation=Relation.ON)
    if "stacking" in found and things.amount is not Amount.THE:
        return Arrange(Pattern.TOWER, things, at=to)
    return Move(things, to, is_ordered="in_turn" in found and bool(things.parts))


def _chain(top: Things, places: tuple[Place, ...]) -> Arrange:
    """Reads "A on B on C" as a tower."""
    bases = [place.landmark for place in places if place.relation is Relation.ON and place.landmark]
    if len(bases) < len(places):
        raise Mismatch
    levels = Things(parts=(*reversed(bases), top), amount=Amount.ALL)
    return Arrange(Pattern.TOWER, levels, Order.AS_SAID)


def merge_readings(rivals: list[Match]) -> Features:
    """Keeps each way to attach the places in "put the cube on the pad in the box"."""
    by_subject: dict[str, Move | Arrange] = {}
    for _, cost, ((_, clause),) in rivals:
        if cost <= rivals[0][1] + RIVAL_COST and isinstance(clause, Move | Arrange) and clause.things:
            by_subject.setdefault(clause.things.said, clause)
    readings = tuple(by_subject.values())
    return (("clause", OneOf(readings) if len(readings) > 1 else readings[0]),)


@builds("clause")
def pick(found: Found) -> Pick:
    return Pick(subject_in(found) or IT)


@builds("clause")
def shift(found: Found) -> Shift:
    things = subject_in(found)
    direction = Direction(found.need("direction", str))
    if "unsaid" in found and direction not in (Direction.UP, Direction.DOWN):
        things = Things(pointer=Pointer.UNSAID)  # "2 cm forward", "往左一点"
    return Shift(things, direction, found.one("distance", float), found.one("landmark", Things))


@builds("clause")
def arrange(found: Found) -> Arrange:
    pattern = Pattern(found.need("pattern", str))
    things = subject_in(found)
    if (heading := found.one("heading", Things)) is not None and things is not None:
        things = _under_heading(things, heading, is_only_the_start="only_the_start" in found)
    if pattern is Pattern.SWAP and (partner := found.one("partner", Things)):
        things = Things(parts=(things or IT, partner), amount=Amount.ALL, said=found.said)
    if things is not None and pattern is not Pattern.CLEAR:
        things = all_of(things)
    order = found.member("order", Order)
    if (
        "by_size" in found
        and order in (None, Order.AS_SAID)
        and not {"first", "last"} & dict(found.features).keys()
    ):
        order = Order.BIG_FIRST if pattern is Pattern.TOWER else Order.SMALL_FIRST
    if order is None and ("forwards" in found or "backwards" in found) and things and things.parts:
        order = Order.AS_SAID
    if "backwards" in found and order is not None:
        order = _REVERSE[order]
    first, middle, last = (found.one(slot, Things) for slot in ("first", "middle", "last"))
    if (order or first or middle or last) and pattern not in (Pattern.TOWER, Pattern.ROW):
        raise Mismatch
    if ("upright" in found and pattern is Pattern.ROW) or ("level" in found and pattern is Pattern.TOWER):
        raise Mismatch
    return Arrange(pattern, things, order, first, middle, last, found.one("place", Place))


def _under_heading(listed: Things, heading: Things, *, is_only_the_start: bool) -> Things:
    """Reads "the cubes: red, green, blue". After "starting with", the ones not listed come last."""
    parts = tuple(corrected(heading, part) for part in listed.parts)
    if not parts or heading.color or heading.ranks or heading.count not in (None, len(parts)):
        raise Mismatch
    return replace(listed, parts=(*parts, all_of(heading)) if is_only_the_start else parts)


@builds("clause")
def gesture(found: Found) -> Gesture:
    return Gesture(Motion(found.need("motion", str)), subject_in(found))


@builds("clause")
def turn(found: Found) -> Gesture:
    motion = Motion(found.need("motion", str))
    if motion is Motion.TURN_THING:
        return Gesture(motion, subject_in(found))
    spin = found.one("spin", str)
    if side := found.one("side", str):
        # The base swings the hand to the user's side. The wrist turns like a screw.
        spin = "clockwise" if (side == "left") == (motion is Motion.TURN_BASE) else "anticlockwise"
    degrees = float(found.need("degrees", str)) if "degrees" in found else USUAL_TURN
    if not degrees or (spin is None and motion is Motion.TURN_BASE) or (side and "spin" in found):
        raise Mismatch
    return Gesture(motion, degrees=-degrees if spin == "clockwise" else degrees)


@builds("clause")
def repeat(found: Found) -> Repeat:
    things = subject_in(found)
    recall = Recall(found.need("recall", str))
    if "particular" in found and things and (things.amount is Amount.ANY or things == EVERYTHING):
        raise Mismatch  # "do something"
    if recall in (Recall.FURTHER, Recall.LESS) and is_pronoun(things):
        things = None
    return Repeat(recall, things, found.one("distance", float))


@builds("clause")
def forbid(found: Found) -> Forbid:
    things = subject_in(found) or EVERYTHING
    return Forbid(things, is_standing="briefly" not in found, bars_contact="contact" in found)


@builds("clause")
def allow(found: Found) -> Allow:
    return Allow(subject_in(found) or EVERYTHING)


@builds("clause")
def refrain(found: Found) -> Forbid | Remark:
    """A command with "do not" before it."""
    clause = found.one("clause", object)
    if isinstance(clause, OneOf):
        clause = clause.readings[0]
    match clause:
        case Pick(things) | Move(things, Place(Relation.OUT, None)):
            return Forbid(things, is_standing="never" in found)
        case Move(_, Place(landmark=Things(pointer=Pointer.USER | Pointer.ARM))):
            pass  # no thing to bar it from
        case Move(things, to):
            return Forbid(things, to, is_standing="never" in found)
    return Remark(Talk.NOTED)


@builds("clause")
def remark(found: Found) -> Remark:
    return Remark(Talk(found.need("talk", str)))


@builds("clause")
def unsafe(found: Found) -> Unsafe:
    return Unsafe(Danger(found.all("danger", str)[0]))
