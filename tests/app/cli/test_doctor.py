import json
import os
import sys
import zipfile

import numpy as np
import pytest

from app.storage import paths
from tests.app.cameras.hardware import write_video
from tests.app.cli.command import complaint, deskhand
from tests.scripted_server import Fault, ScriptedServer

pytestmark = pytest.mark.journey


def test_it_says_what_it_will_try_and_a_problem_is_status_1(tmp_path):
    video = write_video(tmp_path / "desk.avi", [np.zeros((48, 64, 3), np.uint8)] * 3)
    paths.settings_path().write_text(f"[camera]\ndesk = '{video}'\n")
    with ScriptedServer(Fault(500, "no such key as plantedkey")) as server:
        variables = server.environment() | {"OPENAI_API_KEY": "plantedkey", "LC_ALL": "C.UTF-8"}
        done = deskhand("doctor", "--json", "--bundle", tmp_path, **variables)
    result = json.loads(done.stdout)
    statuses = {finding["check"]: finding["status"] for finding in result["findings"]}
    assert (done.returncode, result["sound"]) == (1, False)
    assert list(statuses) == ["gl", "screen", "camera", "microphone", "serial", "model", "storage"]
    assert [check for check, status in statuses.items() if status == "problem"] == ["model"]
    assert (statuses["gl"], statuses["camera"]) == ("ok", "ok")
    assert "desk.avi" in done.stderr
    assert "one test question" in done.stderr
    with zipfile.ZipFile(result["bundle"]) as bundle:
        assert b"HTTP 500" in bundle.read("findings.json")
        assert not any(b"plantedkey" in bundle.read(name) for name in bundle.namelist())


@pytest.mark.skipif(sys.platform != "linux" or not os.environ.get("DISPLAY"), reason="hides Mesa's drivers")
def test_without_a_graphics_driver_both_ways_of_drawing_say_what_to_install(tmp_path):
    done = deskhand("doctor", "--json", LIBGL_DRIVERS_PATH=str(tmp_path), LC_ALL="C.UTF-8")
    view, camera = (finding for finding in json.loads(done.stdout)["findings"] if finding["check"] == "gl")
    if view["status"] != "problem":
        pytest.skip("this driver does not heed LIBGL_DRIVERS_PATH")
    assert "libgl1-mesa-dri" in view["fix"]
    assert (camera["status"], "EGL" in camera["fix"]) == ("warning", True)


def test_a_bundle_never_replaces_another_kind_of_file():
    paths.settings_path().write_text("# mine\n")
    assert ".zip" in complaint("doctor", "--bundle", paths.settings_path())
    assert paths.settings_path().read_text() == "# mine\n"
