"""A memory as JSON. Renaming a field of its records needs a new version, and a way up from this one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from robot.world.memory.beliefs import Action, Belief
from robot.world.memory.graph import Memory

if TYPE_CHECKING:
    from pydantic import TypeAdapter


class UnreadableMemory(ValueError):
    """It is damaged, or a later version wrote it."""


@dataclass(frozen=True)
class _Saved:
    version: Literal[1]
    beliefs: tuple[Belief, ...]
    history: tuple[Action, ...]
    held: str | None


@cache
def _adapter() -> TypeAdapter[_Saved]:
    from pydantic import TypeAdapter

    return TypeAdapter(_Saved)


def to_json(memory: Memory) -> str:
    return _adapter().dump_json(_Saved(1, tuple(memory), memory.history, memory.held)).decode()


def from_json(text: str | bytes) -> Memory:
    """Raises UnreadableMemory."""
    try:
        saved = _adapter().validate_json(text)
    except ValueError as error:
        raise UnreadableMemory(str(error)) from None
    return Memory(saved.beliefs, saved.history, saved.held)
