"""Tells whether a sentence says in which order its parts are to happen."""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.lexicon import lexicon

_AFTER_A_LIST_NUMBER = frozenset(".,+")


def states_an_order(words: Sequence[str]) -> bool:
    """In doubt it does: keeping to the order said is always right."""
    known = lexicon()
    for at, word in enumerate(words):
        pair = tuple(words[at : at + 2])
        is_numbering = (word.isdigit() or word in known.numerals) and pair[-1] in _AFTER_A_LIST_NUMBER
        if is_numbering and word != "one":
            return True
        if not known.order_words.isdisjoint((pair[:1], pair)) and pair not in known.not_order_words:
            return True
    return False
