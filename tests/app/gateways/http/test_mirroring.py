"""The event stream and the webhook, over real sockets."""

import asyncio
import json
from contextlib import asynccontextmanager, closing

import pytest
from starlette.requests import Request
from starlette.responses import Response

from app.core.events import Notice, Role
from app.gateways.http import webhook
from app.gateways.http.gateway import HttpGateway
from app.gateways.http.routes import events
from app.gateways.web.server import WebServer
from app.storage.database import Database
from app.storage.paths import database_path, settings_path
from app.storage.sections.http import HttpSettings
from app.storage.settings_file import load_settings
from tests.app.core.harness import Harness, in_a_loop
from tests.app.gateways.http.calling import Caller, stand_in_gateways
from tests.app.gateways.http.served import served

QUESTION = "where is the red cube?"


@asynccontextmanager
async def receiver(*statuses):
    """Answers with these statuses, and then with 200."""
    posts, answers = asyncio.Queue(), list(statuses)
    loop = asyncio.get_running_loop()

    async def app(scope, receive, send):
        if scope["type"] == "http":
            loop.call_soon_threadsafe(posts.put_nowait, (scope["path"], await Request(scope, receive).json()))
            status = answers.pop(0) if answers else 200
            await Response(status_code=status, headers={"Location": "/elsewhere"})(scope, receive, send)

    server = WebServer(app, "127.0.0.1", 0, lambda standing: None, path="/log")
    await server.start()
    yield server.url, posts
    await server.close()


@in_a_loop
async def test_both_tell_the_log_without_the_screen_and_a_slow_stream_is_dropped(monkeypatch):
    monkeypatch.setattr(events, "MOST_BEHIND", 8)
    monkeypatch.setattr(events, "MOST_STREAMS", 1)
    companion = Harness().companion
    async with receiver() as (url, posts):
        gateways = stand_in_gateways(companion, http={"port": 0, "webhook": url})
        gateway = HttpGateway(companion, gateways.settings.http, lambda standing: None, gateways)
        await gateway.start()
        async with Caller(gateways, gateway.server.url) as api:
            async with api.stream("GET", "/events") as stream:
                await api.read("/events", 429)
                companion._bulletin.post("main", Role.SIGHT, "I read: secret")
                await api.call("/chat", text=QUESTION)
                lines = stream.aiter_lines()
                data = (json.loads(line[6:]) async for line in lines if line.startswith("data: "))
                first = await anext(data)
                assert (first["type"], first["data"]["text"]) == ("command", QUESTION)
                mirrored = []
                while len(mirrored) < 3:
                    mirrored += (await posts.get())[1]["events"]
                assert mirrored[0] == first
                assert {each["type"] for each in mirrored} == {"command", "reply", "outcome"}

                monkeypatch.setattr(webhook, "MIRRORED", ())
                for _ in range(50):  # more than a socket holds
                    companion._bulletin.publish(Notice("x" * 200_000))
                while (reply := await api.send(api.build_request("GET", "/events"), stream=True)).is_error:
                    await reply.aclose()
            assert (await api.read("/openclaw/tasks")) == {"tasks": []}
            await gateway.close()
            assert await reply.aread() == b": open\n\n"  # it ends in good order


@in_a_loop
async def test_the_webhook_tries_again_follows_no_redirect_and_counts_its_losses(monkeypatch):
    monkeypatch.setattr(webhook, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(webhook, "MOST_WAITING", 2)
    monkeypatch.setattr(webhook, "MOST_AT_ONCE", 1)
    monkeypatch.setenv("ALL_PROXY", "unusable://")
    async with receiver(503, 307) as (url, posts):
        hook = webhook.Webhook(url)
        for number in range(3):
            hook.offer({"id": number, "type": "notice"})
        hook.start()
        seen = [await posts.get() for _ in range(3)]
        hook.close()
    told = [(path, body["events"][0]["id"], body["dropped"]) for path, body in seen]
    assert told == [("/log", 0, 1), ("/log", 0, 1), ("/log", 1, 2)]


@pytest.mark.parametrize("url", ["localhost:9000", "http://", "http://localhost:x", "http://me:pw@localhost"])
def test_a_webhook_is_a_web_address_without_a_password(url):
    with pytest.raises(ValueError, match="webhook"):
        HttpSettings(webhook=url)


@pytest.mark.journey
def test_the_served_app_answers_ten_clients_and_keeps_a_changed_setting(deskhand_home):
    async def send(url, client):
        async with Caller(None, url) as api:
            for number in range(10):
                await api.call("/chat", 202, text=QUESTION, client=client, id=f"{client}.{number}", wait=0)
            assert (await api.read(f"/chat/{client}.9?wait=60"))["status"] == "answered"

    async def send_all(url):
        await asyncio.gather(*(send(url, f"client{number}") for number in range(10)))
        async with Caller(None, url) as api:
            await api.call("/heartbeat/config", ack_max_chars=77)

    with served(deskhand_home) as (url, _):
        asyncio.run(send_all(url))
    assert load_settings(settings_path()).heartbeat.ack_max_chars == 77
    with closing(Database(database_path())) as database:
        assert database.execute("SELECT count(*) FROM commands WHERE turn LIKE '%answered%'") == [(100,)]
