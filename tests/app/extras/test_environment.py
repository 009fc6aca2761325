"""The real uv, with a folder of wheels as its only source."""

import asyncio
import json
import os
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from app.cli.extras import extras
from app.extras.catalogue import EXTRAS, Extra, ExtraError
from app.extras.environment import Environment, python_for
from app.extras.indexes import with_index_settings
from app.extras.installation import Installation, Presence
from app.extras.worker import ScriptWorker
from tests.app.core.harness import in_a_loop

PART = Extra("voice", ("deskhand-test-part",), "deskhand_test_part", 1)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts the part, with this code in it, where pip's settings point."""
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    (tmp_path / "uv.toml").touch()
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))

    def publish(code=""):
        info = f"{PART.probe}-1.dist-info"
        with zipfile.ZipFile(tmp_path / f"{PART.probe}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{PART.probe}.py", code)
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {PART.probe}\nVersion: 1\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")

    return publish


@pytest.mark.journey
def test_a_part_is_installed_used_and_removed(publish, monkeypatch, tmp_path):
    publish("ANSWER = 42")
    monkeypatch.setitem(EXTRAS, "voice", PART)
    monkeypatch.setenv("LC_ALL", "C")
    run = CliRunner().invoke

    def state():
        return json.loads(run(extras, ["list", "--json"]).stdout)["extras"][0]["state"]

    assert state() == "absent"
    installed = run(extras, ["install", "voice"])
    assert installed.stdout == "voice: Installed\n", installed.output
    assert "deskhand-test-part==1" in installed.stderr
    assert state() == "installed"

    script = tmp_path / "ask.py"
    script.write_text(f"from {PART.probe} import ANSWER\nask = lambda payload, report: ANSWER")

    async def ask():
        worker = ScriptWorker(PART, script)
        answer = await worker.call("ask", patience=30)
        await worker.close()
        return answer.value

    assert asyncio.run(ask()) == 42
    newer = replace(PART, requirements=("deskhand-test-part>=2",))
    assert (Environment(newer).presence(), python_for(newer)) == (Presence.OUTDATED, None)

    assert run(extras, ["remove", "voice"]).exit_code == 0
    assert not Environment(PART).folder.exists()
    assert "voice" in run(extras, ["install", "nothing"]).stderr


@pytest.mark.journey
@in_a_loop
async def test_a_part_that_fails_or_is_cancelled_leaves_nothing(publish):
    environment = Environment(PART)
    with pytest.raises(ExtraError, match=r"failed.*deskhand-test-part"):
        await environment.install(lambda step: None)

    publish("raise ImportError('built for another processor')")
    with pytest.raises(ExtraError, match="another processor"):
        await environment.install(lambda step: None)

    publish("import time; print('stuck', flush=True); time.sleep(600)")
    installation, stuck = Installation(environment), asyncio.Event()
    installation.listeners.append(lambda: "stuck" in str(installation.step) and stuck.set())
    installation.install()
    await stuck.wait()
    assert environment.python.exists()
    assert python_for(PART) is None  # as it would be after a power cut
    with pytest.raises(ExtraError, match="busy"):
        await environment.remove()
    await installation.close()
    assert (environment.folder.exists(), installation.step, installation.problem) == (False, None, None)


def test_this_interpreter_serves_unless_the_app_is_frozen(monkeypatch):
    here = replace(PART, probe="json")
    assert python_for(here) == Path(sys.executable)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert python_for(here) is None


def test_an_interpreter_with_only_some_of_a_part_does_not_provide_it():
    part = replace(PART, probe="json", more_probes=("nothing_like_it",))
    assert Environment(part).presence() is Presence.ABSENT


def test_the_index_that_pip_uses_is_passed_on_unless_uv_has_its_own(tmp_path):
    pip, uv = tmp_path / "pip.conf", tmp_path / "uv.toml"
    pip.write_text("[global]\nindex_url = https://a.example/100%\n[install]\ntrusted-host =\n a\n b\n")
    variables = {"PIP_CONFIG_FILE": str(pip), "UV_CONFIG_FILE": str(uv)}
    passed = with_index_settings(variables)
    assert (passed["UV_DEFAULT_INDEX"], passed["UV_INSECURE_HOST"]) == ("https://a.example/100%", "a b")
    overridden = with_index_settings({**variables, "PIP_INDEX_URL": "https://b.example"})
    assert overridden["UV_DEFAULT_INDEX"] == "https://b.example"

    assert "UV_DEFAULT_INDEX" not in with_index_settings({**variables, "UV_INDEX_URL": "https://c.example"})
    uv.write_text('[[index]]\nurl = "https://c.example"\n')
    assert with_index_settings(variables) == variables
