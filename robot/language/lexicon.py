"""The nouns, colours and numerals in resources/lexicons/words.toml."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache

from robot.language.tokens import LEXICONS, has_han, words_of

Spelling = tuple[str, ...]


@dataclass(frozen=True)
class Noun:
    """Words that mean the same, and the kinds of thing that they name exactly or loosely."""

    words: tuple[str, ...]
    exact: frozenset[str]
    loose: frozenset[str]
    stretched: frozenset[str]  # only of one particular thing, when nothing else fits

    @property
    def kinds(self) -> frozenset[str]:
        return self.exact | self.loose | self.stretched


@dataclass(frozen=True)
class Lexicon:
    nouns: dict[Spelling, Noun]
    materials: dict[Spelling, Noun]  # qualities that cannot be seen on the desk
    colors: dict[Spelling, str]
    numerals: dict[str, int]
    ordinals: dict[str, int]
    particles: frozenset[str]  # Chinese characters that are never part of an unknown noun
    order_words: frozenset[Spelling]
    not_order_words: frozenset[Spelling]


def plural_of(spelling: Spelling) -> Spelling | None:
    *front, last = spelling
    if has_han(last) or not last.isalpha():
        return None
    if last.endswith(("s", "x", "ch", "sh")):
        return (*front, last + "es")
    if last.endswith("y") and last[-2:-1] not in "aeiou":
        return (*front, last[:-1] + "ies")
    return (*front, last + "s")


def _nouns(lines: str) -> dict[Spelling, Noun]:
    nouns = {}
    for line in lines.strip().splitlines():
        words, _, kinds = line.partition(" = ")
        kinds, _, stretched = kinds.partition("?")
        exact, _, loose = kinds.partition("~")
        noun = Noun(
            tuple(words.split(", ")), *(frozenset(each.split()) for each in (exact, loose, stretched))
        )
        nouns.update({words_of(word): noun for word in noun.words})
    return nouns


@cache
def lexicon() -> Lexicon:
    data = tomllib.loads((LEXICONS / "words.toml").read_text(encoding="utf-8"))
    return Lexicon(
        nouns=_nouns(data["nouns"]),
        materials=_nouns(data["materials"]),
        colors={
            words_of(word): color for color, words in data["colors"].items() for word in words.split(", ")
        },
        numerals={word: int(value) for value, words in data["numerals"].items() for word in words.split()},
        ordinals={word: nth for nth, word in enumerate(data["ordinals"].split(), 1)},
        particles=frozenset(data["particles"]),
        order_words=frozenset(map(words_of, data["order_words"].split(", "))),
        not_order_words=frozenset(map(words_of, data["not_order_words"].split(", "))),
    )
