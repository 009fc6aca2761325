"""Takes the JSON out of a model's reply: all of it, or nothing."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

LONGEST_REPLY = 20_000  # characters

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Decoded:
    value: object
    was_fenced: bool


def decode(reply: str) -> Decoded | None:
    """None unless the reply is one JSON value. Words around it might qualify it, so they are not skipped."""
    if len(reply) > LONGEST_REPLY:
        return None
    fenced = _FENCED.fullmatch(reply.strip())
    try:
        value = json.loads(fenced[1] if fenced else reply, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return None
    return Decoded(value, fenced is not None)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a field is given twice")
    return fields
