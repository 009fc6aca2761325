import asyncio

import pytest

from app.core.wording import Wording
from app.providers.client import ModelError
from robot.phrase import Language

KEY = "sk-test-0123456789abcdef"
MESSAGES = [{"role": "user", "content": "Say it in JSON."}]
SCHEMA = {"type": "object"}


def complete(client, messages=MESSAGES):
    return asyncio.run(client.complete(messages, SCHEMA))


def stream(client, pieces=None):
    """The pieces, also collected in `pieces` for a stream that fails."""
    pieces = [] if pieces is None else pieces

    async def read():
        async for piece in client.stream(MESSAGES):
            pieces.append(piece)

    asyncio.run(read())
    return pieces


def failure(call, *arguments):
    """The cause of the ModelError, which must have words in both languages."""
    with pytest.raises(ModelError) as caught:
        call(*arguments)
    for language in Language:
        assert "rephrase" not in Wording(language).say(caught.value.reason)
    return caught.value.reason.key.removeprefix("model.error.")
