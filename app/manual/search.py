"""Finds the passage that answers a question."""

from __future__ import annotations

from app.manual.passages import Passage, passages
from robot.phrase import Language


def look_up(question: str, language: Language) -> Passage | None:
    return next((each for each in passages(language) if each.title.casefold() == question.casefold()), None)
