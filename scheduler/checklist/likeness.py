"""Whether two texts are the same item, and which item some words mean."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

_WORD = re.compile(r"[一-鿿]|[^\W_一-鿿]+")  # each Han character counts as one
_FILLERS = frozenset(("a", "an", "the", "my", "to", "的"))


def gist(text: str) -> str:
    """The same for texts that differ only in case, spacing or punctuation."""
    return "".join(_words(text)) or text


def best_matches(words: str, candidates: Sequence[T], text_of: Callable[[T], str]) -> list[T]:
    """Those with this very text or, failing that, those that have every one of the words."""
    key, wanted = gist(words), set(_words(words)) - _FILLERS
    if exact := [each for each in candidates if gist(text_of(each)) == key]:
        return exact
    return [each for each in candidates if wanted and wanted.issubset(_words(text_of(each)))]


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
