"""Repairs slips of the finger. A real English word is never a slip, however near it is to a known one."""

from __future__ import annotations

from functools import cache
from string import ascii_lowercase

from robot.language.tokens import LEXICONS, standard_spellings

SHORTEST, LONGEST = 3, 20  # letters in a word worth repairing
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
    return is_adjacent or (first in "aeiou" and second in "aeiou")
