"""Asks a model what a sentence means, and believes only what can be checked."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from robot.language.modelled.checking import Checker, Invalid
from robot.language.modelled.converting import Converter
from robot.language.modelled.inventory import Inventory
from robot.language.modelled.model import ChatModel, Exchange, Message, ModelError, Schema
from robot.language.modelled.prompting import LONGEST_TURN, fill, reading_messages
from robot.language.modelled.reply import Decoded, decode
from robot.language.modelled.schema import KINDS, reply_schema
from robot.language.parser import LONGEST_MESSAGE
from robot.language.request import Request, Unread
from robot.phrase import Language, Phrase
from robot.world.desk import Desk
from robot.world.memory import Memory


@dataclass(frozen=True)
class Conversation:
    """Ordinary talk, or a question for the chat model: nothing for the arm."""


Meaning = Request | Conversation | Unread


@dataclass(frozen=True)
class ModelReading:
    meaning: Meaning
    repairs: tuple[Phrase, ...] = ()
    exchanges: tuple[Exchange, ...] = ()


async def read_with_model(
    model: ChatModel,
    text: str,
    desk: Desk,
    language: Language,
    recent: Sequence[tuple[str, str]] = (),
    memory: Memory | None = None,
) -> ModelReading:
    """`recent` holds the earlier (role, text) turns, oldest first. Raises ModelError."""
    if len(text) > LONGEST_MESSAGE:
        return ModelReading(Unread(Phrase("language.unread.too_long", limit=f"{LONGEST_MESSAGE:,}")))
    if not text.strip():
        return ModelReading(Unread(Phrase("language.unread.empty")))
    inventory = Inventory(desk, language, memory)
    # Relating every thing to every other takes too long for the loop on a crowded desk.
    messages = await asyncio.to_thread(reading_messages, text, inventory, tuple(recent))
    decoded, exchanges = await _ask_for_json(model, messages, reply_schema(inventory.labels))
    meaning, repairs = await asyncio.to_thread(_interpret, decoded, inventory, bool(recent))
    return ModelReading(meaning, repairs, exchanges)


async def _ask_for_json(
    model: ChatModel, messages: list[Message], schema: Schema
) -> tuple[Decoded, tuple[Exchange, ...]]:
    """Only a reply that is not JSON gets a second try. Told that a thing is absent, a model picks another."""
    exchanges: tuple[Exchange, ...] = ()
    for _ in range(1 if model.is_strict else 2):
        try:
            exchange = await model.complete(messages, schema)
        except ModelError as error:
            raise ModelError(error.reason, (*exchanges, *error.exchanges)) from None
        exchanges += (exchange,)
        if (decoded := decode(exchange.text)) is not None:
            return decoded, exchanges
        messages = [
            *messages,
            {"role": "assistant", "content": exchange.text[:LONGEST_TURN]},
            {"role": "user", "content": fill("read_again")},
        ]
    raise ModelError(Phrase("model.error.not_json", model=model.name), exchanges)


def _interpret(
    decoded: Decoded, inventory: Inventory, has_history: bool
) -> tuple[Meaning, tuple[Phrase, ...]]:
    check = Checker(inventory)
    try:
        fields = check.record(decoded.value)
        check.has_exactly(fields, ("kind", "steps"))
        kind = check.word(fields["kind"], KINDS)
        if kind == "unclear":
            raise Invalid("unclear")
        clauses = Converter(inventory, check, has_history=has_history).clauses(fields["steps"])
        if (kind == "request") != bool(clauses):
            raise Invalid("contradiction")
    except Invalid as fault:
        return Unread(fault.reason), ()
    unwrapped = (Phrase("model.repair.fence"),) if decoded.was_fenced else ()
    return Request(clauses) if clauses else Conversation(), (*unwrapped, *check.repairs)
