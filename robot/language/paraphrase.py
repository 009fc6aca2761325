"""Says a Request back in plain words, so that a reading can be confirmed before it is acted on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from robot.language.lexicon import lexicon, plural_of
from robot.language.request import (
    Allow,
    Amount,
    Arrange,
    Ask,
    Check,
    Claim,
    Clause,
    Forbid,
    Gesture,
    If,
    Move,
    Name,
    OneOf,
    Pick,
    Place,
    Rank,
    Remark,
    Repeat,
    Request,
    RunPolicy,
    Shift,
    Things,
    Unsafe,
)
from robot.language.vocabulary import Vocabulary, centimetres
from robot.phrase import Language


def paraphrase(request: Request, language: Language) -> str:
    """The request as one sentence. It is built from the fields alone and never quotes `said`."""
    writer = _Writer(language)
    sentence = writer.say("join", "sentence", text=writer.clauses(request.clauses))
    return sentence[:1].upper() + sentence[1:]


class _Writer(Vocabulary):
    def clauses(self, clauses: Iterable[Clause]) -> str:
        return self._joined("then", map(self._clause, clauses)) or self.say("clause", "nothing")

    def _joined(self, link: str, parts: Iterable[str]) -> str:
        return self.say("join", link).join(parts)

    def _clause(self, clause: Clause) -> str:
        match clause:
            case Move(things, to, is_ordered):
                text = self.say("clause", "move", things=self._things(things), place=self._place(to))
                return self.say("clause", "in_turn", text=text) if is_ordered else text
            case Pick(things) | Allow(things):
                return self.say("clause", clause.type, things=self._things(things))
            case Shift(things, direction, distance, landmark):
                way = self.say("direction", direction, landmark=self._things(landmark))
                moved = self._things(things) if things else self.say("clause", "hand")
                return self._by(distance, self.say("clause", "shift", things=moved, direction=way))
            case Arrange():
                return self._arrangement(clause)
            case Gesture(motion, things, degrees):
                spin = "clockwise" if (degrees or 0) < 0 else "anticlockwise"
                turn = self.say("spin", spin, degrees=f"{abs(degrees or 0):g}")
                return self.say("motion", motion, things=self._things(things), turn=turn)
            case Repeat(recall, things, distance):
                text = self._by(distance, self.say("recall", recall))
                return self.say("clause", "with", text=text, things=self._things(things)) if things else text
            case Forbid(things, to, is_standing):
                place = self._place(to) if to else ""
                text = self.say("clause", "bar" if to else "forbid", things=self._things(things), place=place)
                return self.say("clause", "standing", text=text) if is_standing else text
            case Name(name, things):
                return self.say(
                    "clause", "name" if things else "unname", things=self._things(things), name=name
                )
            case If(claims, then, otherwise, needs_all):
                condition = self._joined("also" if needs_all else "or", map(self._claim, claims))
                branches = {"then": self.clauses(then), "otherwise": self.clauses(otherwise)}
                return self.say("clause", "if", claims=condition, **branches)
            case Check(claim):
                return self.say("clause", "check", claim=self._claim(claim))
            case Ask(topic, things):
                return self.say("topic", topic, things=self._things(things))
            case OneOf(readings):
                return self._joined("or_else", map(self._clause, readings))
            case RunPolicy(name):
                return self.say("clause", "policy", name=name)
            case Remark():
                return self.say("clause", "nothing")
            case Unsafe(danger):
                return self.say("danger", danger)
            case _:
                assert_never(clause)

    def _color(self, color: str) -> str:
        return self.say("color", color) if color in lexicon().colors.values() else color

    def _by(self, distance: float | None, text: str) -> str:
        return text if distance is None else self.say("clause", "by", text=text, cm=centimetres(distance))

    def _arrangement(self, clause: Arrange) -> str:
        things = self._things(clause.things) if clause.things else self.say("clause", "everything")
        details = [self.say("pattern", clause.pattern, things=things)]
        ends = "tower" if clause.pattern == "tower" else "row"
        if clause.order:
            details.append(self.say(ends, clause.order))
        slots = {"first": clause.first, "middle": clause.middle, "last": clause.last}
        details += [self.say(ends, slot, things=self._things(each)) for slot, each in slots.items() if each]
        if clause.at:
            details.append(self._place(clause.at))
        return self._joined("comma", details)

    def _claim(self, claim: Claim) -> str:
        like = claim.like or Things()
        states = [self._color(like.color)] if like.color else []
        states += [self.say("trait", trait) for trait in like.traits]
        states = [self.say("claim", "is", state=state) for state in states]
        states += [self.say("claim", "at", state=self._place(place)) for place in like.places]
        if like.nouns or like.ranks or like.pointer or like.parts:
            states = [self.say("claim", "is", state=self._things(like))]
        state = self._joined("also", states) or self.say("claim", "exists")
        text = self.say("claim", "of", things=self._things(claim.things), state=state)
        for key, bound in (("at_least", claim.at_least), ("at_most", claim.at_most)):
            if bound is not None:
                text = self.say("claim", key, text=text, count=bound)
        return self.say("claim", "not", text=text) if claim.is_negated else text

    def _place(self, place: Place) -> str:
        x, y = map(centimetres, place.point or (0, 0))
        landmark = self._things(place.landmark) if place.landmark else self.say("clause", "desk")
        is_region = place.landmark is None and place.relation in ("left", "right", "front", "behind", "out")
        text = self.say("region" if is_region else "relation", place.relation, landmark=landmark, x=x, y=y)
        return (
            text
            if place.distance is None
            else self.say("clause", "gap", text=text, cm=centimetres(place.distance))
        )

    def _things(self, things: Things | None) -> str:
        if things is None:
            return self.say("pointer", "it")
        if things.parts:
            name = self._joined(
                "or" if things.amount is Amount.ANY else "and", map(self._things, things.parts)
            )
        else:
            name = self._description(things)
        for place in things.places:
            name = self.say("name", "located", name=name, place=self._place(place))
        if things.excluded:
            excluded = self._joined("and", map(self._things, things.excluded))
            name = self.say("name", "except", name=name, excluded=excluded)
        return self.say("name", "sought", name=name) if things.is_sought else name

    def _description(self, things: Things) -> str:
        is_bare = not (things.nouns or things.color or things.traits or things.ranks or things.count)
        if things.pointer and is_bare:
            return self.say("pointer", things.pointer)
        name = self._joined("word", map(self.noun, things.nouns or ("one",)))
        is_plural = things.amount is Amount.ALL or (things.count or 1) > 1
        if is_plural and (plural := plural_of((name,) if name.isalpha() else tuple(name.split() or "-"))):
            name = " ".join(plural)
        if things.color:
            name = self.say("name", "colored", color=self._color(things.color), noun=name)
        if things.size is not None:
            name = self.say("name", "sized", cm=centimetres(things.size), name=name)
        for trait in things.traits:
            name = self.say("name", "with_trait", trait=self.say("trait", trait), name=name)
        for rank in things.ranks:
            name = self._ranked(name, rank)
        for key, applies in (("other", things.is_other), ("matching", things.is_matching)):
            name = self.say("name", key, name=name) if applies else name
        if things.amount is Amount.ANY or things.count:
            name = self.say(
                "amount",
                "any" if things.amount is Amount.ANY else "counted",
                name=name,
                count=things.count or 1,
            )
        else:
            name = self.say("amount", things.amount, name=name)
        return (
            self.say("name", "among", name=name, group=self.say("pointer", things.pointer))
            if things.pointer
            else name
        )

    def _ranked(self, name: str, rank: Rank) -> str:
        name = self.say("extreme", rank.extreme, name=name)
        if rank.landmark:
            name = self.say("name", "measured_from", name=name, landmark=self._things(rank.landmark))
        return name if rank.nth == 1 else self.say("name", "nth", name=name, nth=self.ordinal(rank.nth))
