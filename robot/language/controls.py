"""Messages that steer the conversation itself. They are read before, and without, the grammar."""

from __future__ import annotations

import re
import tomllib
from enum import StrEnum, auto
from functools import cache

from robot.language.tokens import LEXICONS, tidy, tokenize, words_of

LONGEST_CONTROL = 400  # characters


class Control(StrEnum):
    STOP = auto()
    PAUSE = auto()
    RESUME = auto()
    CANCEL = auto()
    CANCEL_ALL = auto()
    RESET = auto()
    YES = auto()
    NO = auto()


Phrases = frozenset[tuple[str, ...]]


@cache
def _phrases() -> dict[Control, tuple[Phrases, Phrases]]:
    """For each control, the phrases that mean it and those that may stand around them."""
    data = tomllib.loads((LEXICONS / "controls.toml").read_text(encoding="utf-8"))

    def spelled(phrases: str) -> Phrases:
        return frozenset(words_of(phrase.strip()) for phrase in phrases.split(","))

    return {
        Control(name): (spelled(table["says"]), spelled(data["padding"] + "," + table["padding"]))
        for name, table in data["control"].items()
    }


@cache
def _first_words() -> frozenset[str]:
    return frozenset(
        phrase[0] for says, padding in _phrases().values() for phrase in says | padding if phrase
    )


def read_control(text: str) -> Control | None:
    """The control that a message consists of, or None if it says anything more."""
    if len(text) > LONGEST_CONTROL:
        return None
    marked = [token.word for token in tokenize(tidy(text))]
    words = tuple(word for word in marked if word.isalnum())
    if not words or _first_words().isdisjoint((words[0], _unstretched(words[0]))):
        return None  # the common case, which a flood of commands must get through quickly
    is_plain = all(word.isalnum() or word in ",.!" for word in marked)
    for control, (says, padding) in _phrases().items():
        if control in (Control.YES, Control.RESUME, Control.RESET) and not is_plain:
            continue  # "yes?" is no consent
        heard = tuple(map(_unstretched, words)) if control is Control.STOP else words
        if _consists_of(words, says, padding) or _consists_of(heard, says, padding):
            return control
    return None


def _unstretched(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word) if re.search(r"(.)\1\1|(.)\2$|oo", word) else word


@cache
def _longest(phrases: Phrases) -> int:
    return max(map(len, phrases))


def _consists_of(words: tuple[str, ...], says: Phrases, padding: Phrases) -> bool:
    longest = max(_longest(says), _longest(padding))
    has_said = {0: False}  # for each position that phrases lead to
    for start in range(len(words)):
        if start not in has_said:
            continue
        for end in range(start + 1, min(start + longest, len(words)) + 1):
            phrase = words[start:end]
            if phrase in says or phrase in padding:
                has_said[end] = has_said.get(end, False) or has_said[start] or phrase in says
    return has_said.get(len(words), False)
