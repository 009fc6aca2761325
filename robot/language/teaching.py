"""Reads "call this one Bob" and "forget the name Bob". A name may be any words, so no grammar rule can."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache

from robot.language.controls import read_control
from robot.language.lexicon import lexicon
from robot.language.request import Amount, Name, Things
from robot.language.tokens import LEXICONS, has_han, words_of

LONGEST_NAME = 40  # characters
_LONGEST_SENTENCE = 120
_MOST_WORDS = 3
_CLOSING = " .!。"
_QUOTES = " '\"“”‘’「」"
_A_NAME = re.compile(r"[^\W\d_][\w' -]*")


@cache
def _table() -> dict[str, list[str]]:
    table = tomllib.loads((LEXICONS / "names.toml").read_text(encoding="utf-8"))
    return {**table, "no_names": table["no_names"].split()}


def read_naming(tidied: str, read_things: Callable[[str], Things | None]) -> Name | None:
    """`read_things` gives None for words that are no reference, or have a noun that nothing answers to."""
    text = " ".join(tidied.replace("’", "'").split()).strip(_CLOSING)
    if len(text) > _LONGEST_SENTENCE:
        return None
    for pattern in _table()["forget"]:
        if found := re.fullmatch(pattern.replace("NAME", "(?P<name>.+?)"), text, re.IGNORECASE):
            return Name(found["name"].strip(_QUOTES))
    for pattern in _table()["teach"]:
        for words, name, both in _cuts(pattern, text):
            if read_things(both) is not None:
                break  # "name the cube in the box" asks which that is
            if (things := read_things(words)) is not None:
                is_one = things.amount is Amount.THE and not things.parts
                return Name(name, things) if is_one and _could_be_name(name) else None
    return None


def _cuts(pattern: str, text: str) -> Iterator[tuple[str, str, str]]:
    """Each way to match, the longest THING first: that, the name, and the two with what is between them."""
    length = ""
    pattern = pattern.replace("NAME", "(?P<name>.+?)")
    while found := re.fullmatch(pattern.replace("THING", f"(?P<thing>.{{1,{length}}})"), text, re.IGNORECASE):
        yield found["thing"], found["name"].strip(_QUOTES), text[found.start("thing") : found.end("name")]
        if len(found["thing"]) == 1:
            return
        length = str(len(found["thing"]) - 1)


def _could_be_name(name: str) -> bool:
    if not _A_NAME.fullmatch(name) or len(name.split()) > _MOST_WORDS:
        return False
    no_names = _table()["no_names"]
    return not name.startswith(tuple(no_names)) if has_han(name) else name.split()[0].lower() not in no_names


def is_free_name(name: str) -> bool:
    """Whether a later sentence could use it. "Stop", "box" and "red" already mean something."""
    known, words = lexicon(), words_of(name)
    is_taken = words in known.colors or (words in known.nouns and bool(known.nouns[words].kinds))
    return len(name) <= LONGEST_NAME and not is_taken and read_control(name) is None
