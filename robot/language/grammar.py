"""Reads the `.grammar` files in resources/lexicons. docs/language.md explains their notation."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from robot.language.chart import (
    Build,
    Choice,
    Mark,
    Merge,
    Pattern,
    Renamed,
    Repetition,
    Rule,
    Series,
    WordClass,
    Words,
)
from robot.language.tokens import words_of

_SYMBOL = re.compile(r"<[\w:]+>|@\w+|\{[^}]*\}|[()\[\]|*]|[^\s()\[\]|*<{]+")
_NOTHING = Mark()


class GrammarError(ValueError):
    """A grammar file is malformed."""


@dataclass(frozen=True)
class Grammar:
    rules: Mapping[str, Rule]
    words: frozenset[str]  # every word that a rule spells out


def read_grammar(text: str, builders: Mapping[str, Build], mergers: Mapping[str, Merge]) -> Grammar:
    """Rules of the same name add up, which is what lets one sentence mix languages."""
    bodies: dict[str, list[str]] = defaultdict(list)
    built_by: dict[str, str] = {}
    name = ""
    for line in text.splitlines():
        body = line.partition("#")[0]
        if body[:1].strip():
            heading, _, body = body.partition(":")
            name, _, builder = heading.partition(" = ")
            if builder and builder not in builders:
                raise GrammarError(
                    f"The rule {name!r} asks for the builder {builder!r}, which does not exist."
                )
            built_by[name] = builder or built_by.get(name, name)
        if body.strip():
            bodies[name].append(body)
    reader = _Reader({name: Rule(name, builders.get(by), mergers.get(by)) for name, by in built_by.items()})
    for name, lines in bodies.items():
        reader.read(name, " | ".join(lines))
    return Grammar(reader.rules, frozenset(reader.words))


class _Reader:
    def __init__(self, rules: dict[str, Rule]) -> None:
        self.rules = rules
        self.words: set[str] = set()
        self._name = ""
        self._symbols: Iterator[str] = iter(())

    def read(self, name: str, body: str) -> None:
        self._name, self._symbols = name, iter([*_SYMBOL.findall(body), ""])
        self.rules[name].body = self._choice(until="")

    def _choice(self, until: str) -> Pattern:
        options: list[list[Pattern | tuple[str, ...]]] = [[]]
        for symbol in self._symbols:
            parts = options[-1]
            if symbol == until:
                return _either(options)
            if symbol in ("", ")", "]"):
                break
            if symbol == "|":
                options.append([])
            elif symbol == "*":
                parts.append(Repetition(_as_pattern(parts.pop())))
            elif symbol[0] in "([<@{~":
                parts.append(self._pattern(symbol))
            else:
                phrase = words_of(symbol)
                self.words.update(phrase)
                parts.append(parts.pop() + phrase if parts and type(parts[-1]) is tuple else phrase)  # type: ignore[operator]
        raise GrammarError(f"The brackets in the rule {self._name!r} do not pair up.")

    def _pattern(self, symbol: str) -> Pattern:
        match symbol[0]:
            case "(":
                return self._choice(until=")")
            case "[":
                return Choice([self._choice(until="]"), _NOTHING])
            case "@":
                return WordClass(symbol)
            case "~":
                return Mark(cost=int(symbol[1:]))
            case "{":
                pairs = (feature.partition("=") for feature in symbol[1:-1].split())
                return Mark(tuple((key, value) for key, _, value in pairs))
        key, _, name = symbol[1:-1].rpartition(":")
        if name not in self.rules:
            raise GrammarError(f"The rule {self._name!r} uses <{name}>, which no file defines.")
        return Renamed(key, self.rules[name]) if key else self.rules[name]


def _as_pattern(part: Pattern | tuple[str, ...]) -> Pattern:
    return Words([part]) if isinstance(part, tuple) else part


def _either(options: list[list[Pattern | tuple[str, ...]]]) -> Pattern:
    """The options as one pattern, in which all the plain phrases share a single look-up."""
    phrases = []
    patterns: list[Pattern] = []
    for parts in options:
        if len(parts) != 1:
            patterns.append(Series([_as_pattern(part) for part in parts]))
        elif isinstance(parts[0], tuple):
            phrases.append(parts[0])
        else:
            patterns.append(parts[0])
    if phrases:
        patterns.insert(0, Words(phrases))
    return patterns[0] if len(patterns) == 1 else Choice(patterns)
