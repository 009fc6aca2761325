"""The patterns of one language, from resources/schedules.

A pattern is a regular expression over `Words.plain`, or a list of them that are tried in turn. `<name>`
stands for another pattern, or for any word of a table of meanings. A line break and its indent are
ignored. In Chinese a space is optional; in English, words match only whole.
"""

from __future__ import annotations

import re
import tomllib
from functools import cache

import resources
from scheduler.language.words import Words

_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")
_GROUP_NAME = re.compile(r"\(\?P<\w+>")
_UNNAMED_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_LINE_BREAK = re.compile(r"\n\s*")
_HAN = re.compile("[\u4e00-\u9fff]")
# Not inside a word, a number, a path or an address.
_WHOLE_WORDS = r"(?<![a-z\d/\\_#$])(?<!\w[.:@-])(?:{})(?![a-z\d/\\_@]|[.:]\w)"
_WHOLE_LETTERS = r"(?:(?<![a-z])|(?![a-z]))(?:{})(?:(?![a-z])|(?<![a-z]))"

Groups = dict[str, Words]


class Lexicon:
    def __init__(self, language: str) -> None:
        self.is_spaced = language == "en"
        self.texts: dict[str, str] = {}
        self._patterns: dict[str, str | list[str]] = {}
        self._meanings: dict[str, dict[str, str]] = {}
        for file in sorted((resources.ROOT / "schedules" / language).glob("*.toml")):
            tables = tomllib.loads(file.read_text(encoding="utf-8"))
            self.texts.update(tables.get("texts", {}))
            self._patterns.update(tables["patterns"])
            self._meanings.update(tables["meanings"])
        self._compiled: dict[tuple[str, bool], list[re.Pattern[str]]] = {}
        self._tables: dict[str, re.Pattern[str]] = {}

    def forms(self, name: str, *, whole_words: bool = False) -> list[re.Pattern[str]]:
        """Compiled on first use. None at all if this language has no such pattern."""
        if (name, whole_words) not in self._compiled:
            frame = _WHOLE_WORDS if whole_words and self.is_spaced else "{}"
            forms = [self._compile(frame.format(source)) for source in self._sources(name)]
            self._compiled[name, whole_words] = forms
        return self._compiled[name, whole_words]

    def read(self, name: str, words: Words) -> Groups | None:
        """The named groups of the first form that matches all the words."""
        found = next(filter(None, (form.fullmatch(words.plain) for form in self.forms(name))), None)
        return words.groups(found) if found else None

    def is_all(self, name: str, words: Words) -> bool:
        return self.read(name, words) is not None

    def starts(self, name: str, words: Words) -> re.Match[str] | None:
        return next(filter(None, (form.match(words.plain) for form in self.forms(name))), None)

    def search(self, name: str, words: Words) -> re.Match[str] | None:
        return next(filter(None, (form.search(words.plain) for form in self.forms(name))), None)

    def mentions(self, table: str, words: Words) -> list[tuple[str, re.Match[str]]]:
        """The meaning of each word of a table that is among the words, and where it is."""
        meanings = self._meanings[table]
        if table not in self._tables:
            entries = "|".join(f"(?P<m{index}>{each})" for index, each in enumerate(meanings.values()))
            self._tables[table] = self._compile(_WHOLE_LETTERS.format(entries or "(?!)"))
        keys = list(meanings)
        return [
            (keys[int(str(each.lastgroup)[1:])], each) for each in self._tables[table].finditer(words.plain)
        ]

    def meaning(self, table: str, words: Words) -> str:
        """Of the first word of a table among the words. Empty if there is none."""
        return next((meaning for meaning, _ in self.mentions(table, words)), "")

    def without_politeness(self, words: Words) -> Words:
        if opening := self.starts("opening", words := words.trimmed()):
            words = words[opening.end() :]
        if closing := self.search("closing", words):
            words = words[: closing.start()]
        return words.trimmed()

    def _sources(self, name: str) -> list[str]:
        found = self._patterns.get(name, [])
        return [found] if isinstance(found, str) else found

    def _expand(self, source: str) -> str:
        def referred(reference: re.Match[str]) -> str:
            sources = self._sources(reference[1]) or self._meanings[reference[1]].values()
            return "(" + _GROUP_NAME.sub("(", self._expand("|".join(sources))) + ")"

        return _REFERENCE.sub(referred, _LINE_BREAK.sub("", source))

    def _compile(self, source: str) -> re.Pattern[str]:
        expanded = _UNNAMED_GROUP.sub("(?:", self._expand(source))
        return re.compile(expanded if self.is_spaced else expanded.replace(" ", " ?"))


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def lexicons_for(words: Words) -> list[Lexicon]:
    """In the order to try them. English may carry a few Chinese words: "remind me to 浇花"."""
    if not _HAN.search(words.plain):
        return [lexicon("en")]
    return [lexicon("en"), lexicon("zh")] if re.match("[a-z]+ ", words.plain) else [lexicon("zh")]
