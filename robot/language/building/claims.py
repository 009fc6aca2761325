"""Builds statements about the desk, and the questions that are made of them."""

from __future__ import annotations

from dataclasses import replace

from robot.language.building.found import Found, Mismatch, builds
from robot.language.building.references import EVERYTHING, all_of, located, subject_in, whole_number
from robot.language.request import Amount, Ask, Check, Claim, Place, Rank, Relation, Things, Topic


def _things_in(found: Found) -> Things:
    """The subject, placed inside what is said to hold it: "the box has a cube"."""
    things = subject_in(found) or EVERYTHING
    holder = found.one("holder", Things)
    return located(things, Place(Relation.IN, holder)) if holder else things


@builds("claim")
def claim(found: Found) -> Claim:
    things = _things_in(found)
    is_negated = len(found.all("not", str)) % 2 == 1
    like = found.one("like", Things)
    if "exists" not in found:
        if is_negated and things.amount is not Amount.THE:
            # "A and B are not in the box" denies that any is; "some cube is not" denies that all are.
            things = replace(things, amount=Amount.ANY if things.amount is Amount.ALL else Amount.ALL)
        return Claim(things, like, is_negated=is_negated)
    count, bound = whole_number(found, "total") or things.count, found.one("bound", str)
    if bound is not None and count is None:
        raise Mismatch
    at_least = at_most = None
    if count is not None and (bound or count > 1):
        bounds = {
            "more": (count + 1, None),
            "least": (count, None),
            "fewer": (0, count - 1),
            "most": (0, count),
        }
        at_least, at_most = bounds.get(bound or "", (count, count))
    if not things.parts and things.pointer is None and not things.ranks:
        things = replace(things, amount=Amount.ANY, count=None)
    return Claim(things, like, at_least, at_most, is_negated)


@builds("clause")
def check(found: Found) -> Check:
    return Check(found.need("claim", Claim))


@builds("clause")
def ask(found: Found) -> Ask:
    topic = Topic(found.need("topic", str))
    things = _things_in(found)
    if (partner := found.one("partner", Things)) is not None:
        things = Things(parts=(things, partner), amount=Amount.ALL)
    if (like := found.one("like", Things)) is not None:
        if things.color and like.color:
            raise Mismatch
        things = replace(
            located(things, *like.places),
            color=things.color or like.color,
            traits=things.traits + like.traits,
            pointer=like.pointer or things.pointer,
        )
    if (cover := found.one("cover", Things)) is not None:
        things = replace(located(things, Place(Relation.UNDER, cover)), is_sought=True)
    if "rank" in found:
        amount = Amount.ANY if things.parts else Amount.THE
        things = replace(things, amount=amount, ranks=things.ranks + found.all("rank", Rank))
    elif topic is Topic.COUNT or (topic is Topic.WHICH and not things.ranks):
        things = all_of(things)
    return Ask(topic, things)
