"""Looks a sentence's words up: the word classes that grammar rules call `@noun`, `@color` and so on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from robot.language.chart import Features, Match
from robot.language.lexicon import Spelling, lexicon, plural_of
from robot.language.numbers import numbers_at
from robot.language.tokens import has_han, words_of

Entry = tuple[Spelling, str, int, Features]  # spelling, word class, cost, features
Index = dict[str, list[Entry]]  # by first word

WHOLE_NAME_COST = -2  # a name of several words beats reading them one by one
BORROWED_COST = 5  # for a word of the grammar that is also part of a name: "roll" in "roll of tape"
LONGEST_PARTICLE = 3  # letters
UNKNOWN_COST = 20
LONGEST_UNKNOWN = 4  # Chinese characters


def _add_noun(index: Index, noun: str, cost: int = 0) -> None:
    if not (spelling := words_of(noun)):
        return
    index[spelling[0]].append((spelling, "@noun", cost, (("noun", noun),)))
    if plural := plural_of(spelling):
        index[plural[0]].append((plural, "@noun", cost, (("noun", noun), ("plural", ""))))


@cache
def _common_index() -> Index:
    index: Index = defaultdict(list)
    known = lexicon()
    for noun in {word for each in known.nouns.values() for word in each.words}:
        _add_noun(index, noun, WHOLE_NAME_COST if " " in noun else 0)
    for word in {word for each in known.materials.values() for word in each.words}:
        index[words_of(word)[0]].append((words_of(word), "@material", 0, (("noun", word),)))
    for spelling, color in known.colors.items():
        index[spelling[0]].append((spelling, "@color", 0, (("color", color),)))
    for word, nth in known.ordinals.items():
        index[word].append(((word,), "@ordinal", 0, (("nth", nth),)))
    return dict(index)


@cache
def _common_words() -> frozenset[str]:
    spellings = (entry[0] for entries in _common_index().values() for entry in entries)
    return frozenset(lexicon().numerals).union(*spellings)


class Dictionary:
    """The lexicon together with the names of the things on one desk."""

    def __init__(self, grammar_words: frozenset[str], names: Iterable[str]) -> None:
        common = grammar_words | _common_words()
        self._names: Index = defaultdict(list)
        for name in dict.fromkeys(names):
            spelling = words_of(name)
            if spelling in lexicon().nouns:
                continue
            is_color = spelling in lexicon().colors
            cost = WHOLE_NAME_COST if len(spelling) > 1 else 1
            _add_noun(
                self._names, name, 0 if is_color else cost
            )  # "the orange" is the fruit, if there is one
            for part in _parts_of(spelling):
                if not common.issuperset(words_of(part)):
                    _add_noun(self._names, part, 1)
                elif part.isascii() and len(part) > LONGEST_PARTICLE and part not in _common_words():
                    _add_noun(self._names, part, BORROWED_COST)
        self.words = common.union(*(entry[0] for entries in self._names.values() for entry in entries))

    def is_unknown(self, word: str) -> bool:
        return word not in self.words and word.replace("'", "").isalpha()

    def look_up(self, words: Sequence[str]) -> list[dict[str, list[Match]]]:
        return [self._entries_at(words, start) for start in range(len(words))]

    def _entries_at(self, words: Sequence[str], start: int) -> dict[str, list[Match]]:
        word = words[start]
        found: dict[str, list[Match]] = {"@any": [(start + 1, 1, ())], "@rest": [(len(words), 1, ())]}
        for index in (_common_index(), self._names):
            for spelling, word_class, cost, features in index.get(word, ()):
                end = start + len(spelling)
                if tuple(words[start:end]) == spelling:
                    found.setdefault(word_class, []).append((end, cost, features))
        if numbers := numbers_at(words, start):
            found["@number"] = [(end, 0, (("number", value),)) for end, value in numbers]
        if unknown := self._unknown_nouns(words, start):
            found["@unknown"] = unknown
        return found

    def _unknown_nouns(self, words: Sequence[str], start: int) -> list[Match]:
        if not has_han(words[start]):
            is_noun = self.is_unknown(words[start])
            return [(start + 1, UNKNOWN_COST, (("unknown", words[start]),))] if is_noun else []
        nouns: list[Match] = []
        for end in range(start + 1, min(start + LONGEST_UNKNOWN, len(words)) + 1):
            if not has_han(words[end - 1]) or words[end - 1] in lexicon().particles:
                break
            if any(map(self.is_unknown, words[start:end])):
                nouns.append((end, UNKNOWN_COST + end - start, (("unknown", "".join(words[start:end])),)))
        return nouns


def _parts_of(name: Spelling) -> list[str]:
    """What a longer name may be shortened to: any of its words, or the end of a Chinese name."""
    if len(name) > 1 and all(map(has_han, name)):
        return ["".join(name[start:]) for start in range(1, len(name))]
    return [word for word in name if word.isalpha()] if len(name) > 1 else []
