"""What Deskhand calls a thing. Said back to it, each name means that very thing."""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.matching import MEASURES, best_fitting, is_at, placed
from robot.language.request import Extreme
from robot.language.vocabulary import Vocabulary, centimetres
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.things import Thing

_TELLING = (Extreme.BIGGEST, Extreme.SMALLEST, Extreme.LEFTMOST, Extreme.RIGHTMOST)
_LESS_TELLING = (Extreme.FRONTMOST, Extreme.REARMOST, Extreme.TOP, Extreme.BOTTOM)
_COUNTED_FROM = (Extreme.LEFTMOST, Extreme.FRONTMOST, Extreme.BOTTOM)


def name_of(thing: Thing, language: Language, desk: Desk | None = None, *, article: bool = True) -> str:
    """A name such as "the red cube", or, with a desk that has two of them, "the bigger red cube"."""
    words = Vocabulary(language)
    own_name = next((name for name in thing.names if words.speaks(name)), None)
    noun = own_name or words.noun(thing.kind.value)
    if desk is not None and thing.id in desk:
        thing = desk[thing.id]  # where it is now
    rivals = best_fitting([noun], desk.things) if desk is not None and thing.id in desk else [thing]
    name = noun
    if own_name is None or any(rival.color != thing.color for rival in rivals):
        name = words.say("name", "colored", color=words.say("color", thing.color), noun=noun)
        rivals = [rival for rival in rivals if rival.color == thing.color]
    if len(rivals) > 1:
        name = _told_apart(name, thing, rivals, words) or _by_coordinates(name, thing, rivals, words)
    has_own_article = name.casefold().startswith(("the ", "my "))
    is_proper = name == own_name and name.istitle()
    return words.say("name", "the", name=name) if article and not (has_own_article or is_proper) else name


def _is_nth(thing: Thing, rivals: Sequence[Thing], extreme: Extreme, nth: int) -> bool:
    return placed(rivals, *MEASURES[extreme], range(nth - 1, nth)) == [thing]


def _told_apart(name: str, thing: Thing, rivals: Sequence[Thing], words: Vocabulary) -> str | None:
    for extreme in _TELLING + _LESS_TELLING:
        if _is_nth(thing, rivals, extreme, 1):
            is_of_two = len(rivals) == 2 and extreme in (Extreme.BIGGEST, Extreme.SMALLEST)
            return words.say("comparative" if is_of_two else "extreme", extreme, name=name)
    for extreme in _COUNTED_FROM:
        measure, _ = MEASURES[extreme]
        nth = sorted(rivals, key=measure).index(thing) + 1
        if _is_nth(thing, rivals, extreme, nth):
            return words.say("counted", extreme, name=name, nth=words.ordinal(nth))
    return None


def _by_coordinates(name: str, thing: Thing, rivals: Sequence[Thing], words: Vocabulary) -> str:
    """The last resort, for look-alikes in a grid."""
    x, y = (round(value, 3) for value in thing.xy)
    stacked = [rival for rival in rivals if is_at(rival, (x, y))]
    if len(stacked) > 1:
        name = _told_apart(name, thing, stacked, words) or name
    return words.say("name", "at", name=name, x=centimetres(x), y=centimetres(y))
