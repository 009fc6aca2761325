"""Puts phrases into English or Chinese, from the files in resources/translations."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import resources
from robot.language.naming import name_of
from robot.phrase import Language, Phrase, PhraseError
from robot.world.desk import Desk
from robot.world.things import Thing

_MARKDOWN_PUNCTUATION = re.compile(r"([\\`*_\[\]<>&#!|~])")
_EMPHASIS = re.compile(r"(?<![\\A-Za-z0-9])\*\*(\S.*?)\*\*|^\*([^\s*].*)\*$", re.MULTILINE)


def as_plain_text(markdown: str) -> str:
    """For a terminal: without escapes and marks of emphasis. Lists and code read well as they are."""
    markdown = _EMPHASIS.sub(r"\1\2", markdown)
    return re.sub(r"\\" + _MARKDOWN_PUNCTUATION.pattern, r"\1", markdown)


def terminal_language() -> Language:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return Language.CHINESE if locale.startswith("zh") else Language.ENGLISH


@cache
def catalogue(language: Language) -> dict[str, str]:
    """Every template of a language by its dotted key: `[stop] idle = "…"` is "stop.idle"."""
    templates: dict[str, str] = {}
    for file in sorted((resources.ROOT / "translations" / language).glob("*.toml")):
        templates.update(_flatten(tomllib.loads(file.read_text(encoding="utf-8"))))
    return templates


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)


class WordedError(PhraseError):
    """As text it is in English. As a value of a phrase, it is in that phrase's language."""

    def __str__(self) -> str:
        return Wording(Language.ENGLISH).fragment(self.reason)


@dataclass(frozen=True)
class Wording:
    """Words phrases in one language. With a desk, look-alike things get names that tell them apart."""

    language: Language
    desk: Desk | None = None
    markdown: bool = False  # escape names and quotations, so that they stay text in a Markdown reply

    def text(self, key: str, /, **values: object) -> str:
        """The sentence or label for a key, starting with a capital."""
        return self.say(Phrase(key, **values))

    def say(self, *phrases: Phrase) -> str:
        """The phrases as consecutive sentences."""
        sentences = [self._word(phrase) for phrase in phrases]
        space = " " if self.language is Language.ENGLISH else ""
        return space.join(sentence[:1].upper() + sentence[1:] for sentence in sentences)

    def fragment(self, phrase: Phrase) -> str:
        """With no capital added, as it may begin with a path."""
        return self._word(phrase)

    def _word(self, value: object) -> str:
        templates = catalogue(self.language)
        match value:
            case Phrase():
                values = {name: self._word(each) for name, each in value.values.items()}
                return templates[value.key].format_map(values)
            case WordedError():
                return self._word(value.reason)
            case Thing():
                return self._word(name_of(value, self.language, self.desk))
            case (*most, last) if most:
                is_sequence = isinstance(last, Phrase) and last.key.startswith(("step.", "todo."))
                table = "sequence" if is_sequence else "list"
                items = templates[f"{table}.comma"].join(map(self._word, most))
                return items + templates[f"{table}.and"] + self._word(last)
            case (only,):
                return self._word(only)
            case float():
                return f"{round(value, 1):g}"
        return _MARKDOWN_PUNCTUATION.sub(r"\\\1", str(value)) if self.markdown else str(value)
