"""Cuts text into words. Each Chinese character is a word of its own, so nothing has to be segmented."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import cache
from typing import NamedTuple

import resources

LEXICONS = resources.ROOT / "lexicons"

_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ]"  # Latin, Greek and Cyrillic; other scripts go a character at a time
_TOKEN = re.compile(
    rf"""
    (?P<silent>(?<=[A-Za-z0-9])-(?={_LETTER})|[_"'`“”‘’「」『』()\[\]【】*®©\u200b-\u200d\ufe0f\ufeff])
    | [0-9]+(?:\.[0-9]+)? | (?<![\w.])\.[0-9]+
    | {_LETTER}+(?:['’]{_LETTER}+)?
    | [-=]+> | \.{{2,}} | -{{2,}} | \n | \S
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    word: str  # in its standard spelling
    start: int  # where it stands in the tidied text
    end: int


def has_han(text: str) -> bool:
    return any("\u3400" <= character <= "\u9fff" for character in text)


def tidy(text: str) -> str:
    """The text with full-width letters, digits and marks in their ordinary forms."""
    return unicodedata.normalize("NFKC", text).strip()


@cache
def standard_spellings() -> dict[str, tuple[str, ...]]:
    """Contractions, inflections, variants and traditional characters, with the words they stand for."""
    data = tomllib.loads((LEXICONS / "spellings.toml").read_text(encoding="utf-8"))
    spellings: dict[str, tuple[str, ...]] = {pair[0]: (pair[1],) for pair in data["traditional"].split()}
    for line in data["variants"].strip().splitlines():
        standard, variants = line.split(" = ")
        spellings.update(dict.fromkeys(variants.split(), tuple(standard.split())))
    return spellings | {"\n": (".",)}


def tokenize(tidied: str) -> list[Token]:
    spellings = standard_spellings()
    tokens = []
    if "(" not in tidied:
        tidied = tidied.replace(")", ".")  # a bracket that was never opened numbers a list: "1) …"
    for match in _TOKEN.finditer(tidied):
        if match["silent"]:
            continue
        written = match[0].casefold().replace("’", "'")
        plain = (written[:-2], "s") if written.endswith("'s") else (written,)
        tokens += [Token(word, *match.span()) for word in spellings.get(written, plain)]
    return tokens


@cache
def words_of(phrase: str) -> tuple[str, ...]:
    """The words of a lexicon entry or of a thing's name. The two common cases skip the tokenizer."""
    if phrase.isascii() and phrase.isalpha() and phrase.islower():
        return standard_spellings().get(phrase, (phrase,))
    if min(phrase, default="") >= "\u3400" and max(phrase) <= "\u9fff":
        return tuple(standard_spellings().get(character, character)[0] for character in phrase)
    return tuple(token.word for token in tokenize(tidy(phrase)))
