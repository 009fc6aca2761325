"""What to say when a reference fits several things, or has a word that fits none."""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.matching import Fit, is_known_noun, noun_fit
from robot.language.request import Things
from robot.phrase import Phrase
from robot.planning.grounding.meanings import impossible
from robot.world.desk import Desk
from robot.world.things import Thing

MOST_LISTED = 6  # choices spelled out in a question


def quoted(things: Things) -> str:
    return things.said or " ".join(filter(None, (things.color, *things.nouns))) or "…"


def require_known_nouns(things: Things, desk: Desk) -> None:
    """A word that names nothing known may still mean something that is there, so it proves no absence."""
    for noun in things.nouns:
        if not is_known_noun(noun) and all(noun_fit(noun, thing) <= Fit.DOUBTFUL for thing in desk.things):
            raise impossible("no_such", what=quoted(things))
    for part in things.parts:
        require_known_nouns(part, desk)


def question_about(things: Things, choices: Sequence[Thing]) -> Phrase:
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
    return question
