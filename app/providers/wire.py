"""One connection to a server, through `openai`. Importing this is slow: do it off the event loop."""

from __future__ import annotations

import gc
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import httpx2
import openai
from pydantic import BaseModel, Field

from app.providers.failures import Rejection
from app.providers.filters import without_key
from app.providers.loopback import is_loopback
from app.storage.secrets import origin_of
from robot.language.modelled.model import ModelError
from robot.phrase import Phrase

LONGEST_CONNECT = 10.0  # s

_PATH = "/chat/completions"
_HEADERS = {"host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"}

for _library in ("httpx2", "httpcore2", "openai"):  # their chatter quotes what servers send
    logging.getLogger(_library).setLevel(logging.WARNING)
gc.freeze()  # each full collection over all that `openai` has made would stall the loop, from any thread


class Said(BaseModel):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Said = Said()
    delta: Said = Said()
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Chunk(BaseModel):
    choices: list[Choice] | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


@dataclass(frozen=True)
class Wire:
    """Raises Rejection for an error that the server sent, TimeoutError, or else ModelError."""

    sdk: openai.AsyncOpenAI
    server: str
    key: str = ""

    def __repr__(self) -> str:
        return f"<wire to {self.server}>"

    async def post(self, body: Mapping[str, object]) -> Completion:
        with self.translated_errors():
            response = await self.sdk.post(_PATH, cast_to=httpx2.Response, body=body)
            return Completion.model_validate_json(response.content)

    async def stream(self, body: Mapping[str, object]) -> AsyncGenerator[Choice]:
        with self.translated_errors():
            chunks = await self.sdk.post(
                _PATH,
                cast_to=object,
                body={**body, "stream": True},
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            async with chunks:
                if "text/event-stream" not in chunks.response.headers.get("content-type", ""):
                    whole = Completion.model_validate_json(await chunks.response.aread()).choices[0]
                    yield Choice(delta=whole.message, finish_reason=whole.finish_reason or "stop")
                    return
                async for chunk in chunks:
                    for choice in (Chunk.model_validate(chunk).choices or [])[:1]:
                        yield choice

    @contextmanager
    def translated_errors(self) -> Iterator[None]:
        """The library's errors are dropped, not chained: they hold the request, and so the key."""
        try:
            yield
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIError) else error
            if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
                raise TimeoutError from None
            was_reached = isinstance(cause, httpx2.ReadError | httpx2.RemoteProtocolError)
            key = "model.error.dropped" if was_reached else "model.error.unreachable"
            raise ModelError(Phrase(key, server=self.server)) from None
        except openai.APIError as error:
            status = error.status_code if isinstance(error, openai.APIStatusError) else 500
            message = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            body, message = (without_key(str(each or ""), self.key) for each in (error.body, message))
            raise Rejection(status, body, message) from None
        except (ValueError, RecursionError):
            raise ModelError(Phrase("model.error.not_an_api", server=self.server)) from None


@asynccontextmanager
async def connect(address: str, key: str, patience: float) -> AsyncIterator[Wire]:
    """`patience` is the longest silence to put up with, in seconds."""

    async def sign(request: httpx2.Request) -> None:
        # The library adds an organisation, a project and other secrets from the environment, for any server.
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if key:
            request.headers["Authorization"] = f"Bearer {key}"

    server = origin_of(address)
    try:
        http = openai.DefaultAsyncHttpxClient(
            trust_env=not is_loopback(httpx2.URL(address).host),
            follow_redirects=False,
            event_hooks={"request": [sign]},
        )
    except httpx2.InvalidURL:
        raise ModelError(Phrase("model.error.bad_address")) from None
    except (ImportError, ValueError, OSError):  # a SOCKS proxy, a malformed one, or missing certificates
        raise ModelError(Phrase("model.error.proxy", server=server)) from None
    timeout = httpx2.Timeout(patience, connect=min(patience, LONGEST_CONNECT))
    async with openai.AsyncOpenAI(
        api_key="see sign()", base_url=address, timeout=timeout, max_retries=0, http_client=http
    ) as sdk:
        yield Wire(sdk, server, key)
