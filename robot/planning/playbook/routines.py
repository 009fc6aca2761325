"""Reads what users say about their routines: saving, running, listing and forgetting them."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import resources

LONGEST_NAME = 60
_AROUND = " .!?,:;。、'\"“”‘’「」《》"


class Verb(StrEnum):
    SAVE = "save"
    RUN = "run"
    FORGET = "forget"
    LIST = "list"


@dataclass(frozen=True)
class RoutineOrder:
    verb: Verb
    name: str = ""


def key_of(text: str) -> str:
    """The same for two sentences that differ only in case, spacing or closing punctuation."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip(_AROUND)


@cache
def _patterns() -> list[tuple[Verb, re.Pattern[str]]]:
    table = tomllib.loads((resources.ROOT / "playbook" / "routines.toml").read_text(encoding="utf-8"))
    name = f"(?P<name>.{{1,{LONGEST_NAME}}}?)"
    return [(verb, re.compile(each.replace("NAME", name))) for verb in Verb for each in table[verb]]


def read_routine_order(text: str) -> RoutineOrder | None:
    key = key_of(text)
    for verb, pattern in _patterns():
        if found := pattern.fullmatch(key):
            name = found.groupdict().get("name", "").strip(_AROUND)
            return RoutineOrder(verb, name) if name or verb is Verb.LIST else None
    return None
