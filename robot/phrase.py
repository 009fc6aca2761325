"""Something to tell the user, before it is put into a language."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh"


@dataclass(frozen=True, init=False)
class Phrase:
    """A key into the translations, with values for its placeholders.

    A value is text, a number, a Thing, another Phrase, or a tuple of these, which is worded as a list.
    """

    key: str
    values: Mapping[str, object]

    def __init__(self, key: str, /, **values: object) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "values", values)


class PhraseError(Exception):
    """Its `reason` is for the user, in whichever language they read."""

    def __init__(self, reason: Phrase) -> None:
        super().__init__(reason)
        self.reason = reason
