"""A chat model behind any OpenAI-compatible server."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from app.core.clock import Clock, SystemClock
from app.providers import filters
from app.providers.failures import Rejection, adapted, explain
from app.providers.presets import PRESETS, Quirks, address_of
from app.providers.relay import Relay
from app.storage.secrets import Key, origin_of
from app.storage.settings import Profile
from robot.language.modelled.model import Exchange, Format, Message, ModelError, Schema
from robot.language.modelled.reply import decode
from robot.phrase import Phrase

if TYPE_CHECKING:
    from app.providers.wire import Wire

__all__ = ["ChatClient", "Exchange", "Format", "Message", "ModelError", "test_connection", "try_client"]

MOST_TOKENS = 4096  # of a reply, its reasoning included
LONGEST_STREAM = 100_000  # characters, for a server that ignores the limit

_FINISHED = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")
_PROBE: Message = {"role": "user", "content": 'Reply with this JSON and nothing else: {"ok": true}'}
_PROBE_SCHEMA: Schema = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}

Item = TypeVar("Item")


class ChatClient:
    """Each call has its own connection and thread, so none blocks the loop. Failures raise ModelError."""

    def __init__(
        self,
        name: str,
        profile: Profile,
        find_key: Callable[[], str | None] = lambda: None,
        *,
        is_strict: bool = False,
        clock: Clock | None = None,
    ) -> None:
        self.name = name
        self.confirm_readings = profile.confirm_readings
        self.is_strict = is_strict
        self._profile = profile
        self._address = address_of(profile)
        self._find_key = find_key
        self._clock = clock or SystemClock()
        self._quirks = PRESETS[profile.preset].quirks
        self._reasons_untagged = self._quirks.reasons_untagged
        self._calls: set[Relay[Any]] = set()

    @property
    def destination(self) -> str:
        return f"{self._profile.model} @ {origin_of(self._address)}"

    def describe(self) -> dict[str, object]:
        """Its settings, for a trace or a report. It holds no secret."""
        return {
            "name": self.name,
            "preset": self._profile.preset,
            "base_url": self._address if _is_plain_address(self._address) else None,
            "model": self._profile.model,
            "timeout": self._profile.timeout,
            "confirm_readings": self.confirm_readings,
            "strict": self.is_strict,
            "response_format": self._quirks.formats[0].value,
            "temperature": 0 if self._quirks.takes_temperature else None,
            "max_tokens": MOST_TOKENS,
        }

    async def complete(self, messages: Sequence[Message], schema: Schema) -> Exchange:
        """A whole reply, held to the schema if the server can do that. The caller must still validate it."""
        (exchange,) = [each async for each in self._relayed(self._complete(messages, schema))]
        return exchange

    def stream(self, messages: Sequence[Mapping[str, object]]) -> AsyncGenerator[str]:
        """A reply as it is written. Cancelling or closing it hangs up on the server."""
        return self._relayed(self._stream(messages))

    async def aclose(self) -> None:
        """End the calls that are under way."""
        for call in self._calls:
            call.interrupt(self._error("closed"))

    async def _relayed(self, source: AsyncGenerator[Item]) -> AsyncGenerator[Item]:
        call = Relay(source)
        self._calls.add(call)
        try:
            async with aclosing(call.items()) as items:
                async for item in items:
                    yield item
        finally:
            self._calls.discard(call)

    # Everything below runs on the call's own thread.

    async def _complete(self, messages: Sequence[Message], schema: Schema) -> AsyncGenerator[Exchange]:
        async with self._connected() as wire, asyncio.timeout(self._profile.timeout):
            started, tried = self._clock.monotonic(), [self._quirks]
            while True:
                try:
                    completion = await wire.post(self._body(messages, tried[-1], schema))
                    break
                except Rejection as rejection:
                    tried.append(_next_try(tried, rejection, may_fall_back=not self.is_strict))
        self._quirks = tried[-1]
        choice, usage = completion.choices[0], completion.usage
        raw = filters.without_key(choice.message.content or "", wire.key)
        text = filters.without_reasoning(raw)
        exchange = Exchange(
            messages=tuple(
                {**each, "content": filters.without_key(each["content"], wire.key)} for each in messages
            ),
            raw=raw,
            text=text or "",
            format=tried[-1].formats[0],
            tokens_in=usage.prompt_tokens if usage else None,
            tokens_out=usage.completion_tokens if usage else None,
            seconds=self._clock.monotonic() - started,
        )
        ending = "content_filter" if choice.message.refusal else choice.finish_reason or "stop"
        if fault := _fault(ending, is_reasoning=text is None, has_spoken=bool(text)):
            raise self._error(fault, exchange)
        # A reply held to a format cannot reason aloud, so it proves little about a model named for it.
        is_telling = exchange.format is Format.TEXT or not filters.is_named_for_reasoning(self._profile.model)
        if filters.has_untagged_reasoning(raw):
            self._reasons_untagged = True
        elif is_telling and self._reasons_untagged is None:
            self._reasons_untagged = False
        yield exchange

    async def _stream(self, messages: Sequence[Mapping[str, object]]) -> AsyncGenerator[str]:
        async with self._connected() as wire:
            sieve = filters.Sieve(wire.key, may_begin_untagged=self._reasons_untagged is not False)
            tried, ending, received = [self._quirks], None, 0
            while True:
                try:
                    async with aclosing(wire.stream(self._body(messages, tried[-1]))) as choices:
                        async for choice in choices:
                            piece, ending = choice.delta.content or "", choice.finish_reason or ending
                            if choice.delta.reasoning or choice.delta.reasoning_content:
                                sieve.trust()
                            if (received := received + len(piece)) > LONGEST_STREAM:
                                raise self._error("truncated")
                            if shown := sieve.feed(piece):
                                yield shown
                    break
                except Rejection as rejection:
                    if received:
                        raise
                    tried.append(_next_try(tried, rejection, may_fall_back=False))
        self._quirks = replace(self._quirks, token_limit_field=tried[-1].token_limit_field)
        if ending in _FINISHED:
            self._reasons_untagged = self._reasons_untagged or sieve.saw_untagged
            if rest := sieve.finish():
                yield rest
        if fault := _fault(ending, is_reasoning=sieve.is_reasoning, has_spoken=sieve.has_spoken):
            raise self._error(fault)

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[Wire]:
        if not _is_plain_address(self._address):
            raise ModelError(Phrase("model.error.bad_address"))
        if not self._profile.model.strip():
            raise self._error("no_model")
        key = self._key()
        from app.providers.wire import connect

        await asyncio.sleep(0)  # a call that was cancelled meanwhile sends nothing
        try:
            async with connect(self._address, key, self._profile.timeout) as wire:
                yield wire
        except TimeoutError:
            raise self._error("slow") from None
        except Rejection as rejection:
            server, model = origin_of(self._address), self._profile.model
            raise ModelError(explain(rejection, server, model, is_strict=self.is_strict)) from None

    def _key(self) -> str:
        found = self._find_key() or ""
        if isinstance(found, Key) and not found.may_go_to(self._address):
            raise self._error("other_key")
        key = found.strip()
        if not key and PRESETS[self._profile.preset].needs_key:
            raise self._error("no_key")
        if not (key.isascii() and key.isprintable()):
            raise self._error("bad_key")
        return key

    def _body(
        self, messages: Sequence[Mapping[str, object]], quirks: Quirks, schema: Schema | None = None
    ) -> Mapping[str, object]:
        body = {
            "model": self._profile.model.strip(),
            "messages": list(messages),
            quirks.token_limit_field: MOST_TOKENS,
        }
        if schema is None:
            return body
        if quirks.takes_temperature:
            body["temperature"] = 0
        if quirks.formats[0] is Format.SCHEMA:
            wanted = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": wanted}
        elif quirks.formats[0] is Format.OBJECT:
            body["response_format"] = {"type": "json_object"}
        return body

    def _error(self, cause: str, *exchanges: Exchange) -> ModelError:
        values = {
            "server": origin_of(self._address),
            "model": self._profile.model,
            "seconds": self._profile.timeout,
        }
        return ModelError(Phrase(f"model.error.{cause}", **values), exchanges)


async def test_connection(profile: Profile, key: str | None) -> Phrase:
    return await try_client(ChatClient(profile.model, profile, lambda: key))


async def try_client(client: ChatClient) -> Phrase:
    """Asks the model one small question, and says how that went. Only "model.connected" is a success."""
    model = client.describe()["model"]
    try:
        exchange = await client.complete([_PROBE], _PROBE_SCHEMA)
    except ModelError as error:
        return error.reason
    if decode(exchange.text) is None:
        return Phrase("model.error.not_json", model=model)
    return Phrase("model.connected", model=model, seconds=max(exchange.seconds, 0.1))


def _is_plain_address(address: str) -> bool:
    """A password or a query in the address would be a secret in the settings file and in every message."""
    try:
        parts = urlsplit(address)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and not set(address) & set("@?# ")


def _next_try(tried: Sequence[Quirks], rejection: Rejection, *, may_fall_back: bool) -> Quirks:
    quirks = adapted(tried[-1], rejection, may_fall_back=may_fall_back)
    if quirks is None or quirks in tried:
        raise rejection
    return quirks


def _fault(ending: str | None, *, is_reasoning: bool, has_spoken: bool) -> str | None:
    if ending is None:
        return "dropped"
    if ending in ("content_filter", "refusal"):
        return "declined"
    if ending not in _FINISHED or is_reasoning:
        return "truncated"
    return None if has_spoken else "empty"
