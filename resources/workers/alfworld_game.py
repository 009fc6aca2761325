"""Runs one ALFWorld game at a time in TextWorld. host.py runs it.

Only the text, the admissible commands and the verdict leave this process.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

os.environ["ALFWORLD_DATA"] = tempfile.gettempdir()  # or importing alfworld makes a folder in the user's home

Report = Callable[[object], None]


@cache
def _engine() -> Any:
    """One for all games, since each maps a copy of the planner's library into the process."""
    from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
    from textworld import EnvInfos
    from textworld.envs.pddl import PddlEnv

    _translate_once()
    return AlfredDemangler(PddlEnv(EnvInfos(won=True, admissible_commands=True)))


def _translate_once() -> None:
    """TextWorld translates a game's PDDL four times, which is most of the time that the game takes.

    It does so on loading and again on resetting, each time to play and, optimised, for an expert who is
    never asked here. The translation for playing serves all four.
    """
    import fast_downward

    translate = lru_cache(maxsize=1)(fast_downward.pddl2sas)
    fast_downward.pddl2sas = lambda domain, problem, **_: translate(domain, problem)


def start(payload: bytes, report: Report, file: str) -> dict[str, object]:
    _engine().load(file)
    return _told(_engine().reset())


def step(payload: bytes, report: Report, command: str) -> dict[str, object]:
    state, _, _ = _engine().step(command)
    return _told(state)


def _told(state: Any) -> dict[str, object]:
    return {"observation": state.feedback, "admissible": state.admissible_commands, "won": bool(state.won)}
