"""Binds the names in a Request to real things: a clause becomes a goal, an answer or a question."""

from robot.planning.grounding.choices import resolve
from robot.planning.grounding.clauses import ground
from robot.planning.grounding.focus import Focus
from robot.planning.grounding.meanings import (
    Answer,
    Branch,
    Impossible,
    Meaning,
    Naming,
    Refusal,
    Seek,
    Unclear,
)
from robot.planning.grounding.witnesses import witnesses

__all__ = [
    "Answer",
    "Branch",
    "Focus",
    "Impossible",
    "Meaning",
    "Naming",
    "Refusal",
    "Seek",
    "Unclear",
    "ground",
    "resolve",
    "witnesses",
]
