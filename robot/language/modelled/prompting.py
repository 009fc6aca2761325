"""Builds the prompt that asks a model to read a sentence. The wording is in resources/prompts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from string import Template

import resources
from robot.language.modelled.inventory import Inventory
from robot.language.modelled.model import Message

MOST_TURNS = 8
LONGEST_TURN = 600  # characters


@cache
def _template(name: str) -> Template:
    return Template((resources.ROOT / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip())


def fill(name: str, /, **values: str) -> str:
    return _template(name).substitute(values)


def latest_turns(recent: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Few and short enough for a small model, and with no role but "user" and "assistant"."""
    return [
        ("user" if role == "user" else "assistant", said[:LONGEST_TURN])
        for role, said in recent[-MOST_TURNS:]
        if said.strip()
    ]


def reading_messages(text: str, inventory: Inventory, recent: Sequence[tuple[str, str]]) -> list[Message]:
    """The instructions never change, so a server can keep them cached."""
    earlier = "\n".join(f"{role}: {_quoted(said)}" for role, said in latest_turns(recent)) or "(nothing)"
    question = fill("read_message", desk=inventory.listing(), earlier=earlier, text=_quoted(text))
    return [{"role": "system", "content": fill("read")}, {"role": "user", "content": question}]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
