"""Text on its way to and from OpenClaw."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable

from app.gateways.openclaw.errors import invalid

LONGEST_REQUEST = 4000  # characters: a person has to read it before saying yes
LONGEST_REPLY = 20_000
LONGEST_REMARK = 400

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Controls, halves of surrogate pairs, and marks that reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_NEEDED_TO_WRITE = "\n\t\u200c\u200d"  # the joiners belong to Persian, and to emoji
_VARIATION_RUN = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2}")
_BLANK_LINES = re.compile(r"\n\s*\n")


def plain(text: str, most: int = LONGEST_REPLY, secrets: Iterable[str] = ()) -> str:
    """What OpenClaw said, fit to be shown and stored."""
    for secret in filter(None, secrets):
        text = text.replace(secret, "***")
    text = _UNPRINTABLE.sub("", _TERMINAL_CODE.sub("", text[: 2 * most])).strip()
    return text if len(text) <= most else text[: most - 1] + "…"


def last_words(output: str, secrets: Iterable[str] = ()) -> str:
    """The end of a program's output, where it says what went wrong."""
    lines = plain(output[-10 * LONGEST_REMARK :], secrets=secrets).splitlines()
    return " ".join(" ".join(lines[-6:]).split())[-LONGEST_REMARK:]


def readable(field: str, text: str) -> str:
    """A request that hides nothing from the person who approves it."""
    if len(text) > LONGEST_REQUEST:
        raise invalid(field, "too_long", most=LONGEST_REQUEST)
    text = _BLANK_LINES.sub("\n\n", "\n".join(text.strip().splitlines()))
    if not text:
        raise invalid(field, "empty")
    if _VARIATION_RUN.search(text) or any(map(_is_invisible, text)):
        raise invalid(field, "invisible")
    return text


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") and character not in _NEEDED_TO_WRITE


def read_arguments(written: str) -> dict[str, object]:
    """A tool's arguments as a person types them."""
    try:
        arguments = json.loads(written.strip() or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise invalid("args", "arguments")
    return arguments
