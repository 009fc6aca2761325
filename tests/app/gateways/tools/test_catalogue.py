import asyncio
import base64
import io
import json
from dataclasses import replace
from types import SimpleNamespace

import jsonschema
import numpy as np
import pytest
from PIL import Image

from app.cameras.simulated_source import SimulatedSource
from app.cameras.source import CameraError
from app.core.bus.bus import ClashError
from app.core.origin import Origin
from app.gateways.tools.catalogue import TOOLS, ToolError, call_tool, manifest
from app.gateways.tools.looking import easel
from app.gateways.tools.references import reference
from robot.phrase import Phrase
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Focus, Role
from robot.planning.grounding.preferences import Setting
from robot.skills.skill import SkillName
from robot.world.desk import Desk
from robot.world.things import Kind
from scheduler.checklist.item import Author, Item
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube, thing

IN_THE_BOX = {"thing": "red_cube", "relation": "in", "target": "gray_box"}


def use(desk, name, arguments=None, **options):
    return call_tool(desk.companion, name, arguments or {}, origin=Origin.MCP, client="test", **options)


def test_every_skill_has_a_tool_that_admits_to_moving_things():
    tools = {tool.name: tool for tool in TOOLS}
    assert len(tools) == len(TOOLS)
    assert all(tools[skill].hints.destructive and not tools[skill].hints.read_only for skill in SkillName)
    assert {name for name, tool in tools.items() if tool.hints.read_only} == {
        "look",
        "plan",
        "checklist_list",
    }


def test_the_manifest_has_closed_schemas_with_every_argument_explained():
    for tool in json.loads(json.dumps(manifest()))["tools"]:
        schema = tool["inputSchema"]
        jsonschema.Draft202012Validator.check_schema(schema)
        assert schema["additionalProperties"] is False
        assert all(argument["description"] for argument in schema["properties"].values())


@in_a_loop
async def test_each_skill_does_what_its_arguments_say():
    desk = Harness((box(), cube("red", 0.22, -0.06)))

    async def done(name, **arguments):
        result = await use(desk, name, arguments)
        assert result["status"] == "done", result
        return desk.arm.desk

    def hand(state):
        return np.array(desk.arm.kinematics.hand_pose(state.joints).point)

    held = await done("pick", thing="red_cube")
    assert held.held == "red_cube"
    moved = await done("move_hand", direction="left", metres=0.03)
    assert hand(moved) - hand(held) == pytest.approx((0, -0.03, 0), abs=0.003)
    assert (await done("place", relation="at", x=0.2, y=0))["red_cube"].xy == pytest.approx(
        (0.2, 0), abs=0.01
    )
    assert hand(await done("point", thing="gray_box"))[1] > 0.05
    home = await done("home")
    assert hand(await done("turn", part="base", degrees=20))[1] > hand(home)[1] + 0.03
    opened, closed = [(await done("gripper", state=state)).joints[-1] for state in ("open", "closed")]
    assert opened > closed + 0.3
    await done("wave")
    assert desk.companion.traces()[0].text == "wave"


@pytest.mark.parametrize("role", [Role.MOVED, Role.LANDMARK, Role.TOPIC])
def test_an_id_means_one_thing_among_look_alikes_and_in_a_pile(role):
    kinds = [thing(f"red_{kind}", kind, (0.03,) * 3, 0.1, n * 0.05 - 0.2) for n, kind in enumerate(Kind)]
    pile = [replace(cube("red", 0.25, 0, floor=0.025 * n), id=f"piled_{n}") for n in range(3)]
    sharp = replace(cube("red", 0.3, 0.1), id="sharp", names=("blade",), hazard=True)
    desk = Desk((*kinds, *pile, sharp, cube("blue", 0.3, 0.2)))
    for each in desk.things:
        assert Binder(desk, Focus()).bind(reference(each.id, "thing", desk), Setting(role)) == [each]


@in_a_loop
async def test_bad_arguments_name_their_field_and_move_nothing():
    desk = Harness()
    for name, arguments, field, advice in [
        ("throw", {}, "name", "pick, place"),
        ("pick", {}, "thing", "required"),
        ("pick", {"object": "red_cube"}, "object", "takes thing"),
        ("pick", {"thing": "the red cube"}, "thing", "red_cube, blue_cube"),
        ("place", {**IN_THE_BOX, "target": "bin"}, "target", "gray_box"),
        ("place", {"relation": "in"}, "target", "needs"),
        ("place", {"relation": "at", "x": 0.2}, "y", "needs"),
        ("place", {**IN_THE_BOX, "x": 0.2}, "x", "does not take"),
        ("move_hand", {"direction": "up", "metres": 5}, "metres", "0.5"),
        ("move_hand", {"direction": "up", "metres": "0.05"}, "metres", "number"),
        ("turn", {"part": "base", "degrees": float("nan")}, "degrees", "finite"),
        ("turn", {"part": "base", "degrees": 0}, "degrees", "other than 0"),
        ("ask", {"text": " "}, "text", "pattern"),
        ("ask", {"text": "pick up the glass", "approve": True}, "approve", "no such argument"),
        ("plan", {"text": "reset"}, "text", "control word"),
        ("checklist_add", {"text": "tea", "due": "zz"}, "due", "tomorrow at 9"),
        ("checklist_add", {"text": "\u200b", "due": "tomorrow at 9"}, "text", ""),
        ("checklist_mark", {"id": "nothing"}, "id", "checklist_list"),
    ]:
        with pytest.raises(ToolError, match=advice or None) as caught:
            await use(desk, name, arguments)
        assert caught.value.field == field
    assert desk.arm.ticks == 0


@in_a_loop
async def test_a_plan_moves_nothing():
    desk = Harness()
    result = await use(desk, "plan", {"text": "pick up the red cube"})
    assert (result["status"], result["steps"][0]["level"]) == ("planned", 1)
    assert desk.arm.desk.joints == pytest.approx(desk.start.joints, abs=0.01)


@in_a_loop
async def test_a_repeated_id_is_carried_out_once():
    desk = Harness()
    turn = {"part": "base", "degrees": 10}
    first = await use(desk, "turn", turn, command_id="a")
    assert await use(desk, "turn", turn, command_id="a") == first
    assert len(desk.companion.traces()) == 1
    with pytest.raises(ClashError):
        await use(desk, "turn", {**turn, "degrees": 20}, command_id="a")


@in_a_loop
async def test_stop_overtakes_a_running_call_and_reset_lets_the_arm_go_on():
    desk = Harness()
    calls = [asyncio.create_task(use(desk, *call)) for call in (("place", IN_THE_BOX), ("wave",))]
    await desk.until_reaching()
    assert (await use(desk, "stop"))["status"] == "done"
    assert [(await call)["status"] for call in calls] == ["cancelled", "cancelled"]
    assert (await use(desk, "home"))["status"] != "done"
    assert (await use(desk, "ask", {"text": "reset"}))["status"] == "done"
    assert (await use(desk, "home"))["status"] == "done"
    assert not desk.inside()


@in_a_loop
async def test_the_checklist_is_kept_but_what_a_rule_read_off_the_screen_stays_here():
    desk = Harness()
    book = desk.companion.checklist
    book.add(Item("see to the build", desk.clock.now(), Author.DESKHAND, notes="I read: password"))
    (added,) = (await use(desk, "checklist_add", {"text": "wave", "due": "tomorrow at 9"}))["items"]
    assert (book.get(added["id"]).author, book.get(added["id"]).due.hour) == (Author.MODEL, 9)
    await use(desk, "checklist_mark", {"id": added["id"]})
    pending = await use(desk, "checklist_list")
    assert [item["content"] for item in pending["items"]] == ["see to the build"]
    assert "password" not in json.dumps(pending)
    assert len((await use(desk, "checklist_list", {"status": "all"}))["items"]) == 2


def _filled_with(level):
    async def picture(*_):
        return np.full((720, 1280, 3), level, np.uint8)

    return picture


@pytest.mark.parametrize(("is_shared", "source", "level"), [(False, "render", 0), (True, "camera", 255)])
@in_a_loop
async def test_a_webcams_picture_leaves_only_if_it_is_shared(monkeypatch, is_shared, source, level):
    desk = Harness()
    desk.companion.cameras = SimpleNamespace(
        shows_the_arm=True, is_simulated=False, picture=_filled_with(255)
    )
    monkeypatch.setattr(easel(), "draw", _filled_with(0))
    picture = (await use(desk, "look", share_camera=is_shared))["picture"]
    image = Image.open(io.BytesIO(base64.b64decode(picture["data"])))
    assert (picture["source"], image.size, image.getpixel((0, 0))) == (source, (960, 540), (level,) * 3)


@in_a_loop
async def test_without_opengl_look_still_gives_the_things_and_says_why_there_is_no_picture(monkeypatch):
    async def fail(source):
        raise CameraError(Phrase("eyes.no_gl", cause="no driver"))

    monkeypatch.setattr(SimulatedSource, "picture", fail)
    result = await use(Harness(), "look")
    assert (result["status"], result["picture"], len(result["things"])) == ("answered", None, 7)
    assert "OpenGL" in result["reply"] and "no driver" in result["reply"]
