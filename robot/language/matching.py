"""Which things a noun, a colour or a comparison fits. Naming and grounding both go by these rules."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from enum import IntEnum

from robot.language.lexicon import Spelling, lexicon
from robot.language.request import Extreme
from robot.language.tokens import words_of
from robot.world.things import DENSITY, Thing

SAME_PLACE = 0.004  # m; things that differ by less cannot be told apart by position
SAME_SIZE = 0.0008  # m
ROUGH_SIZE = 0.0015  # m by which a thing may differ from the size that names it
AT_POINT = 0.008  # m from a thing's centre to the coordinates that name it


class Fit(IntEnum):
    NONE = 0
    DOUBTFUL = 1  # worth a question
    STRETCHED = 2
    LOOSE = 3
    NAME_ENDING = 4
    EXACT = 5


def _has(name: Spelling, part: Spelling) -> bool:
    return any(name[start : start + len(part)] == part for start in range(len(name)))


def is_known_noun(noun: str) -> bool:
    """Whether it names a kind of thing, so that finding none means that there is none."""
    entry = lexicon().nouns.get(words_of(noun))
    return entry is not None and bool(entry.kinds)


def names_one_kind(noun: str) -> bool:
    entry = lexicon().nouns.get(words_of(noun))
    return entry is not None and len(entry.exact) == 1


def _has_exact_kinds(noun: str) -> bool:
    entry = lexicon().nouns.get(words_of(noun))
    return entry is not None and bool(entry.exact)


def noun_fit(noun: str, thing: Thing) -> Fit:
    spelling, known = words_of(noun), lexicon()
    names = [words_of(name) for name in thing.names]
    if not spelling:
        return Fit.NONE
    if spelling in names:
        return Fit.EXACT
    entry = known.nouns.get(spelling)
    if material := known.materials.get(spelling):
        if any(_has(name, words_of(word)) for name in names for word in material.words):
            return Fit.EXACT
        return Fit.STRETCHED if entry and thing.kind in entry.stretched else Fit.DOUBTFUL  # "the paper"
    if entry and thing.kind in entry.exact:
        return Fit.EXACT
    synonyms = [words_of(word) for word in entry.words] if entry else [spelling]
    if any(name[-len(word) :] == word for name in names for word in synonyms):
        return Fit.NAME_ENDING
    is_in_name = any(_has(name, spelling) for name in names)
    if entry and thing.kind in entry.loose:
        return Fit.NAME_ENDING if is_in_name else Fit.LOOSE
    if entry and thing.kind in entry.stretched:
        return Fit.STRETCHED
    return Fit.DOUBTFUL if is_in_name and not (entry and entry.kinds) else Fit.NONE


def fit(nouns: Sequence[str], thing: Thing) -> Fit:
    """How well nouns in a row fit. A word from anywhere in the thing's name may qualify another noun."""
    fits = [noun_fit(noun, thing) for noun in nouns]
    if len(nouns) > 1 and any(
        all(_has(words_of(name), words_of(noun)) for noun in nouns) for name in thing.names
    ):
        return Fit.NAME_ENDING  # "tape roll" for "roll of tape"
    qualifiers = [
        Fit.EXACT if each is Fit.DOUBTFUL and words_of(noun) not in lexicon().materials else each
        for noun, each in zip(nouns[:-1], fits, strict=False)
    ]
    fits[:-1] = qualifiers
    if not fits:
        return Fit.EXACT
    return min(fits) if min(fits) <= Fit.DOUBTFUL else max(fits[:-1] or fits)


def is_doubtful(nouns: Sequence[str], thing: Thing, things: Sequence[Thing]) -> bool:
    """Whether to ask. A material cannot be seen, but "the plastic box" can only mean the one box there is."""
    if fit(nouns, thing) is not Fit.DOUBTFUL:
        return False
    materials = lexicon().materials
    plain = [noun for noun in nouns if words_of(noun) not in materials]
    if not plain or [each for each in things if fit(plain, each) > Fit.DOUBTFUL] != [thing]:
        return True
    names = [words_of(name) for name in thing.names]
    is_of_another_material = any(_has(name, material) for name in names for material in materials)
    is_called_so = not names or any(_has(name, words_of(plain[-1])) for name in names)
    return is_of_another_material or not is_called_so


def best_fitting(nouns: Sequence[str], things: Sequence[Thing], *, as_group: bool = False) -> list[Thing]:
    """The exact word wins. "The blocks" still takes in the cubes if there is just one true block."""
    fits = [(fit(nouns, thing), thing) for thing in things]
    best = max((each for each, _ in fits), default=Fit.NONE)
    least = max(best, Fit.DOUBTFUL)
    is_by_name = best >= Fit.NAME_ENDING and not all(map(_has_exact_kinds, nouns))  # "the legos"
    if as_group and is_by_name:
        least = Fit.NAME_ENDING
    elif as_group and best >= Fit.STRETCHED:
        least = Fit.NAME_ENDING if sum(each >= Fit.NAME_ENDING for each, _ in fits) > 1 else Fit.LOOSE
    return [thing for each, thing in fits if each >= least]


def _size(thing: Thing) -> float:
    return math.cbrt(math.prod(thing.size))


def _heft(thing: Thing) -> float:
    """Its mass, as the edge of a cube that weighs as much."""
    return _size(thing) if thing.mass is None else math.cbrt(thing.mass / DENSITY)


# For each comparison: a length that is least for the winner, and the difference that counts as none.
MEASURES: dict[Extreme, tuple[Callable[[Thing], float], float]] = {
    Extreme.BIGGEST: (lambda thing: -_size(thing), SAME_SIZE),
    Extreme.SMALLEST: (_size, SAME_SIZE),
    Extreme.MEDIUM: (_size, SAME_SIZE),
    Extreme.TALLEST: (lambda thing: -thing.height, SAME_SIZE),
    Extreme.SHORTEST: (lambda thing: max(thing.size), SAME_SIZE),
    Extreme.LONGEST: (lambda thing: -max(thing.size), SAME_SIZE),
    Extreme.HEAVIEST: (lambda thing: -_heft(thing), SAME_SIZE),
    Extreme.LIGHTEST: (_heft, SAME_SIZE),
    Extreme.LEFTMOST: (lambda thing: thing.position[1], SAME_PLACE),
    Extreme.RIGHTMOST: (lambda thing: -thing.position[1], SAME_PLACE),
    Extreme.MIDDLE: (lambda thing: thing.position[1], SAME_PLACE),
    Extreme.FRONTMOST: (lambda thing: -thing.position[0], SAME_PLACE),
    Extreme.REARMOST: (lambda thing: thing.position[0], SAME_PLACE),
    Extreme.TOP: (lambda thing: -thing.bottom, SAME_PLACE),
    Extreme.BOTTOM: (lambda thing: thing.bottom, SAME_PLACE),
}


def placed(
    things: Sequence[Thing], measure: Callable[[Thing], float], slack: float, places: range
) -> list[Thing]:
    """The things in some places of a ranking, counted from 0, with all that tie with them."""
    values = sorted(map(measure, things))
    if not 0 <= places.start < places.stop <= len(values):
        return []
    low, high = values[places.start] - slack, values[places.stop - 1] + slack
    return sorted((thing for thing in things if low < measure(thing) < high), key=measure)


def has_size(thing: Thing, size: float) -> bool:
    return any(abs(edge - size) <= ROUGH_SIZE for edge in thing.size)


def is_at(thing: Thing, point: tuple[float, float]) -> bool:
    return math.dist(thing.xy, point) < AT_POINT
