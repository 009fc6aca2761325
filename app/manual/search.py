"""Finds the passage that answers a question, and finds none for anything else.

A passage lists cues such as `power supply` or `far + reach`, whose parts must all occur. One marked `!` is a
symptom, which counts in a statement too. A cue is not enough: the question's other words must belong with the
passage as well, so that "what voltage does a Tesla use?" is left to the chat model.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from app.manual.passages import MANUAL, Passage, passages
from robot.language.tokens import has_han, tidy, tokenize
from robot.phrase import Language

LONGEST_QUESTION = 500  # characters
MOST_STRANGE_WORDS = 2  # in a question that names its subject

Words = tuple[str, ...]

_ENDING = re.compile(r"(?<=\w{3})(ations?|ions?|at(?:e[sd]?|ing)|ing|e[sd]?|(?<!s)s)$")


def look_up(question: str, language: Language) -> Passage | None:
    """None unless it is a question about Deskhand or the SO-101 that the manual answers."""
    if len(question) > LONGEST_QUESTION:
        return None
    asked = _Question(_words(question))
    best = max(passages(language), key=asked.score)
    return best if asked.score(best) else None


def _words(text: str) -> Words:
    return tuple(_ENDING.sub("", token.word) for token in tokenize(tidy(text)) if token.word.isalnum())


@cache
def _listed(name: str) -> tuple[Words, ...]:
    lists = tomllib.loads((MANUAL / "words.toml").read_text(encoding="utf-8"))
    return tuple(map(_words, lists[name].split(",")))


@dataclass(frozen=True)
class _Cue:
    parts: tuple[Words, ...]
    is_symptom: bool


@cache
def _cues(passage: Passage) -> tuple[_Cue, ...]:
    return tuple(_Cue(tuple(map(_words, cue.split("+"))), cue.startswith("!")) for cue in passage.cues)


@cache
def _vocabulary(passage: Passage) -> tuple[Words, ...]:
    """Its words. One Chinese character says too little, so those count in pairs."""
    words = _words(" ".join((passage.title, passage.text, *passage.cues)))
    return (*{(word,) for word in words if not has_han(word)}, *set(pairwise(words)))


class _Question:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._known = frozenset(words)
        self._subject = self._spots(_listed("subjects"))
        asking = self._spots(_listed("asking"))
        self._plain = self._subject | asking | self._spots(_listed("padding"))
        # English asks at the start of a sentence, Chinese anywhere in it.
        greeting = self._spots(_listed("greetings"))
        start = next((index for index in range(len(words)) if index not in greeting), 0)
        self._is_open = start in asking or any(has_han(words[index]) for index in asking)
        closed = self._spots(_listed("yes_or_no"))
        self._is_question = self._is_open or start in closed or any(has_han(words[index]) for index in closed)
        self._plain |= greeting | closed
        self._may_be_a_request = not self._is_open and bool(self._spots(_listed("requesting")))
        orders = self._spots(_listed("ordering"))
        self._is_order = (start in orders and not self._is_open) or (self._may_be_a_request and bool(orders))
        self._things = self._spots(_listed("things"))

    def score(self, passage: Passage) -> float:
        """How much of the question the passage's cues account for; 0 if it is no answer."""
        cued: set[int] = set()
        has_symptom = False
        for cue in _cues(passage):
            found = [self._spots([part]) for part in cue.parts]
            if all(found) and (self._is_question or cue.is_symptom):
                cued = cued.union(*found)
                has_symptom |= cue.is_symptom
        if not cued or self._is_order or self._things - cued:
            return 0
        strange = set(range(len(self._words))) - cued - self._plain
        if not self._may_be_a_request:
            strange -= self._spots(_vocabulary(passage))
        is_lenient = not self._may_be_a_request and (
            self._subject or (has_symptom and self._weight(cued) > 1)
        )
        if self._weight(strange) > (MOST_STRANGE_WORDS if is_lenient else 0):
            return 0
        # Words that any question might have decide only between passages that are otherwise level.
        return (self._weight(cued - self._plain) + self._weight(cued) / 10) / (1 + self._weight(strange) / 10)

    def _spots(self, phrases: Iterable[Words]) -> set[int]:
        """The positions of the words that are part of any of the phrases."""
        return {
            start + offset
            for phrase in phrases
            if self._known.issuperset(phrase)
            for start in range(len(self._words))
            if self._words[start : start + len(phrase)] == phrase
            for offset in range(len(phrase))
        }

    def _weight(self, spots: set[int]) -> float:
        """In words, of which a Chinese character is about half."""
        return sum(0.5 if has_han(self._words[index]) else 1 for index in spots)
