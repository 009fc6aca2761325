"""Builds references to things, places and distances."""

from __future__ import annotations

from dataclasses import replace

from robot.language.building.found import Found, Mismatch, builds
from robot.language.lexicon import lexicon
from robot.language.request import Amount, Extreme, Place, Pointer, Rank, Relation, Things, Trait
from robot.language.tokens import words_of

IT = Things(pointer=Pointer.IT)
EVERYTHING = Things(nouns=("thing",), amount=Amount.ALL)
MOST_NOUNS = 4  # in a row, as in "plastic lego brick"


def is_pronoun(things: Things | None) -> bool:
    return things is not None and things.pointer in (Pointer.IT, Pointer.THEM, Pointer.UNSAID)


def is_headless(things: Things) -> bool:
    """Whether it leaves its noun to be understood: "the red one", "红色的"."""
    return things.nouns in ((), ("one",)) and not things.parts and things.pointer is None


def located(things: Things, *places: Place) -> Things:
    """The same reference, narrowed to what is in those places now."""
    if not places:
        return things
    if things.parts:
        return replace(things, parts=tuple(located(part, *places) for part in things.parts))
    return replace(things, places=things.places + places)


def all_of(things: Things) -> Things:
    """The reference as 都 or a verb such as "stack" makes it: about every thing that fits."""
    if things.parts and things.amount is not Amount.ANY:
        return things
    if things.pointer is Pointer.IT:
        return replace(things, pointer=Pointer.THEM, amount=Amount.ALL)
    return replace(things, amount=Amount.ALL) if things.amount is Amount.THE else things


def _with_exceptions(things: Things, found: Found) -> Things:
    if not (excluded := found.all("excluded", Things)):
        return things
    # In "apart from the red one, the others", the exception is all that "others" refers to.
    is_other = things.is_other and "exception_first" not in found
    return replace(all_of(things), excluded=things.excluded + excluded, is_other=is_other)


def subject_in(found: Found) -> Things | None:
    """The things of a clause, with what the rest of the clause adds about them."""
    things = found.one("things", Things)
    if things is None:
        if "source" in found or "excluded" in found:
            raise Mismatch
        return None
    things = _with_exceptions(things, found)
    if "seeking" in found:
        things = replace(things, is_sought=True)
    return located(all_of(things) if "each" in found else things, *found.all("source", Place))


def whole_number(found: Found, key: str) -> int | None:
    number = found.one(key, float)
    if number is None:
        return None
    if not float(number).is_integer():
        raise Mismatch
    return int(number)


@builds("distance")
def distance(found: Found) -> float:
    number = found.one("number", float)
    if "half" in found:
        number = (number or 0.0) + 0.5
    elif number is None:
        number = 2.0 if "both" in found else 1.0
    return round(number * float(found.need("unit", str)), 6)


@builds("coordinate")
def coordinate(found: Found) -> float:
    return found.need("number", float) * (-1 if "minus" in found else 1)


@builds("rank")
def rank(found: Found) -> Rank:
    nth = whole_number(found, "nth")
    if nth == 0:
        raise Mismatch
    return Rank(Extreme(found.need("extreme", str)), nth or 1, found.one("things", Things))


@builds("place")
def place(found: Found) -> Place:
    relation = Relation(found.need("relation", str))
    point = None
    if relation is Relation.AT:
        x, y = found.all("coordinate", float)
        unit = float(found.one("unit", str) or (1 if max(abs(x), abs(y)) < 1 else 0.01))
        point = (round(x * unit, 6), round(y * unit, 6))
    landmark = found.one("things", Things)
    if "needs_two" in found and landmark and landmark.amount is Amount.THE:
        raise Mismatch  # the middle of one thing is not between anything
    return Place(relation, landmark, found.one("distance", float), point)


@builds("things")
def description(found: Found) -> Things:
    """One noun with the words before it."""
    nouns, unknown = found.all("noun", str), found.all("unknown", str)
    if (nouns and unknown) or len(nouns) > MOST_NOUNS or _are_rival_kinds(nouns):
        raise Mismatch
    count = whole_number(found, "number")
    amount = found.member("amount", Amount)
    if count == 0 or ("needs_plural" in found and "plural" not in found):
        raise Mismatch  # "both the cube and the ball" speaks of one cube
    if amount is None and count is not None:
        is_definite = "definite" in found or "rank" in found or "pointer" in found
        amount = (Amount.ALL if count > 1 else Amount.THE) if is_definite else Amount.ANY
    if amount is None:
        amount = Amount.ALL if "plural" in found else Amount.THE
    if amount is Amount.ANY and count is None and "plural" in found:
        raise Mismatch  # "some cubes" says neither which nor how many
    return Things(
        nouns=(" ".join(unknown),) if unknown else nouns,
        color=found.one("color", str),
        traits=tuple(map(Trait, found.all("trait", str))),
        amount=amount,
        count=2 if "both" in found else (None if amount is Amount.THE else count),
        ranks=_ranks(found),
        is_other="other" in found,
        is_matching="matching" in found,
        pointer=found.member("pointer", Pointer),
        size=found.one("size", float),
        said=found.said,
    )


def _are_rival_kinds(nouns: tuple[str, ...]) -> bool:
    """Whether nouns in a row cannot be one thing: "cube box" is two, "lego block" is one."""
    known = lexicon()
    entries = (known.nouns.get(each) for each in map(words_of, nouns) if each not in known.materials)
    kinds = [entry.kinds for entry in entries if entry and entry.kinds]
    return len(kinds) > 1 and not frozenset.intersection(*kinds)


def _ranks(found: Found) -> tuple[Rank, ...]:
    ranks = found.all("rank", Rank)
    if (nth := whole_number(found, "nth")) is None:
        return ranks
    if len(ranks) > 1 or nth == 0:
        raise Mismatch
    return (replace(ranks[0], nth=nth) if ranks else Rank(Extreme.LEFTMOST, nth),)


@builds("things")
def reference(found: Found) -> Things:
    """A description with what narrows it down: "… in the box", "离盒子最近的…"."""
    things = found.need("things", Things)
    if len(found.features) == 1:
        return things
    ranks = things.ranks + found.all("rank", Rank)
    if "counted_from" in found:
        if [each.extreme for each in things.ranks] != [Extreme.LEFTMOST]:
            raise Mismatch
        ranks = (replace(things.ranks[0], extreme=Extreme(found.need("counted_from", str))),)
    if "bare_not" in found and things.amount is not Amount.ALL:
        raise Mismatch  # "the red cube not in the box" is more likely a warning than a description
    if (origin := found.one("measured_from", Things)) is not None:
        if not ranks or ranks[0] != Rank(Extreme(found.need("extreme", str)), ranks[0].nth):
            raise Mismatch
        ranks = (replace(ranks[0], landmark=origin), *ranks[1:])
    color = found.one("color", str)
    if color and things.color:
        raise Mismatch
    if "rank" in found and things.amount is Amount.ANY:
        things = replace(things, amount=Amount.ALL if (things.count or 1) > 1 else Amount.THE)
    if "single" in found:
        if things.amount is not Amount.ALL:
            raise Mismatch  # "the right of the cube" is a place
        things = replace(things, amount=Amount.THE, count=None)
    return replace(
        all_of(things) if "every" in found else things,
        pointer=Pointer.HELD if "held" in found else things.pointer,
        color=color or things.color,
        traits=things.traits + tuple(map(Trait, found.all("trait", str))),
        ranks=ranks,
        places=things.places + found.all("place", Place),
        excluded=things.excluded + found.all("unlike", Things),
        is_other=things.is_other and "exception_first" not in found,
        is_matching=things.is_matching or "matching" in found,
        said=found.said,
    )


@builds("things")
def predicate(found: Found) -> Things:
    """What is said of things: that they are red, fragile, in the box or in the hand."""
    return Things(
        color=found.one("color", str),
        traits=tuple(map(Trait, found.all("trait", str))),
        places=found.all("place", Place),
        pointer=found.member("pointer", Pointer),
        amount=Amount.ALL,
        said=found.said,
    )


@builds("things")
def things(found: Found) -> Things:
    """References joined by "and" or "or", corrected, or with exceptions."""
    parts = _sharing_nouns(found.all("things", Things))
    if "shared" in found:
        parts = parts[:-1]  # 红绿两个方块: the last part only lent its noun
    if "or" in found and "and" in found:
        raise Mismatch
    whole = parts[0]
    if len(parts) > 1:
        has_only_commas = not ("and" in found or "or" in found or "shared" in found)
        if has_only_commas and parts[0].color is None and parts[1].color is not None:
            raise Mismatch  # "the cubes: red, …" is a heading, not the start of a list
        whole = Things(parts=parts, amount=Amount.ANY if "or" in found else Amount.ALL, said=found.said)
    if (correction := found.one("correction", Things)) is not None:
        if len(parts) > 1:
            raise Mismatch  # which of them is taken back?
        if is_denied(correction, whole, found):
            raise Mismatch
        if "apposition" in found and (whole.color or whole.ranks or not is_headless(correction)):
            raise Mismatch
        whole = corrected(whole, correction)
    if "excluded" in found:
        whole = replace(_with_exceptions(whole, found), said=found.said)
    if rejected := found.all("rejected", Things):
        whole = replace(whole, excluded=whole.excluded + rejected, said=found.said)
    if (count := 1 if "one" in found else whole_number(found, "number")) is not None:
        if count == 0:
            raise Mismatch
        whole = replace(whole, amount=Amount.ANY, count=count, said=found.said)
    return whole


def is_denied(things: Things, earlier: Things | None, found: Found) -> bool:
    """Whether "no" may rule them out, as in "no red ones", instead of correcting, as in "no the red one"."""
    has_article = things.said.casefold().startswith(("the ", "a ", "an ", "that ", "this "))
    follows_a_group = earlier is not None and earlier.amount is Amount.ALL
    return "bare_no" in found and (follows_a_group or not has_article)


def corrected(first: Things, second: Things) -> Things:
    return replace(second, nouns=first.nouns) if is_headless(second) and first.nouns else second


def _sharing_nouns(parts: tuple[Things, ...]) -> tuple[Things, ...]:
    """Reads "the red and blue cubes" as "the red cubes and the blue cubes"."""
    last = parts[-1]
    all_borrow = len(parts) > 1 and all(not part.nouns and is_headless(part) for part in parts[:-1])
    if all_borrow and last.count == len(parts) and last.amount is Amount.ALL:
        last = replace(last, amount=Amount.THE, count=None)  # 红色和绿色这两个方块 counts them together
        parts = (*parts[:-1], last)
    return tuple(
        replace(
            part,
            nouns=last.nouns,
            amount=last.amount if part.amount is Amount.THE else part.amount,
            places=part.places or last.places,
        )
        if not part.nouns and is_headless(part)
        else part
        for part in parts
    )
