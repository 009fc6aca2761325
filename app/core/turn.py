"""One exchange: what was said, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from robot.tasks.outcome import Status


class Reader(StrEnum):
    """What understood the words."""

    GRAMMAR = "grammar"
    PLAYBOOK = "playbook"
    MODEL = "model"
    FALLBACK = "fallback"  # the model was asked and failed, so the reply is the offline one


@dataclass(frozen=True)
class PlannedStep:
    label: str
    level: int  # 1 done freely, 2 asked first, 3 refused
    needs: tuple[int, ...]  # the indexes of the steps that make its preconditions true


@dataclass(frozen=True)
class Turn:
    text: str
    status: Status
    reply: str  # plain text, in the language of the request
    source: Reader = Reader.GRAMMAR
    choices: tuple[str, ...] = ()
    steps: tuple[PlannedStep, ...] = ()  # the plan as it was first rehearsed
