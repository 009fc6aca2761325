"""Checkpoints that `stand_in_policy.py` runs, in a real process."""

import json
import shlex
import sys
from pathlib import Path

import psutil

from app.core.policies.registration import Registration
from robot.arm.hardware.units import JOINT_NAMES

SPAN = {"low": [-60, -100, -50, 10, -120, 0], "high": [60, 50, 95, 95, 110, 80]}  # fits degrees alone
FACTS = {
    "kind": "act",
    "inputs": {"observation.state": [6]},
    "action_size": 6,
    "spans": [SPAN],
    "joint_names": [JOINT_NAMES],
    "fps": 30,
}


def panning_to(value):
    return [value, *[None] * 5]


class Checkpoint:
    """`tricks` maps "load", or the number of a question, to a way of going wrong. `pace` is per action."""

    def __init__(self, folder, goal=None, *, pace=2, actions=15, tricks=None, **facts):
        self.folder, self.python = folder / "pretrained_model", folder / "python"
        self.folder.mkdir(parents=True, exist_ok=True)
        config = {"goal": goal or panning_to(20), "pace": pace, "actions": actions, "tricks": tricks or {}}
        (self.folder / "config.json").write_text(json.dumps({**config, "facts": FACTS | facts}))
        script = Path(__file__).with_name("stand_in_policy.py")
        self.python.write_text(
            f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -S "$1" {shlex.quote(str(script))}\n'
        )
        self.python.chmod(0o755)

    def wish(self, name="sweep", **options):
        return Registration(name, self.folder, self.python, **{"seconds": 1, **options})

    @property
    def heard(self):
        file = self.folder / "heard.jsonl"
        return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []

    @property
    def questions(self):
        return [each for each in self.heard if "state" in each]

    @property
    def loads(self):
        return [each for each in self.heard if "pid" in each]

    @property
    def is_running(self):
        return any(psutil.pid_exists(each["pid"]) for each in self.loads)

    def go_on(self):
        (self.folder / "go_on").touch()
