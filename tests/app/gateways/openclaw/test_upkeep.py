"""Finding, installing, configuring, starting and stopping OpenClaw."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from app.core.origin import Origin
from app.gateways.openclaw.config import KEPT_BACKUPS
from app.gateways.openclaw.errors import Cause, OpenClawError
from app.gateways.openclaw.installation import Stage
from app.gateways.openclaw.program import Found
from tests.app.core.harness import in_a_loop
from tests.app.gateways.openclaw.person import until
from tests.app.gateways.openclaw.stand_in import bench_for, needs_a_shell

pytestmark = needs_a_shell

ME = Origin.PERSON
KEY = "sk-very-secret"


@pytest.fixture
def with_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")


def test_which_versions_of_node_fit():
    versions = ("20.20.2", "24.15.0", "24.16.0", "25.3.0", "26.0.0", "26.1.0", "27.0.0")
    assert [each for each in versions if Found(node=each).node_fits] == ["24.16.0", "26.1.0", "27.0.0"]


@in_a_loop
async def test_while_off_nothing_is_run_probed_or_written(stand_in, deskhand_home):
    stand_in.run()
    async with bench_for(stand_in, stand_in.settings(enabled=False)) as bench:
        openclaw = bench.openclaw
        assert (await openclaw.refresh()).stage is Stage.OFF
        for attempt in (
            openclaw.install(ME),
            openclaw.start(),
            openclaw.doctor(),
            bench.work.delegate("x", ME),
        ):
            with pytest.raises(OpenClawError, match="turned off"):
                await attempt
    assert not (stand_in.calls or stand_in.requests or list(deskhand_home.iterdir()))


@in_a_loop
async def test_an_install_is_whole_or_not_at_all(stand_in, deskhand_home):
    (stand_in.folder / "bin" / "openclaw").unlink()
    async with bench_for(stand_in) as bench:
        openclaw = bench.openclaw
        for fault, words in (("old_node", "needs npm and Node"), ("no_network", "network is unreachable")):
            stand_in.fail(fault)
            with pytest.raises(OpenClawError, match=words):
                await openclaw.install(ME)
            (stand_in.folder / fault).unlink()

        stand_in.fail("slow_install")
        installing = asyncio.create_task(openclaw.install(ME))
        await until(lambda: stand_in.has_process and "count" in openclaw.doing.values)
        await openclaw.give_up()
        with pytest.raises(OpenClawError, match="cancelled"):
            await installing
        assert not stand_in.has_process
        assert not list((deskhand_home / "openclaw").iterdir())

        (stand_in.folder / "slow_install").unlink()
        await openclaw.install(ME)
        assert (openclaw.status.stage, openclaw.status.version) == (Stage.NOT_SET_UP, "2026.9.6")
        assert openclaw.status.program.startswith(str(deskhand_home))
        assert not bench.person.asked


@in_a_loop
async def test_set_up_is_quiet_and_safe_and_the_key_goes_only_to_the_gateway(stand_in, with_key):
    async with bench_for(stand_in) as bench:
        openclaw = bench.openclaw
        await openclaw.set_up(ME)
        config, options = stand_in.config, await openclaw.options()
        assert config["gateway"]["bind"] == "loopback"
        assert config["gateway"]["auth"]["token"] != config["hooks"]["token"]
        assert (options["tools.exec.mode"], options["discovery.mdns.mode"]) == ("ask", "off")
        assert options["agents.defaults.heartbeat.every"] == "0m"
        assert not any(options[each] for each in ("update.checkOnStart", "telemetry.enabled", "cron.enabled"))

        await openclaw.start()
        assert (openclaw.status.stage, openclaw.status.started_by_deskhand) == (Stage.RUNNING, True)
        given = [line for line in (stand_in.folder / "environment").read_text().splitlines() if KEY in line]
        assert given == [f"DESKHAND_MODEL_KEY={KEY}"]
        assert KEY not in stand_in.calls + stand_in.config_path.read_text()
        assert config["hooks"]["token"] not in stand_in.calls
    assert not stand_in.has_process


@in_a_loop
async def test_another_server_gets_the_key_only_after_the_model_is_updated(stand_in):
    async with bench_for(stand_in, stand_in.settings(model="")) as bench:
        openclaw = bench.openclaw
        with pytest.raises(OpenClawError, match="no chat model"):
            await openclaw.set_up(ME)
        openclaw.configure(stand_in.settings())
        await openclaw.set_up(ME)
        tokens = stand_in.config["hooks"]

        openclaw.configure(stand_in.settings(model="large", server="http://127.0.0.1:8/v1"))
        with pytest.raises(OpenClawError, match="another server"):
            await openclaw.start()
        await openclaw.set_up(ME)
        assert (openclaw.status.model, stand_in.config["hooks"]) == ("deskhand/large", tokens)


@pytest.mark.parametrize(
    ("text", "words"),
    [("{gateway: ", "is not a JSON5 object"), ('{gateway: {port: "PORT"}}', "without quotes")],
)
@in_a_loop
async def test_a_configuration_that_cannot_be_understood_is_named_and_kept(stand_in, text, words):
    stand_in.state.mkdir()
    stand_in.config_path.write_text(theirs := text.replace("PORT", str(stand_in.port)))
    async with bench_for(stand_in) as bench:
        with pytest.raises(OpenClawError, match=words):
            await bench.openclaw.start()
    assert stand_in.config_path.read_text() == theirs
    assert not stand_in.has_process


@in_a_loop
async def test_an_owners_configuration_is_replaced_only_after_a_yes_and_a_backup(stand_in):
    stand_in.state.mkdir()
    stand_in.config_path.write_text(theirs := f"// mine\n{{gateway: {{port: {stand_in.port},}}}}")
    async with bench_for(stand_in) as bench:
        openclaw, bench.person.says = bench.openclaw, False
        assert (await openclaw.refresh()).port == stand_in.port
        for replace, words in ((False, "left alone"), (True, "said no")):
            with pytest.raises(OpenClawError, match=words):
                await openclaw.set_up(ME, replace=replace)
        assert stand_in.config_path.read_text() == theirs

        bench.person.says = True
        await openclaw.set_up(ME, replace=True)
        assert openclaw.status.set_up_by_deskhand
        assert [each.read_text() for each in openclaw.installation.file.backups.iterdir()] == [theirs]


@in_a_loop
async def test_edits_are_allow_listed_and_undone_if_they_fail(stand_in):
    stand_in.write_config()
    before = stand_in.config_path.read_bytes()
    async with bench_for(stand_in) as bench:
        openclaw = bench.openclaw
        for values in ({}, {"gateway.bind": "lan"}, {"tools.exec.mode": "full"}, {"gateway.port": True}):
            with pytest.raises(OpenClawError) as refusal:
                await openclaw.edit(values, ME)
            assert (refusal.value.cause, refusal.value.field) == (Cause.INVALID, "values")
        for fault, words in (("invalid", "unknown key"), ("torn_write", "disk full")):
            stand_in.fail(fault)
            with pytest.raises(OpenClawError, match=words):
                await openclaw.edit({"cron.enabled": False}, ME)
            assert stand_in.config_path.read_bytes() == before

        file, now = openclaw.installation.file, datetime(2030, 1, 1, tzinfo=UTC)
        first = min(file.backups.iterdir())
        for days in range(KEPT_BACKUPS):
            (file.backups / f"edited-{now - timedelta(days):%Y%m%d}-000000-001.json").touch()
        with pytest.raises(OpenClawError):
            await file.change({}, now + timedelta(1))
        assert len(list(file.backups.iterdir())) == KEPT_BACKUPS
        assert first.read_bytes() == before


@in_a_loop
async def test_a_gateway_that_will_not_start_says_why_without_the_key(stand_in, with_key):
    stand_in.fail("taken")
    async with bench_for(stand_in) as bench:
        await bench.openclaw.set_up(ME)
        with pytest.raises(OpenClawError, match=r"another gateway owns the state; key \*\*\*"):
            await bench.openclaw.start()
        assert bench.openclaw.status.stage is Stage.STOPPED


@in_a_loop
async def test_it_stops_only_what_it_started_even_before_a_crash(stand_in):
    stand_in.run()
    async with bench_for(stand_in) as crashed, bench_for(stand_in) as bench:
        with pytest.raises(OpenClawError, match="did not start this"):
            await bench.openclaw.stop()
        stand_in.is_up = False
        await crashed.openclaw.start()

        assert (await bench.openclaw.refresh()).started_by_deskhand
        bench.openclaw.configure(stand_in.settings(enabled=False))
        await until(lambda: not stand_in.has_process)


@in_a_loop
async def test_doctor_skills_and_registering(stand_in, tmp_path):
    stand_in.write_config()
    async with bench_for(stand_in) as bench:
        openclaw = bench.openclaw
        checkup = await openclaw.doctor()
        assert (checkup.ok, checkup.checks, checkup.findings[0].advice) == (False, 35, "Leave it.")
        for source in ("--force", "tea", str(tmp_path), "@a/b; c"):
            with pytest.raises(OpenClawError, match="not a skill"):
                await openclaw.install_skill(source, ME)
        (tmp_path / "SKILL.md").touch()
        await openclaw.install_skill(str(tmp_path), ME)
        assert f"skills install {tmp_path} --agent main" in stand_in.calls
        await openclaw.toggle_skill("tea.v2", False, ME)
        assert stand_in.config["skills"] == {"entries": {"tea.v2": {"enabled": False}}}

        await openclaw.register(True, ME)
        assert openclaw.status.mcp_registered
        assert stand_in.config["mcp"]["servers"]["deskhand"]["args"][-3:] == ["mcp", "--origin", "openclaw"]
