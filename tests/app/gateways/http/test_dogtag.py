"""DogTag's routes, and the faults of the original that they must not have."""

from app.core.events import Message, Role
from app.gateways.http.window import Window
from scheduler.checklist.item import Author, Item
from scheduler.duty import Duty, State
from scheduler.triggers import OnSight
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.app.gateways.http.calling import api_of

VISION = "/proactive_vision"
RULE = {"rule_id": "build", "keywords": ["build", "failed"], "message_template": "It broke. {context}"}


@in_a_loop
async def test_the_heartbeat_counts_down_once_and_not_when_disabled(monkeypatch):
    monkeypatch.setattr("app.gateways.http.outside_talk.LONGEST", 10)
    home = Household()
    async with api_of(home.companion) as api:
        await api.call("/heartbeat/config", post_conversation_delay_minutes=2)
        assert api.gateways.settings.heartbeat.delay_minutes == 2
        await api.call("/dogtag/conversation_event", event="started")
        assert (await api.read("/dogtag/status"))["conversation_active"]
        await api.call("/heartbeat/trigger", 409)
        for _ in range(2):
            await api.call("/heartbeat/conversation_event", event="ended")
        assert (await api.read("/heartbeat/status"))["countdown_active"]
        await home.wait(minutes=3)
        assert (await api.read("/dogtag/duties"))["duties"]["heartbeat"]["execution_count"] == 1
        assert (await api.call("/heartbeat/trigger"))["success"]

        await api.call("/dogtag/conversation_event", event="ended")
        await api.call("/heartbeat/config", enabled=False)
        await home.wait(minutes=3)
        await api.call("/dogtag/duties/heartbeat/trigger", 409)
        status = await api.read("/heartbeat/status")
        assert (status["heartbeat_count"], status["countdown_active"]) == (2, False)

        await api.call("/dogtag/conversation_event", event="started")
        await home.wait(seconds=80)
        assert not (await api.read("/dogtag/status"))["conversation_active"]
        assert (await api.call("/dogtag/conversation_event", event="x"))["status"] == "unknown_event"
        assert await api.fault("/heartbeat/config", interval_minutes=30) == "interval_minutes"
        assert await api.fault("/heartbeat/config", 409, active_hours_end="") == "active_hours_end"


@in_a_loop
async def test_the_checklist_survives_null_and_tells_nothing_that_was_read():
    home, path = Household(), "/heartbeat/checklist"
    home.checklist.add(Item("Look at the build", home.clock.now(), Author.DESKHAND, notes="I read: secret"))
    async with api_of(home.companion) as api:
        item = (await api.call(path, content="Buy milk", priority="high"))["item"]
        await api.call(f"{path}/{item['id']}", method="PUT", notes="oat")
        await api.call(f"{path}/{item['id']}", method="PUT", notes=None, status="done")
        assert (await api.read(f"{path}?status=done"))["items"] == [item | {"notes": "oat", "status": "done"}]
        assert "secret" not in (await api.get(path)).text
        assert await api.fault(path, content="\u200b") == "content"
        await api.call(f"{path}/{item['id']}", method="DELETE")
        await api.call(f"{path}/{item['id']}", 404, "DELETE")


@in_a_loop
async def test_a_rule_is_made_tried_and_held_back_by_the_gate():
    home = Household()
    async with api_of(home.companion, quiet={"most_per_hour": 1}) as api:
        blank = {"rule_id": "all", "name": "Anything", "keywords": []}
        assert await api.fault(f"{VISION}/config", trigger_rules=[RULE, blank]) == "trigger_rules.1.keywords"
        assert not home.own
        config = (await api.call(f"{VISION}/config", enabled=True, trigger_rules=[RULE]))["config"]
        assert home.own[0].duty.trigger == OnSight(("build", "failed"), needs_all=True)
        assert (await api.call(f"{VISION}/config", **config))["config"] == config
        status = await api.read(f"{VISION}/status")
        assert (status["running"], status["duty_status"], status["reason"]) == (
            False,
            "paused",
            "window_mode",
        )
        await api.call(f"{VISION}/trigger/test", rule_id="build")
        await home.rest()
        assert [each.text for each in home.all(Message) if each.role is Role.SIGHT] == ["Heads up: It broke."]
        assert "hourly" in (await api.call(f"{VISION}/trigger/test", 409, rule_id="build"))["detail"]

        await api.call(f"{VISION}/enable", enabled=False)
        await api.call(f"{VISION}/window_mode", 409, mode="ball")
        api.gateways.window = Window(home.duties.set_window_mode, note_scene=print)
        chosen = await api.call(f"{VISION}/window_mode", mode="ball")
        assert (chosen["mode"], chosen["active"]) == ("ball", False)
        assert not (await api.call(f"{VISION}/reset_timer", reason="x"))["success"]

        home.companion.watch.lookouts["screen"].metrics.checks = 4
        assert (await api.read(f"{VISION}/metrics"))["metrics"]["counters"]["skipped"] == 4
        text = (await api.get(f"{VISION}/metrics/prometheus")).text
        assert 'proactive_vision_checks_total{source="screen"} 4.0' in text


@in_a_loop
async def test_what_only_the_person_may_do_is_refused():
    home = Household()
    home.duties.save(Duty(OnSight(("failed",)), home.duties.read_action("wave"), id="arm"))
    home.duties.approve("arm", days=1)
    screen = {"use_model": True, "excluded_windows": ["bank"]}
    async with api_of(home.companion, screen=screen, heartbeat={"use_model": True}) as api:
        before = api.gateways.settings
        await api.call("/dogtag/duties/arm/trigger", 403)
        await api.call(f"{VISION}/trigger/test", 403, rule_id="arm")
        await api.call(f"{VISION}/config", 403, trigger_rules=[{"rule_id": "arm", "keywords": ["the"]}])
        await api.call(f"{VISION}/config", trigger_rules=[{"rule_id": "arm", "enabled": False}])
        await api.call("/dogtag/duties/arm/enable", 403)
        await api.call("/heartbeat/enable", enabled=False)
        await api.call("/heartbeat/enable", 403, enabled=True)
        await api.call(f"{VISION}/enable", 403, enabled=True)
        await api.call(f"{VISION}/config", 403, trigger_rules=[RULE | {"scene_description": "anything"}])
        assert await api.fault(f"{VISION}/config", excluded_windows=[]) == "excluded_windows"
        assert await api.fault("/heartbeat/config", use_model=True) == "use_model"
        assert (api.gateways.settings, home.own[0].duty.state) == (before, State.DISABLED)
        await api.call(f"{VISION}/config", analysis_mode="rule_only")
        assert await api.fault(f"{VISION}/config", 403, analysis_mode="smart") == "analysis_mode"
        assert api.gateways.settings.screen.excluded_windows == ["bank"]
