"""Against the real OpenClaw, with a scripted model. tests/peers/openclaw.sh installs it and runs this.

It is one journey, since the gateway takes up to a minute to start.
"""

import asyncio
import json
import os

import pytest

from app.core.events import TaskCard
from app.core.origin import Origin
from app.gateways.host import Gateways
from app.gateways.openclaw.errand import Bounds
from app.gateways.openclaw.errors import Cause, OpenClawError
from app.gateways.openclaw.installation import Stage
from app.gateways.openclaw.program import VERSION
from app.gateways.openclaw.tasks import State
from app.storage.sections.openclaw import OpenClawSettings
from tests.app.core.harness import Harness
from tests.app.gateways.openclaw.person import Person, until
from tests.scripted_server import Fault, Raw, ScriptedServer, Silence

pytestmark = pytest.mark.peers

KEY = "peer-test-model-key"
ME = Origin.PERSON


def calling(tool, **arguments):
    """A streamed reply in which the model calls a tool of OpenClaw's."""
    function = {"name": "tool_call", "arguments": json.dumps({"id": tool, "args": arguments})}
    if tool == "exec":
        function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"index": 0, "id": "call_1", "type": "function", "function": function}
    choices = (
        {"delta": {"role": "assistant", "tool_calls": [call]}},
        {"delta": {}, "finish_reason": "tool_calls"},
    )
    events = "".join(f"data: {json.dumps({'choices': [{'index': 0, **each}]})}\n\n" for each in choices)
    return Raw(f"{events}data: [DONE]\n\n", headers={"Content-Type": "text/event-stream"})


TIDY = calling("deskhand__ask", text="put the red cube in the box")


def said_to(request):
    return json.dumps(request.body["messages"])


def test_the_whole_journey(deskhand_home, tmp_path, monkeypatch):
    if not os.environ.get("PEER_OPENCLAW"):
        pytest.fail("Run tests/peers/openclaw.sh.")
    table = OpenClawSettings(
        enabled=True, program=os.environ["PEER_OPENCLAW"], node_folder=os.environ["PEER_NODE_FOLDER"]
    )
    with ScriptedServer() as model:
        for name, value in {"HOME": str(tmp_path), "OPENAI_API_KEY": KEY, **model.environment()}.items():
            monkeypatch.setenv(name, value)
        settings = model.settings().model_copy(update={"openclaw": table})
        asyncio.run(asyncio.wait_for(journey(settings, model, tmp_path), 1800))
    leaks = [
        each for each in deskhand_home.rglob("*") if each.is_file() and KEY.encode() in each.read_bytes()
    ]
    assert not leaks


async def journey(settings, model, folder):
    desk = Harness()
    Person(desk.companion)
    gateways = Gateways(desk.companion)
    gateways.configure(settings)
    openclaw = gateways.openclaw
    try:
        await set_up_and_start(openclaw, model)
        await delegate(openclaw, model, folder)
        await use_tools_and_wake(openclaw, model)
        await manage_skills(openclaw, folder)
        await run_an_errand(openclaw, model, desk)
        await move_the_cube(openclaw, model, desk)
        assert (await openclaw.doctor()).checks > 0
        await openclaw.stop()
        assert openclaw.status.stage is Stage.STOPPED
    finally:
        await desk.companion.close(park_arm=False)
        await gateways.close()


async def outcome(openclaw, text, **options):
    return await openclaw.work.ending((await openclaw.work.delegate(text, ME, **options)).id)


async def set_up_and_start(openclaw, model):
    status = await openclaw.refresh()
    assert (status.stage, status.version, status.node_fits) == (Stage.NOT_SET_UP, VERSION, True)
    file = openclaw.installation.file
    file.path.parent.mkdir(parents=True)
    file.path.write_text("// the owner's\n{gateway: {port: 23456}}")
    await openclaw.set_up(ME, replace=True)
    assert "the owner's" in next(file.backups.iterdir()).read_text()
    await openclaw.register(True, ME)
    await openclaw.edit({"tools.web.search.enabled": False}, ME)
    options = await openclaw.options()
    assert options["discovery.mdns.mode"] == "off"
    assert not any(options[path] for path in ("update.checkOnStart", "telemetry.enabled", "cron.enabled"))

    await openclaw.start()
    assert openclaw.status.stage is Stage.RUNNING
    assert not model.requests


async def delegate(openclaw, model, folder):
    model.queue("There are three files.", "The largest is b.txt.")
    first = await outcome(openclaw, "Count the files")
    assert (first.state, first.reply, first.problem) == (State.ANSWERED, "There are three files.", "")
    assert model.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    second = await outcome(openclaw, "Which is the largest?", follows=first.id)
    assert "There are three files." in said_to(model.requests[-1])
    history = await openclaw.work.history(second.id)
    assert [each.role for each in history] == ["user", "assistant"] * 2
    assert history[-1].text == "The largest is b.txt."

    model.queue(calling("exec", command=f"touch {folder}/ran"), "I was not allowed.")
    assert (await outcome(openclaw, "Run a command")).reply == "I was not allowed."
    assert "exec denied" in said_to(model.requests[-1])
    assert not (folder / "ran").exists()

    model.queue(Fault(400, "the model is not there"))
    failed = await outcome(openclaw, "Fail")
    assert failed.state is State.FAILED
    assert "the model is not there" in failed.problem

    model.queue(Silence())
    stuck = await openclaw.work.delegate("Think for ever", ME)
    await until(lambda: not model.replies, 0.1)
    assert (await openclaw.work.cancel(stuck.id)).state is State.CANCELLED
    await until(model.client_left.is_set, 0.1)  # OpenClaw itself gave the turn up


async def use_tools_and_wake(openclaw, model):
    assert "deskhand-" in await openclaw.work.invoke("sessions_list", {}, ME)
    for tool, arguments, cause in (
        ("exec", {"command": "true"}, Cause.UNKNOWN),
        ("sessions_history", {"sessionKey": "agent:main:nothing-here"}, Cause.FAILED),
    ):
        with pytest.raises(OpenClawError) as failure:
            await openclaw.work.invoke(tool, arguments, ME)
        assert failure.value.cause is cause

    model.queue("I am awake.")
    await openclaw.work.wake("The kettle has boiled", ME)
    await asyncio.wait_for(until(lambda: not model.replies, 0.1), 90)
    assert "The kettle has boiled" in said_to(model.requests[-1])


async def manage_skills(openclaw, folder):
    source = folder / "tea"
    source.mkdir()
    (source / "SKILL.md").write_text("---\nname: tea\ndescription: Brews tea.\n---\nBoil the water.\n")
    await openclaw.install_skill(str(source), ME)
    for is_enabled in (False, True):
        await openclaw.toggle_skill("tea", is_enabled, ME)
        (tea,) = (each for each in await openclaw.skills() if each.name == "tea")
        assert (tea.description, tea.disabled) == ("Brews tea.", not is_enabled)
    assert (await openclaw.work.history())[-1].text == "I am awake."  # by now it has been written down


async def run_an_errand(openclaw, model, desk):
    """Its agent is refused the arm, and a turn that overruns is cut off for the report."""
    model.queue(TIDY, "Servos are motors.", Silence(), "Report: geared motors.")
    errand = await openclaw.work.send_on_errand("What is a servo?", Bounds(minutes=4, turns=5), ME)
    await until(lambda: len(model.replies) == 1, 0.1)
    desk.clock.advance(180)
    errand = await openclaw.work.ending(errand.id)
    assert (errand.state, errand.turns, errand.reply) == (State.ANSWERED, 2, "Report: geared motors.")
    assert "Servos are motors." in said_to(model.requests[-1])
    assert not desk.all(TaskCard)


async def move_the_cube(openclaw, model, desk):
    model.queue(TIDY, "The cube is in the box.")
    task = await outcome(openclaw, "Tidy the red cube away")
    assert task.state is State.ANSWERED
    assert desk.inside() == {"red_cube"}
    assert {card.origin for card in desk.all(TaskCard)} == {Origin.OPENCLAW}
