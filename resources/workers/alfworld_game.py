"""Runs one ALFWorld game at a time in TextWorld. host.py runs it.

Only the text, the admissible commands and the verdict leave this process.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from functools import cache
from typing import Any

os.environ["ALFWORLD_DATA"] = tempfile.gettempdir()  # or importing alfworld makes a folder in the user's home

Report = Callable[[object], None]


@cache
def _engine() -> Any:
    """One for all games, since each maps a copy of the planner's library into the process."""
    from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
    from textworld import EnvInfos
    from textworld.envs.pddl import PddlEnv

    return AlfredDemangler(PddlEnv(EnvInfos(won=True, admissible_commands=True)))


def start(payload: bytes, report: Report, file: str) -> dict[str, object]:
    _engine().load(file)
    return _told(_engine().reset())


def step(payload: bytes, report: Report, command: str) -> dict[str, object]:
    state, _, _ = _engine().step(command)
    return _told(state)


def _told(state: Any) -> dict[str, object]:
    return {"observation": state.feedback, "admissible": state.admissible_commands, "won": bool(state.won)}
