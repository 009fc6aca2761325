"""Numbers in digits, in English words and in Chinese numerals."""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.lexicon import lexicon
from robot.language.tokens import has_han

LONGEST_NUMBER = 7  # words, or digits before the point
DECIMAL_POINTS = ("point", "点")


def numbers_at(words: Sequence[str], start: int) -> list[tuple[int, float]]:
    """Every number that starts at a position, with where it ends."""
    word = words[start]
    if word.isascii() and word.replace(".", "", 1).isdigit():
        return [(start + 1, float(word))] if len(word.partition(".")[0]) <= LONGEST_NUMBER else []
    numerals = lexicon().numerals
    found: list[tuple[int, float]] = []
    for end in range(start + 1, min(start + LONGEST_NUMBER, len(words)) + 1):
        if words[end - 1] not in numerals:
            break
        whole = _whole([numerals[each] for each in words[start:end]], is_chinese=has_han(word))
        if whole is None:
            continue
        found.append((end, whole))
        if end + 1 < len(words) and words[end] in DECIMAL_POINTS and numerals.get(words[end + 1], 10) < 10:
            found.append((end + 2, whole + numerals[words[end + 1]] / 10))
    return found


def _whole(values: list[int], *, is_chinese: bool) -> int | None:
    """The number that some numerals spell, or None for a run such as "two three" or "三四"."""
    match values:
        case [only]:
            return only
        case [hundreds, 100] if hundreds < 10:
            return hundreds * 100
        case [hundreds, 100, tens] if is_chinese and hundreds < 10 and tens < 10:
            return hundreds * 100 + tens * 10  # 一百五 is 150
        case [hundreds, 100, *rest] if hundreds < 10:
            below = _whole(rest, is_chinese=is_chinese)
            return None if below is None else hundreds * 100 + below
        case [tens, 10] if is_chinese and tens < 10:
            return tens * 10
        case [tens, 10, units] if is_chinese and tens < 10 and units < 10:
            return tens * 10 + units
        case [tens, units] if tens % 10 == 0 and tens < 100 and units < 10:
            return tens + units
    return None
