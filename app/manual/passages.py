"""The manual's passages, read from resources/manual.

A file is a chapter: a `#` title, then one `##` heading for each passage. A comment under the heading lists
the cues that find the passage; `search` explains them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

import resources
from app.core.wording import Wording
from robot.phrase import Language

MANUAL = resources.ROOT / "manual"

_PASSAGE = re.compile(r"(?P<title>[^\n]+)\n<!--(?P<cues>.*?)-->(?P<text>.*)", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    title: str
    text: str  # Markdown
    chapter: str = ""
    cues: tuple[str, ...] = ()

    def cited(self, language: Language) -> str:
        """The text and where it comes from, as Markdown."""
        citation = Wording(language).text("manual.citation", chapter=self.chapter, title=self.title)
        return f"{self.text}\n\n*{citation}*"


@cache
def passages(language: Language) -> tuple[Passage, ...]:
    found = []
    for file in sorted((MANUAL / language).glob("*.md")):
        heading, *sections = file.read_text(encoding="utf-8").split("\n## ")
        for section in sections:
            if (parts := _PASSAGE.fullmatch(section)) is None:
                raise ValueError(f"{file}: {section.splitlines()[0]!r} has no comment with its cues")
            cues = tuple(cue.strip() for cue in parts["cues"].split(","))
            found.append(Passage(parts["title"], parts["text"].strip(), heading.strip("# \n"), cues))
    return tuple(found)
