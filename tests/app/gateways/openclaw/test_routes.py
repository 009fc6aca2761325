import asyncio
from contextlib import asynccontextmanager

import httpx2
from fastapi import FastAPI

from app.gateways.openclaw.routes import router
from tests.app.core.harness import in_a_loop
from tests.app.gateways.openclaw.stand_in import TOKEN, bench_for, needs_a_shell

pytestmark = needs_a_shell


@asynccontextmanager
async def serving(stand_in):
    async with bench_for(stand_in) as bench:
        app = FastAPI()
        app.include_router(router(bench.openclaw, asyncio.get_running_loop()))
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://test") as client:
            yield bench, client


@in_a_loop
async def test_a_program_changes_nothing_and_starts_no_work_without_a_yes(stand_in):
    stand_in.write_config()
    before = stand_in.config_path.read_bytes()
    while_stopped = [
        ("POST", "/openclaw/install", None),
        ("POST", "/openclaw/setup", {"replace": True}),
        ("PATCH", "/openclaw/config", {"values": {"cron.enabled": True}}),
        ("PUT", "/openclaw/mcp", {"enabled": True}),
        ("POST", "/openclaw/skills", {"source": "@owner/tea"}),
        ("PUT", "/openclaw/skills/tea", {"enabled": True}),
    ]
    while_running = [
        ("POST", "/openclaw/tasks", {"text": "Tidy up"}),
        ("POST", "/travel/execute", {"topic": "Servos"}),
        ("POST", "/openclaw/wake", {"text": "Morning"}),
        ("POST", "/openclaw/tools/invoke", {"tool": "sessions_list"}),
    ]
    async with serving(stand_in) as (bench, client):
        bench.person.says = False
        for stand_in.is_up, requests in ((False, while_stopped), (True, while_running)):
            for method, path, body in requests:
                assert (await client.request(method, path, json=body)).status_code == 403, path
        assert len(bench.person.asked) == len(while_stopped) + len(while_running)
        assert all("HTTP" in question.reasons[0] for question in bench.person.asked)
    assert not stand_in.requests
    assert stand_in.config_path.read_bytes() == before
    assert all(call.endswith("--version") for call in stand_in.calls.splitlines())


@in_a_loop
async def test_answers_and_statuses(stand_in):
    stand_in.run("Done.", (500, "internal error"))
    async with serving(stand_in) as (bench, client):
        task = (await client.post("/openclaw/tasks", json={"text": "Tidy up", "wait": True})).json()
        assert (task["state"], task["reply"], task["origin"]) == ("answered", "Done.", "http")
        assert (await client.get(f"/openclaw/tasks/{task['id']}")).json() == task
        assert (await client.get("/openclaw/tasks")).json() == {"tasks": [task]}
        assert (await client.post("/travel/execute", json={"topic": "x", "wait": True})).status_code == 502
        assert (await client.post("/openclaw/tasks/none/cancel")).status_code == 404
        assert (await client.post("/openclaw/doctor")).json()["findings"][0]["advice"] == "Leave it."
        for path in ("/openclaw/status", "/openclaw/config"):
            response = await client.get(path)
            assert (response.status_code, TOKEN in response.text) == (200, False)

        for method, path, body, field in (
            ("POST", "/openclaw/tasks", {"text": " "}, "text"),
            ("POST", "/travel/execute", {"topic": "x", "turns": 99}, "turns"),
            ("PATCH", "/openclaw/config", {"values": {"gateway.bind": "lan"}}, "values"),
        ):
            response = await client.request(method, path, json=body)
            assert (response.status_code, response.json()["detail"][0]["loc"]) == (422, ["body", field])

        stand_in.is_up = False
        assert (await client.get("/openclaw/history")).status_code == 503
        bench.openclaw.configure(stand_in.settings(enabled=False))
        assert (await client.post("/openclaw/start")).status_code == 409
