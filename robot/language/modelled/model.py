"""What reading a sentence needs of a language model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Protocol

from robot.phrase import Phrase

Message = dict[str, str]  # "role" and "content"
Schema = Mapping[str, object]  # a JSON Schema


class Format(StrEnum):
    """How closely the server was asked to hold the reply to the schema."""

    SCHEMA = auto()
    OBJECT = auto()  # any JSON object
    TEXT = auto()


@dataclass(frozen=True)
class Exchange:
    """One question to a model and its answer. It never holds the key."""

    messages: tuple[Message, ...]
    raw: str  # the reply as it came
    text: str  # the reply without its reasoning
    format: Format
    tokens_in: int | None  # None if the server does not count them
    tokens_out: int | None
    seconds: float


class ModelError(Exception):
    """The model gave no usable answer, through no fault of the sentence."""

    def __init__(self, reason: Phrase, exchanges: tuple[Exchange, ...] = ()) -> None:
        super().__init__(reason.key)
        self.reason = reason
        self.exchanges = exchanges


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_strict(self) -> bool:
        """Whether it gets no second try."""

    async def complete(self, messages: Sequence[Message], schema: Schema) -> Exchange:
        """Raises ModelError, also for a reply that was cut short."""
