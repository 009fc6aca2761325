"""What the rule editor's fields hold, and the trigger that they stand for. No widgets."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from datetime import datetime

from scheduler.conditions import Conditions
from scheduler.triggers import Change, DeskEvent, DutyError, Eye, Observed, OnSight
from vision.frames import Region

_COMMAS = ",，、"
_WORD = re.compile(rf'\s*(?:"(.*?)"|“(.*?)”|([^{_COMMAS}]*?))\s*(?:[{_COMMAS}]|$)')


def split_words(text: str) -> tuple[str, ...]:
    """At commas, unless those are within quotation marks."""
    words = ("".join(spellings).strip() for spellings in _WORD.findall(text))
    return tuple(dict.fromkeys(filter(None, words)))


def join_words(words: Iterable[str]) -> str:
    def spelled(word: str) -> str:
        if split_words(word) == (word,) and not word.startswith(('"', "“")):
            return word
        return f"“{word}”" if '"' in word else f'"{word}"'

    return ", ".join(map(spelled, words))


@dataclass(frozen=True)
class SightFields:
    eye: Eye = Eye.SCREEN
    keywords: str = ""
    needs_all: bool = False
    vetoes: str = ""
    description: str = ""
    area: Region | None = None
    on_disappear: bool = False

    @classmethod
    def of(cls, rule: OnSight) -> SightFields:
        keywords, vetoes = join_words(rule.keywords), join_words(rule.vetoes)
        area = Region(*rule.area) if rule.area else None
        return cls(rule.eye, keywords, rule.needs_all, vetoes, rule.description, area, rule.on_disappear)

    def rule(self) -> OnSight:
        """Raises DutyError."""
        return OnSight(
            split_words(self.keywords),
            self.needs_all,
            split_words(self.vetoes),
            self.description.strip(),
            astuple(self.area) if self.area else None,
            self.on_disappear,
            self.eye,
        )

    def read(self, now: datetime, makes_sense: Callable[[DeskEvent], bool]) -> tuple[OnSight, Conditions]:
        return self.rule(), Conditions()


@dataclass(frozen=True)
class DeskFields:
    change: Change = Change.APPEARS
    words: str = ""

    def read(self, now: datetime, makes_sense: Callable[[DeskEvent], bool]) -> tuple[DeskEvent, Conditions]:
        words = self.words.strip()
        if self.change is Change.HOLDS and not words:
            raise DutyError("ui.watching.editor.no_statement")
        if not makes_sense(event := DeskEvent(self.change, words)):
            key = "not_a_statement" if self.change is Change.HOLDS else "not_things"
            raise DutyError(f"ui.watching.editor.{key}", text=words)
        return event, Conditions()


RuleFields = SightFields | DeskFields


def fields_of(rule: Observed) -> RuleFields:
    return SightFields.of(rule) if isinstance(rule, OnSight) else DeskFields(rule.change, rule.words)
