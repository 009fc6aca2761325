"""Reads an observation, by rules or with a model."""

from __future__ import annotations

import re
from dataclasses import dataclass

from robot.evaluation.alfworld.commands import NAME
from robot.language.modelled.model import ChatModel, Exchange, Schema
from robot.language.modelled.prompting import fill
from robot.language.modelled.reply import decode

_CONTENTS = re.compile(rf"(?:[OI]n the|The) ({NAME})(?: is open\. In it)?, you see ([^.]*)")
_SCHEMA: Schema = {
    "type": "object",
    "properties": {
        "has_failed": {"type": "boolean"},
        "place": {"type": ["string", "null"]},
        "things": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["has_failed", "place", "things"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Reading:
    has_failed: bool = False
    place: str | None = None  # whose contents were listed
    things: tuple[str, ...] = ()


def read_by_rules(observation: str) -> Reading:
    if match := _CONTENTS.search(observation):
        return Reading(place=match[1], things=tuple(re.findall(NAME, match[2])))
    return Reading(has_failed=observation.startswith("Nothing happens"))


async def read_by_model(observation: str, model: ChatModel) -> tuple[Reading | None, Exchange]:
    """No reading if the reply is malformed, or names what the observation does not. Raises ModelError."""
    messages = [{"role": "system", "content": fill("search_read")}, {"role": "user", "content": observation}]
    exchange = await model.complete(messages, _SCHEMA)
    decoded, names = decode(exchange.text), re.findall(NAME, observation)
    match decoded and decoded.value:
        case {"has_failed": bool(has_failed), "place": None, "things": []}:
            return Reading(has_failed), exchange
        case {"has_failed": bool(has_failed), "place": str(place), "things": list(things)}:
            if all(name in names for name in (place, *things)):
                return Reading(has_failed, place, tuple(things)), exchange
    return None, exchange
