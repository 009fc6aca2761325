"""`deskhand policy`, and a policy in `deskhand do`."""

import pytest

from tests.app.cli.command import as_json, complaint, deskhand
from tests.checkpoints import Checkpoint

pytestmark = pytest.mark.journey


def test_a_checkpoint_is_registered_run_checked_and_removed(tmp_path):
    checkpoint = Checkpoint(tmp_path, fps=None)
    add = ("policy", "add", "sweep", tmp_path, "--python", checkpoint.python, "--seconds", 1)
    assert deskhand(*add, stdin="n\n").returncode == 1 and not checkpoint.loads
    assert "(--fps)" in complaint(*add, "--trust")
    assert deskhand(*add, "--fps", 25, stdin="y\n").returncode == 0
    (listed,) = as_json("policy", "list")["policies"]
    assert (listed["name"], listed["units"], listed["fps"]) == ("sweep", "degrees", 25)

    turns = as_json("do", "run sweep", "运行策略 sweep", "--scene", "empty")["turns"]
    assert [turn["status"] for turn in turns] == ["done", "done"]
    assert [each["outcome"] for each in as_json("episodes", "list")["episodes"]] == ["partial"] * 2

    assert "loads and fits" in deskhand("policy", "check", "sweep").stdout
    Checkpoint(tmp_path, action_size=12)
    checked = deskhand("policy", "check", "sweep")
    assert checked.returncode == 1 and "made for 12 joints" in checked.stdout
    assert deskhand("policy", "remove", "sweep").returncode == 0 and checkpoint.folder.exists()
    assert "no policy called “sweep”" in complaint("policy", "remove", "sweep")
