"""What the user watches for, and how its words are found in what OCR read."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from vision.frames import Region
from vision.reading.lines import Line

# What OCR may give for a character. I and l stand for each other only where the case around them gives the
# mistake away, as in "FAlLED" and "faiIed": otherwise "fail" would be found in "fall".
_LOOKALIKES = {
    "0": "[0Oo]",
    "o": "[0Oo]",
    ":": "[:;]",
    "1": "[1lI|]",
    "i": r"(?:[iI1|]|l(?=[A-Z])|(?<=[A-Z]{2})l|\bl(?![aeiouy]))",
    "l": r"(?:[lL1|]|(?<=[a-z])I|(?<=[A-Z])I(?=[a-z]))",
}
_PUNCTUATION = str.maketrans("‘’“”–—−。、", "''\"\"---.,")
_LETTER = "A-Za-zÀ-ɏ"
_HUMP = "(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # "TypeError" and "OSError" are two words each
_WORD_START = f"(?:(?<![{_LETTER}])|{_HUMP})"
_WORD_END = f"(?i:e?s|ed|(?<=e)d|ing)?(?:(?![{_LETTER}])|{_HUMP})"
_NUMBER_START = r"(?<!\d)(?<!\d[.,])"
_NUMBER_END = r"(?![.,]?\d)"


@dataclass(frozen=True)
class Rule:
    """With neither keywords nor a description, it never holds."""

    id: str
    keywords: tuple[str, ...] = ()
    needs_all: bool = False  # of the keywords, on any lines of its area; otherwise one is enough
    vetoes: tuple[str, ...] = ()  # beside a keyword one cancels that line, and elsewhere the whole rule
    description: str = ""  # for a `Judge`; keywords, if there are any, must be found first
    area: Region | None = None  # in the frame's pixels; None for all of it
    on_disappear: bool = False

    def __post_init__(self) -> None:
        for field in ("keywords", "vetoes"):
            words = (word.strip() for word in getattr(self, field))
            object.__setattr__(self, field, tuple(filter(None, words)))
        object.__setattr__(self, "description", self.description.strip())

    @property
    def is_empty(self) -> bool:
        return not (self.keywords or self.description)

    def hits(self, lines: Iterable[Line]) -> list[Line]:
        """The lines in its area that hold a keyword and no veto."""
        return [
            line
            for line in self._in_area(lines)
            if _says_any(line.text, self.keywords) and not _says_any(line.text, self.vetoes)
        ]

    def is_met_by(self, hits: Iterable[Line]) -> bool:
        texts = [line.text for line in hits]
        found = [any(says(text, keyword) for text in texts) for keyword in self.keywords]
        return any(found) and (all(found) or not self.needs_all)

    def is_vetoed_by(self, lines: Iterable[Line]) -> bool:
        return any(
            _says_any(line.text, self.vetoes) and not _says_any(line.text, self.keywords)
            for line in self._in_area(lines)
        )

    def _in_area(self, lines: Iterable[Line]) -> Iterable[Line]:
        return (line for line in lines if self.area is None or line.lies_in(self.area))


def says(text: str, words: str) -> bool:
    """Whatever the case, width and spacing. Latin words count whole, or with -s, -ed or -ing."""
    return _pattern(words).search(_plain(text)) is not None


def _says_any(text: str, choices: Iterable[str]) -> bool:
    return any(says(text, words) for words in choices)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)


@lru_cache(maxsize=1024)
def _pattern(words: str) -> re.Pattern[str]:
    letters = "".join(_plain(words).lower().split())
    if not letters:
        return re.compile("(?!)")
    middle = r"\s*".join(_LOOKALIKES.get(letter, f"(?i:{re.escape(letter)})") for letter in letters)
    start = _edge(letters[0], _WORD_START, _NUMBER_START)
    return re.compile(start + middle + _edge(letters[-1], _WORD_END, _NUMBER_END))


def _edge(character: str, of_word: str, of_number: str) -> str:
    if character.isdigit():
        return of_number
    return of_word if re.match(f"[{_LETTER}]", character) else ""
