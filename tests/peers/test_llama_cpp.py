"""Against a real llama.cpp server. tests/peers/llama_cpp.sh installs one and runs this.

A model this small misreads most sentences, so these test the protocol and the guards, never its readings.
"""

import asyncio
import os
import shutil
import socket
import subprocess
import time
from contextlib import aclosing
from pathlib import Path

import httpx2
import pytest

from app.providers import client as clients
from app.providers.chatting import chat_messages
from app.providers.client import ChatClient, Format, ModelError
from app.storage.settings import Profile
from robot.language.modelled import read_with_model
from robot.language.paraphrase import paraphrase
from robot.language.request import Request, Unread
from robot.phrase import Language
from robot.world.desk import Desk
from tests.desks import box, cube, glass

pytestmark = pytest.mark.peers

KEY = "peer-test-key"
DESK = Desk((cube("red", 0.2, 0.0), glass(), box()))
OFF_SCHEMA = {f"model.unread.{cause}" for cause in ("shape", "extra", "missing", "invented", "unknown_word")}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    program, model = (
        os.environ.get("LLAMA_SERVER") or shutil.which("llama-server"),
        os.environ.get("LLAMA_GGUF"),
    )
    if not program or not model:
        pytest.skip("needs llama-server on PATH or in LLAMA_SERVER, and a model's path in LLAMA_GGUF")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    options = (
        f"--host 127.0.0.1 --port {port} --api-key {KEY} --jinja --threads 1 --parallel 1 --ctx-size 2048"
    )
    with log.open("w") as output:
        server = subprocess.Popen([program, "-m", model, *options.split()], stdout=output, stderr=output)
    try:
        wait_until_loaded(server, port, log)
        yield Profile(
            preset="llamacpp", base_url=f"http://127.0.0.1:{port}/v1", model=Path(model).stem, timeout=600
        )
    finally:
        server.kill()
        server.wait()


def wait_until_loaded(server, port, log):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).raise_for_status()
            return
        except httpx2.HTTPError:
            time.sleep(0.2)
    pytest.fail(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")


@pytest.fixture
def client(profile):
    return ChatClient("peer", profile, lambda: KEY, is_strict=True)


@pytest.mark.parametrize(
    ("key", "outcome"), [(KEY, "model.connected"), ("wrong", "model.error.unauthorised")]
)
def test_the_connection_test(profile, key, outcome):
    assert asyncio.run(clients.test_connection(profile, key)).key == outcome


@pytest.mark.parametrize(
    "text", ["the red cube belongs in the box", "fetch me the banana", "把玻璃杯收进盒子"]
)
def test_the_server_holds_a_reading_to_the_schema(client, text):
    result = asyncio.run(read_with_model(client, text, DESK, Language.ENGLISH))
    (exchange,), meaning = result.exchanges, result.meaning
    print(text, "->", exchange.text, exchange.tokens_in, exchange.tokens_out, f"{exchange.seconds:.0f} s")
    assert (exchange.format, result.repairs) == (Format.SCHEMA, ())
    assert exchange.tokens_in > 0 and exchange.tokens_out > 0
    assert not (isinstance(meaning, Unread) and meaning.reason.key in OFF_SCHEMA)
    assert not isinstance(meaning, Request) or paraphrase(meaning, Language.ENGLISH)


def test_a_prompt_beyond_the_context_has_its_own_message(client):
    with pytest.raises(ModelError, match="too_long"):
        asyncio.run(read_with_model(client, "1 2 3 4 " * 900, DESK, Language.ENGLISH))


def test_a_reply_that_runs_out_of_tokens_is_not_used(client, monkeypatch):
    monkeypatch.setattr(clients, "MOST_TOKENS", 3)
    with pytest.raises(ModelError, match="truncated"):
        asyncio.run(
            client.complete(
                [{"role": "user", "content": "Hi"}],
                {"type": "array", "minItems": 9, "items": {"type": "integer"}},
            )
        )


def test_conversation_streams_and_the_server_is_free_after_cancelling(client, profile):
    async def talk():
        greeting = [piece async for piece in client.stream([{"role": "user", "content": "Say hello."}])]
        story = client.stream(chat_messages("Tell me a very long story.", Language.ENGLISH, (), None, DESK))
        async with aclosing(story):
            opening = [await anext(story) for _ in range(3)]
        return greeting, opening, await clients.test_connection(profile, KEY)

    greeting, opening, afterwards = asyncio.run(talk())
    assert all(greeting) and all(opening)
    assert afterwards.key == "model.connected"
