"""Repairs slips of the finger. A real English word is never a slip, however near it is to a known one."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase

from robot.language.tokens import LEXICONS, Token, standard_spellings, words_of

SHORTEST, LONGEST = 3, 20  # letters in a word worth repairing
_CAPITALISED = re.compile("[A-Z][a-z]+|^[a-z]+|A(?=[A-Z])")
_HESITATIONS = frozenset({"um", "umm", "uh", "uhh", "er", "erm"})
_SOUNDING_ALIKE = ("aeiouy", "ckq", "csz")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {
    key: (row, column + row / 2) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)
}


@cache
def _english_words() -> str:
    return (LEXICONS / "en" / "real-words.txt").read_text(encoding="utf-8")


def is_real_word(word: str) -> bool:
    return f"\n{word}\n" in _english_words()  # a search of the text is quicker than building a set


def repairs_of(word: str, known: frozenset[str]) -> list[tuple[str, ...]]:
    """The known words that one slip could have turned into `word`; only those of the likeliest sort."""
    if not (SHORTEST <= len(word) <= LONGEST and word.isascii() and word.isalpha()) or is_real_word(word):
        return []
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    swapped = {left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1}
    left_out = {left + letter + right for left, right in cuts for letter in ascii_lowercase}
    added = {left + right[1:] for left, right in cuts if right}
    mistyped = {
        left + letter + right[1:]
        for left, right in cuts
        for letter in ascii_lowercase
        if right and _is_easily_confused(letter, right[0])
    }
    spellings = standard_spellings()
    for candidates in (swapped | left_out | added, mistyped):
        standard = {spellings.get(each, (each,)) for each in candidates if len(each) > 1}
        if repairs := sorted(each for each in standard if known.issuperset(each)):
            return repairs
    return [cut for cut in cuts if min(map(len, cut)) > 1 and known.issuperset(cut)]  # a missing space


def _is_easily_confused(first: str, second: str) -> bool:
    (row, column), (other_row, other_column) = _KEYS[first], _KEYS[second]
    is_adjacent = abs(row - other_row) <= 1 and abs(column - other_column) <= 1
    return is_adjacent or any(first in group and second in group for group in _SOUNDING_ALIKE)


def run_together(written: str, known: frozenset[str]) -> list[tuple[str, ...]]:
    """The words of "PutCubeInBox", as its one repair."""
    pieces = _CAPITALISED.findall(written)
    words = tuple(word for piece in pieces for word in words_of(piece))
    return [words] if len(pieces) > 1 and "".join(pieces) == written and known.issuperset(words) else []


@cache
def _common_slips() -> dict[tuple[str, ...], tuple[str, ...]]:
    lines = tomllib.loads((LEXICONS / "spellings.toml").read_text(encoding="utf-8"))["slips"]
    pairs = (line.split(" = ") for line in lines.strip().splitlines())
    return {words_of(slip): words_of(meant) for meant, slips in pairs for slip in slips.split(", ")}


def without_common_slips(tokens: Sequence[Token]) -> list[Token]:
    """The text with listed homophones and doubled words put right, and without "um"."""
    tokens = _without_hesitations(tokens)
    slips = _common_slips()
    mended: list[Token] = []
    for at, token in enumerate(tokens):
        mended.append(token)
        if (meant := slips.get(tuple(each.word for each in mended[-2:]))) and len(mended) > 1:
            mended[-2:] = [each._replace(word=word) for each, word in zip(mended[-2:], meant, strict=False)]
        elif (meant := slips.get((token.word,))) and _opens_a_clause(tokens, at):
            mended[-1] = token._replace(word=meant[0])
    return mended


def _without_hesitations(tokens: Sequence[Token]) -> list[Token]:
    hesitations = {at for at, token in enumerate(tokens) if token.word in _HESITATIONS}
    return [
        token
        for at, token in enumerate(tokens)
        if at not in hesitations and not (token.word == "," and hesitations & {at - 1, at + 1})
    ]


def _opens_a_clause(tokens: Sequence[Token], at: int) -> bool:
    return at == 0 or tokens[at - 1].word in (",", ".", "请", "我", "先", "后")
