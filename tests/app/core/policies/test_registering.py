"""Registering, checking and removing a policy."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from app.core.policies.register import Register
from app.storage.database import Database
from robot.policies.error import PolicyError
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.checkpoints import Checkpoint, panning_to
from tests.emulated import words

STORED = {
    "name": "Sweep",
    "checkpoint": "/models/sweep",
    "python": "/lerobot/bin/python",
    "task": "",
    "units": "range",
    "fps": 30,
    "cameras": {"top": "desk"},
    "seconds": 20,
    "is_online": False,
}


@in_a_loop
async def test_a_bad_registration_names_its_cause_and_keeps_nothing(tmp_path):
    policies, good = Harness(()).companion.policies, Checkpoint(tmp_path / "good")
    await policies.add(good.wish())
    other = good.wish("other")
    (no_python := tmp_path / "echo").write_text("#!/bin/sh\necho hello\n")
    no_python.chmod(0o755)
    for wish, why in (
        (good.wish(" SWEEP "), "already a policy called “sweep”"),
        *((good.wish(name), "already means something else") for name in ("stop", "wave", "停", "yes")),
        *((good.wish(name), "1 to 60 printable") for name in ("", "a\x1b[2J", "x" * 61)),
        *(
            (replace(other, checkpoint=Path(path)), "is not a LeRobot checkpoint")
            for path in (tmp_path, "~nobody-at-all/model", "x" * 5000)
        ),
        (replace(other, python=tmp_path / "absent"), "is not a program"),
        (replace(other, python=no_python), "Its process ended"),
        (Checkpoint(tmp_path / "a", tricks={"load": "import"}).wish("a1"), "No module named"),
        (Checkpoint(tmp_path / "b", action_size="many").wish("b1"), "cannot read"),
        (Checkpoint(tmp_path / "c", joint_names=[[*"abcdef"]]).wish("c1"), "joints are a, b, c"),
    ):
        with pytest.raises(PolicyError) as caught:
            await policies.add(wish)
        assert why in words(caught.value.reason)
    assert [each.name for each in policies.register.all()] == ["sweep"]


@in_a_loop
async def test_a_check_moves_nothing_and_tells_of_a_start_that_is_too_far(tmp_path):
    user, checkpoint = Harness(()), Checkpoint(tmp_path, panning_to(50), pace=50, joint_names=[])
    await user.companion.policies.add(replace(checkpoint.wish(), checkpoint=tmp_path))
    fits, doubt, jump, *_ = map(words, await user.companion.policies.check("Sweep"))
    assert "15 actions" in fits and "usual order" in doubt and "by 50°" in jump
    assert user.arm.ticks == 0 and not checkpoint.is_running


def test_the_first_stored_format_is_read():
    database = Database.in_memory()
    database.remember("policies", json.dumps({"version": 1, "policies": [STORED]}))
    summary = words(Register(database).named("sweep").summary)
    assert "range from -100 to 100, 30 frames a second, 20 s a run; “top” is the desk camera" in summary


@in_a_loop
async def test_a_newer_list_is_left_alone_and_hinders_no_other_sentence(tmp_path):
    user, newer = Harness(()), json.dumps({"version": 2, "policies": [STORED]})
    user.companion.database.remember("policies", newer)
    with pytest.raises(PolicyError, match="newer"):
        await user.companion.policies.add(Checkpoint(tmp_path).wish())
    assert "newer Deskhand" in (await user.say("run the sweep policy")).reply
    assert (await user.say("what is on the desk?")).status is Status.ANSWERED
    assert user.companion.database.recall("policies", 2) == newer
