"""The `language` table of the translations, for text that this package words by itself."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache

import resources
from robot.language.lexicon import lexicon
from robot.language.tokens import has_han, words_of
from robot.phrase import Language


@cache
def _tables(language: Language) -> dict[str, dict[str, str]]:
    file = resources.ROOT / "translations" / language / "language.toml"
    tables: dict[str, dict[str, str]] = tomllib.loads(file.read_text(encoding="utf-8"))["language"]
    return tables


@dataclass(frozen=True)
class Vocabulary:
    language: Language

    def say(self, table: str, key: str, /, **values: object) -> str:
        return _tables(self.language)[table][key].format_map(values)

    def speaks(self, word: str) -> bool:
        return has_han(word) == (self.language is Language.CHINESE)

    def noun(self, word: str) -> str:
        """A noun in this language, if the lexicon has it in both."""
        if word == "one":
            return self.say("name", "one")
        known = lexicon()
        entry = known.nouns.get(words_of(word)) or known.materials.get(words_of(word))
        return next(filter(self.speaks, (word, *(entry.words if entry else ()))), word)

    def ordinal(self, nth: int) -> str:
        words = list(lexicon().ordinals)
        if self.language is Language.CHINESE:
            return f"第{nth}"
        if 0 < nth <= len(words):
            return words[nth - 1]
        return (
            f"{nth}{'th' if nth % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(nth % 10, 'th')}"
        )


def centimetres(metres: float) -> str:
    return f"{round(metres * 100, 1) + 0.0:g}"  # adding zero turns -0 into 0
