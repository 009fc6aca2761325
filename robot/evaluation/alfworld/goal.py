"""What a game asks for, read from its first observation."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum, auto

_TASK = re.compile(r"your task is to:?\s*(.+)", re.IGNORECASE)
_PARTS = re.compile(r"(.+) (?:in|into|inside|on|onto|to|under|with|by) (.+)")
_COUNTS = {"two": 2, "three": 3}
_LOOKING = ("look", "examine")
_FILLER = ("put", "place", "move", "find", "at", "a", "an", "some", "the", "and", "then", "it", "them")


class Treatment(StrEnum):
    """Each is the verb of a command."""

    CLEAN = auto()
    HEAT = auto()
    COOL = auto()

    @property
    def state(self) -> str:
        return "hot" if self is Treatment.HEAT else self.value


_TREATMENTS = {word: each for each in Treatment for word in (each.value, each.state)} | {
    "cold": Treatment.COOL
}


@dataclass(frozen=True)
class Goal:
    thing: str  # a kind, like the next
    target: str  # where it goes, or the lamp
    count: int = 1  # all in the same place
    treatment: Treatment | None = None
    is_to_look: bool = False


def task_in(observation: str) -> str:
    return match[1].strip() if (match := _TASK.search(observation)) else observation


def read_goal(task: str) -> Goal | None:
    """Kinds are whatever words are left over, so one that was never heard of is as good as any."""
    if not (parts := _PARTS.fullmatch(" ".join(re.findall(r"\w+", task.lower())))):
        return None
    words = parts[1].split()
    known = (*_FILLER, *_LOOKING, *_COUNTS, *_TREATMENTS)
    thing, target = ("".join(word for word in part.split() if word not in known) for part in parts.groups())
    if not (thing and target):
        return None
    count = next((_COUNTS[word] for word in words if word in _COUNTS), 1)
    treatment = next((_TREATMENTS[word] for word in words if word in _TREATMENTS), None)
    return Goal(thing, target, count, treatment, words[0] in _LOOKING)
