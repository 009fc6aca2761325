"""Deskhand's own routes."""

import asyncio
import re

import pytest

import resources
from app.core.events import Confirmation
from app.core.turn import Turn
from app.gateways.http.window import Window
from tests.app.core.harness import Harness, in_a_loop
from tests.app.gateways.http.calling import api_of
from tests.emulated import owner_of_an_arm

RED = "put the red cube in the box"
JSON = {"Content-Type": "application/json"}


@in_a_loop
async def test_a_command_is_followed_from_its_receipt_to_its_trace():
    desk = Harness()
    async with api_of(desk.companion) as api:
        assert (await api.call("/chat", 202, text=RED, id="a", wait=0)).keys() == {"id", "stage", "text"}
        ended = await api.read("/chat/a?wait=50")
        assert ended["status"] == "done", ended["reply"]
        assert ended.keys() == {"id", "stage", *Turn.__annotations__}
        assert await api.call("/chat", text=RED, id="a") == ended
        assert await api.fault("/chat", 409, text="wave", id="a") == "id"
        things = (await api.read("/state"))["things"]
        assert [thing["id"] for thing in things if thing["in"]] == ["red_cube"]
        (trace,) = (await api.read("/traces"))["traces"]
        assert "step" in {each["phase"] for each in (await api.read(f"/traces/{trace['id']}"))["moments"]}
        assert (await api.call("/chat", text="wave", expires="1999-01-01T00:00:00Z"))["status"] == "cancelled"
        assert (await api.call("/chat", text="wave", plan_only=True))["status"] == "planned"


@in_a_loop
async def test_a_caller_can_withdraw_but_not_approve():
    desk = Harness()
    desk.companion.offer_to_ask()
    async with api_of(desk.companion) as api:
        await api.call("/chat", 202, text="pick up the glass", id="glass", wait=0)
        await api.call("/chat", 202, text=RED, id="red", wait=0)
        await desk.until(lambda: desk.all(Confirmation))
        assert (await api.call("/pause"))["status"] == "done"
        work = await api.read("/tasks")
        assert (work["tasks"][0]["origin"], work["commands"][0]["id"]) == ("http", "glass")
        assert (await api.call("/resume"))["status"] == "done"
        assert (await api.call("/chat", text="yes"))["status"] == "refused"
        assert (await api.call("/chat/red/cancel"))["status"] == "cancelled"
        await api.call("/cancel", all=True)
        assert (await api.read("/chat/glass?wait=50"))["status"] == "cancelled"
        assert not desk.moved


@in_a_loop
async def test_stop_gets_past_the_rate_limit_in_every_form():
    desk = Harness()
    async with api_of(desk.companion, http={"requests_per_minute": 1}) as api:
        await api.call("/chat", 202, text=RED, wait=0)
        await desk.until_reaching()
        await api.call("/chat", 429, text="wave")
        await api.call("/chat", text="停！")
        await desk.until(lambda: desk.arm.halt)
        await api.call("/chat", text="please stop")
        assert (await api.post("/stop", content="{", headers=JSON)).status_code == 200
        await api.call("/tools/stop")


@in_a_loop
async def test_bad_input_is_refused_with_its_field():
    async with api_of(Harness().companion) as api:
        for path, body, field in [
            ("/chat", "{}", "text"),
            ("/chat", '{"text": "wave", "planonly": true}', "planonly"),
            ("/chat", '{"text": "wave", "plan_only": "no"}', "plan_only"),
            ("/chat", r'{"text": "\ud83d"}', "text"),
            ("/chat", r'{"text": "wave", "\ud83d": 1}', "\ufffd"),
            ("/chat", '{"text": "wave", "wait": NaN}', "wait"),
            ("/chat", '{"text": "wave", "wait": 1e999}', "wait"),
            ("/chat", '{"text": "wave", "wait": ' + "9" * 400 + "}", "wait"),
            ("/chat", '{"text": "wave", "wait": ' + "9" * 5000 + "}", "body"),
            ("/chat", '{"text": "wave", "expires": "2030-01-01T00:00"}', "expires"),
            ("/chat", '{"text": "wave", "expires": "9999-12-31T23:59:59-23:00"}', "expires"),
            ("/chat", "[" * 5000, "body"),
            ("/chat", b"\xff{", "body"),
            ("/scenes", '{"scene": {"objects": [{"id": "a"}]}}', "scene"),
            ("/scenes", '{"scene": 5}', "scene"),
            ("/tools/ask", '{"txet": "wave"}', "txet"),
            ("/tools/ask", "[]", "arguments"),
            ("/evaluate", '{"episodes": 21}', "episodes"),
        ]:
            reply = await api.post(path, content=body, headers=JSON)
            assert (reply.status_code, reply.json()["detail"].partition(":")[0]) == (400, field), body[:60]
        assert "Content-Type" in (await api.post("/chat", content='{"text": "wave"}')).text
        assert (await api.read(f"/traces/{2**70}", 400))["detail"].startswith("id")
        assert (await api.delete("/scenes")).headers["Allow"] == "GET, POST"


@in_a_loop
async def test_scenes_are_presets_or_inline_and_never_files():
    desk, noted = Harness(), []
    async with api_of(desk.companion) as api:
        api.gateways.window = Window(set_mode=print, note_scene=noted.append)
        mine = await api.read("/scenes/current")
        assert "empty" in (await api.read("/scenes"))["scenes"]
        assert (await api.call("/scenes", scene="empty"))["things"] == []
        await api.call("/scenes", scene=mine)
        assert [thing.id for thing in desk.companion.desk.things] == [each["id"] for each in mine["objects"]]
        assert [setup.source for setup in noted] == ["empty", None]
        assert await api.fault("/scenes", 404, scene=str(resources.ROOT / "scenes" / "empty.json")) == "scene"


@in_a_loop
async def test_a_real_arm_takes_no_scene():
    async with owner_of_an_arm(awake=False) as owner, api_of(owner.companion) as api:
        assert await api.fault("/scenes", 409, scene="empty") == "scene"
        assert (await api.read("/health/full"))["arm"]["torque"] == "off"


@in_a_loop
async def test_every_tool_and_route_is_described_and_documented():
    async with api_of(Harness().companion) as api:
        paths = (await api.read("/openapi.json"))["paths"]
        assert all(f"/tools/{tool['name']}" in paths for tool in (await api.read("/tools"))["tools"])
        assert (await api.call("/tools/plan?id=t", text="wave"))["status"] == "planned"
        assert (await api.read("/chat/t"))["status"] == "planned"
        await api.read("/docs", 404)
        del api.headers["Authorization"]
        assert await api.read("/health") == {"status": "ok"}
        for path in paths.keys() - {"/health"}:
            await api.call(path, 401)
    manual = (resources.ROOT.parent / "docs" / "http.md").read_text(encoding="utf-8")
    assert not [
        path for path in paths if path not in manual and not re.match("/(tools|openclaw|travel)/", path)
    ]


@pytest.mark.journey
@in_a_loop
async def test_one_evaluation_runs_at_a_time_and_leaves_the_desk_alone():
    desk = Harness()
    async with api_of(desk.companion) as api:
        first, second = await asyncio.gather(*(api.post("/evaluate", json={"episodes": 1}) for _ in range(2)))
        assert (first.json()["summaries"][0]["right"], second.status_code) == (1, 409)
        assert not desk.arm.ticks
