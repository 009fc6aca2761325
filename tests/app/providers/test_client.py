import asyncio
import socket
import subprocess
import sys

import pytest

from app.core.wording import Wording
from app.providers import client as clients
from app.providers.client import ChatClient, Format, ModelError
from app.providers.profiles import chat_model
from app.storage.settings import Profile
from robot.phrase import Language
from tests.app.providers.helpers import KEY, MESSAGES, SCHEMA, complete, failure, stream
from tests.scripted_server import Fault, HangUp, Raw, Reply, ScriptedServer, Silence

JSON = {"Content-Type": "application/json"}
EVENTS = {"Content-Type": "text/event-stream"}


def client_of(server, is_strict=False, **fields):
    return ChatClient("test", server.profile(**fields), lambda: KEY, is_strict=is_strict)


def introduced(server, **fields):
    """A client that has had one reply, as it has when a conversation begins."""
    client = client_of(server, **fields)
    server.replies.appendleft("{}")
    complete(client)
    server.asked.clear()
    return client


def test_an_exchange_records_what_was_asked_and_answered(server):
    server.queue('{"a": 1}')
    exchange = complete(client_of(server))
    assert (exchange.messages, exchange.text, exchange.format) == (tuple(MESSAGES), '{"a": 1}', Format.SCHEMA)
    assert (exchange.tokens_in, exchange.tokens_out) == (11, 7)
    assert exchange.seconds > 0
    wanted = server.requests[0].body["response_format"]["json_schema"]
    assert (wanted["strict"], wanted["schema"]) == (True, SCHEMA)


@pytest.mark.parametrize(
    ("rejects", "asked"),
    [
        (["json_schema"], ["json_schema", "json_object", "json_object"]),
        (["json_schema", "json_object"], ["json_schema", "json_object", "text", "text"]),
    ],
)
def test_it_falls_back_to_a_format_that_works_and_remembers_it(server, rejects, asked):
    server.rejects = rejects
    server.queue("{}", "{}")
    client = client_of(server)
    assert complete(client).format == complete(client).format == client.describe()["response_format"]
    assert [request.format for request in server.requests] == asked


def test_a_fallback_that_did_not_help_is_forgotten(server):
    server.queue(Fault(400), Fault(400), Fault(400), "{}")
    client = client_of(server)
    assert failure(complete, client) == "rejected"
    assert complete(client).format is Format.SCHEMA


def test_strict_mode_does_not_fall_back(server):
    server.rejects = ["json_schema"]
    assert failure(complete, client_of(server, is_strict=True)) == "strict_format"
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("preset", "rejects", "asked"),
    [("deepseek", [], ["json_object"]), ("lmstudio", ["json_schema"], ["json_schema", "text"])],
)
def test_a_preset_skips_the_format_that_its_server_rejects(server, preset, rejects, asked):
    server.rejects = rejects
    server.queue("{}")
    complete(client_of(server, preset=preset))
    assert [request.format for request in server.requests] == asked


@pytest.mark.parametrize("call", [complete, stream])
@pytest.mark.parametrize(
    ("preset", "rejected", "accepted"),
    [("custom", "max_tokens", "max_completion_tokens"), ("openai", "max_completion_tokens", "max_tokens")],
)
def test_it_learns_how_the_server_spells_the_token_limit(server, call, preset, rejected, accepted):
    server.rejects = [rejected]
    server.queue("{}", "{}")
    client = client_of(server, preset=preset)
    call(client)
    call(client)
    assert [accepted in request.body for request in server.requests] == [False, True, True]


def test_a_refused_temperature_is_dropped_and_the_schema_kept(server):
    server.rejects = ["temperature"]
    server.queue("{}")
    assert complete(client_of(server)).format is Format.SCHEMA


def test_a_server_that_takes_neither_token_limit_is_not_asked_for_ever(server):
    server.rejects = ["max_tokens", "max_completion_tokens"]
    assert failure(complete, client_of(server)) == "rejected"
    assert len(server.requests) == 2


@pytest.mark.parametrize("piece", [1, 3, 100])
@pytest.mark.parametrize(
    ("text", "reasoning"),
    [("<think>hmm {}</think>\n\na < b", ""), ("hmm {}</think>a < b", ""), ("a < b", "hmm")],
)
def test_reasoning_is_never_shown(server, text, reasoning, piece):
    server.queue(*[Reply(text, reasoning=reasoning, piece=piece)] * 4)
    client = client_of(server)
    assert "".join(stream(client)) == "".join(stream(client)) == "a < b"
    exchange = complete(client)
    assert (exchange.text, exchange.raw) == ("a < b", text)
    assert "".join(stream(client)) == "a < b"


def test_a_clean_reply_under_a_schema_does_not_clear_a_reasoning_model(server):
    server.queue("hmm, let me see</think>Hello")
    assert "".join(stream(introduced(server, model="deepseek-r1-distill"))) == "Hello"


@pytest.mark.parametrize("call", [complete, stream])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Fault(401), "unauthorised"),
        (Fault(403), "unauthorised"),
        (Fault(429), "rate_limited"),
        (Fault(429, code="insufficient_quota"), "no_credit"),
        (Fault(402, "Insufficient Balance"), "no_credit"),
        (Fault(404, 'model "scripted" not found, try pulling it first'), "unknown_model"),
        (Fault(400, "Model Not Exist"), "unknown_model"),
        (Fault(400, "the request exceeds the available context size"), "too_long"),
        (Fault(503, "Loading model"), "server"),
        (Raw("<h1>Bad Gateway</h1>", 502), "server"),
        (Raw("Not Found", 404), "wrong_address"),
        (Raw("<h1>Log in to the Wi-Fi</h1>"), "not_an_api"),
        (Raw('{"choices": []}', headers=JSON), "not_an_api"),
        (Raw('{"choices": [{"message": {"content": 5}}]}', headers=JSON), "not_an_api"),
        (Raw("data: {oops\n\n", headers=EVENTS), "not_an_api"),
        (HangUp(), "dropped"),
        (Reply("{}", "length"), "truncated"),
        (Reply("", "length", reasoning="hmm"), "truncated"),
        (Reply("<think>and so {}"), "truncated"),
        (Reply("{}", "content_filter"), "declined"),
        (Reply(" \n"), "empty"),
    ],
)
def test_each_failure_has_its_own_message(server, call, reply, cause):
    server.queue(reply)
    assert failure(call, client_of(server)) == cause
    assert len(server.requests) == 1


@pytest.mark.parametrize("call", [complete, stream])
def test_a_slow_server_is_given_up_on(server, call):
    server.queue(Silence())
    profile = server.profile().model_copy(update={"timeout": 0.3})
    assert failure(call, ChatClient("test", profile)) == "slow"


@pytest.mark.parametrize("call", [complete, stream])
def test_a_server_that_is_not_listening_is_unreachable(call):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        profile = Profile(base_url=f"http://127.0.0.1:{reserved.getsockname()[1]}/v1", model="m", timeout=5)
        assert failure(call, ChatClient("test", profile)) == "unreachable"


@pytest.mark.parametrize(
    "address", ["", "{host}/v1", "ftp://{host}", "http://[", "http://me:pw@{host}", "http://{host}?key=1"]
)
def test_a_malformed_address_is_neither_used_nor_shown(server, address):
    client = client_of(server, base_url=address.format(host=server.url.split("/")[2]))
    assert failure(complete, client) == "bad_address"
    assert client.describe()["base_url"] is None


def test_a_profile_without_a_model_sends_nothing(server):
    assert failure(complete, client_of(server, model=" ")) == "no_model"
    assert server.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("Half of it", None), "dropped"),
        (Reply("Half of it", "length"), "truncated"),
        (
            Raw(
                'data: {"choices": [{"delta": {"content": "Half of it"}}]}\n\n'
                'data: {"error": {"message": "x"}}\n\n',
                headers=EVENTS,
            ),
            "server",
        ),
    ],
)
def test_a_stream_that_breaks_off_says_so_after_what_it_had(server, reply, cause):
    server.queue(reply)
    pieces = []
    assert failure(stream, introduced(server), pieces) == cause
    assert "".join(pieces) == "Half of it"


@pytest.mark.parametrize(("preset", "pieces"), [("openai", ["Hell", "o"]), ("vllm", ["Hello"])])
def test_a_first_reply_is_held_back_only_where_it_might_be_reasoning(server, preset, pieces):
    server.queue("Hello", "Hello")
    client = client_of(server, preset=preset)
    assert (stream(client), stream(client)) == (pieces, ["Hell", "o"])


def test_a_server_that_cannot_stream_still_answers(server):
    server.queue(Raw('{"choices": [{"message": {"content": "你好"}}]}', headers=JSON))
    assert stream(client_of(server)) == ["你好"]


def test_a_stream_arrives_in_pieces_and_cancelling_hangs_up(server):
    server.queue(Reply("Once upon", stalls=True))
    client = introduced(server)

    async def listen():
        pieces = client.stream(MESSAGES)
        assert [await anext(pieces) for _ in range(3)] == ["Once", " upo", "n"]
        waiting = asyncio.ensure_future(anext(pieces))
        await asyncio.sleep(0)
        waiting.cancel()
        assert await asyncio.to_thread(server.client_left.wait, 10)

    asyncio.run(listen())


def test_closing_ends_a_call_that_is_under_way(server):
    server.queue(Silence())
    client = client_of(server)

    async def close_early():
        call = asyncio.create_task(client.complete(MESSAGES, SCHEMA))
        await asyncio.to_thread(server.asked.wait, 10)
        await client.aclose()
        with pytest.raises(ModelError, match="closed"):
            await call

    asyncio.run(close_early())
    assert server.client_left.wait(10)


def test_loopback_bypasses_a_proxy(server, monkeypatch):
    with ScriptedServer() as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "elsewhere")
        server.queue("{}")
        assert complete(client_of(server)).text == "{}"
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("reply", "words"),
    [('{"ok": true}', "Connected: scripted"), ("Sure!", "did not answer in JSON"), (Fault(401), "API key")],
)
def test_the_connection_test_says_how_it_went(server, reply, words):
    server.queue(reply)
    assert words in Wording(Language.ENGLISH).say(asyncio.run(clients.test_connection(server.profile(), KEY)))
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_nothing_slow_is_imported_at_the_start_or_on_the_loop(server, monkeypatch):
    code = """
import asyncio, sys, threading
import app.cli.main, app.core.assembly, app.manual, app.providers.chatting
from app.providers.profiles import chat_model
from app.storage.settings import Settings

SLOW, on_the_loop = {"openai", "keyring", "httpx2"}, []
client = chat_model(Settings())
print(SLOW & set(sys.modules))
sys.addaudithook(
    lambda event, details: event == "import"
    and threading.current_thread() is threading.main_thread()
    and details[0].split(".")[0] in SLOW
    and on_the_loop.append(details[0])
)
print(asyncio.run(client.complete([], {})).text, on_the_loop)
"""
    server.queue("{}")
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["set()", "{}", "[]"]


def test_describing_a_model_needs_no_server_and_no_keyring(server, ring):
    described = chat_model(server.settings(strict=True, confirm_readings=False)).describe()
    assert described.items() >= {"base_url": server.url, "strict": True, "confirm_readings": False}.items()
    assert server.requests == ring.readers == []
