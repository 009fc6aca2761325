"""The fields of the two streams. They are a promise: add to them, and change none."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.core.bus.envelope import Envelope
from app.core.origin import Origin
from app.core.turn import Turn
from app.core.wording import Wording
from app.gateways.message import LONGEST_NAME, LONGEST_TEXT
from app.gateways.steering import is_stop, may_steer
from app.storage.sections.redis import LONGEST_LIFETIME
from robot.language.parser import language_of
from robot.phrase import Language, Phrase

REJECTED = "rejected"  # the one status that no turn has
_MOST_AHEAD = 5.0  # s by which Redis's clock may have been set back since an entry was added

Fields = Mapping[bytes, bytes]


class Position(NamedTuple):
    """An entry's id in its stream."""

    milliseconds: int
    sequence: int = 0

    @classmethod
    def read(cls, written: bytes) -> Self:
        return cls(*map(int, written.split(b"-")))

    @property
    def successor(self) -> Position:
        return Position(self.milliseconds, self.sequence + 1)

    def __str__(self) -> str:
        return f"{self.milliseconds}-{self.sequence}"


class Moment(NamedTuple):
    """One instant by two clocks, which need not agree."""

    here: datetime
    at_redis: float  # s since 1970


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt plan_only must not move the arm

    text: str = Field(max_length=LONGEST_TEXT, pattern=r"\S")
    id: str = Field(default="", max_length=LONGEST_NAME)
    client: str = Field(default="", max_length=LONGEST_NAME)
    ttl: float | None = Field(default=None, gt=0, le=LONGEST_LIFETIME, allow_inf_nan=False)
    plan_only: bool = False


@dataclass(frozen=True)
class Entry:
    position: Position
    envelope: Envelope
    problem: str = ""  # why it cannot be run
    is_stop: bool = False
    may_steer: bool = False
    is_foreign: bool = False  # another installation read it, so our ledger cannot say whether it ran
    is_glimpsed: bool = False  # seen at the end of a backlog; it comes again in its turn


class Result(NamedTuple):
    """Cheap to make: Stop makes thousands at once, on the Companion's loop."""

    entry: Entry
    status: str
    reply: str | Phrase
    turn: Turn | None = None

    def fields(self) -> dict[str, str]:
        envelope, reply, turn = self.entry.envelope, self.reply, self.turn
        if isinstance(reply, Phrase):
            reply = Wording(language_of(envelope.text, Language.ENGLISH)).say(reply)
        return {
            "id": envelope.id or "",
            "entry": str(self.entry.position),
            "client": envelope.client,
            "status": str(self.status),
            "reply": reply,
            "choices": json.dumps(turn.choices if turn else [], ensure_ascii=False),
            "steps": json.dumps([asdict(step) for step in turn.steps] if turn else [], ensure_ascii=False),
        }


def read_entry(position: Position, fields: Fields, now: Moment, lifetime: float) -> Entry:
    """Whatever was written. An entry that is wrong has a `problem`, unless it says Stop."""
    text = _text_of(fields)
    command_id, client = (
        fields.get(name, b"").decode(errors="replace")[:LONGEST_NAME] for name in (b"id", b"client")
    )
    age = now.at_redis - position.milliseconds / 1000
    written = _validated(fields, age)
    if isinstance(written, str):
        problem, expires, plan_only = written, now.here, False
    else:
        left = (written.ttl or lifetime) - max(age, 0)
        problem, expires, plan_only = "", now.here + timedelta(seconds=left), written.plan_only
    envelope = Envelope(text, Origin.REDIS, client, command_id or str(position), expires, plan_only)
    if is_stop(text):
        return Entry(position, envelope, is_stop=True)
    return Entry(position, envelope, problem, may_steer=may_steer(text))


def _validated(fields: Fields, age: float) -> _Written | str:
    if not fields:
        return "The entry was deleted from the stream before it had a result."
    if age < -_MOST_AHEAD:
        return "The entry's stream id lies in the future. Delete the stream, and add entries with the id *."
    try:
        return _Written.model_validate({name.decode(): value.decode() for name, value in fields.items()})
    except UnicodeDecodeError:
        return "The entry is not UTF-8."
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(map(str, first["loc"]))[:LONGEST_NAME]
        message = "It is empty" if first["type"] == "string_pattern_mismatch" else first["msg"]
        return f"{field}: {message}. The fields are {', '.join(_Written.model_fields)}."


def says_stop(fields: Fields) -> bool:
    return is_stop(_text_of(fields))


def _text_of(fields: Fields) -> str:
    return fields.get(b"text", b"").decode(errors="replace")[:LONGEST_TEXT]
