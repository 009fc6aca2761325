"""What is known of the user, for the conditions of duties."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from app.core.clock import Clock
from scheduler.conditions import Situation, WindowMode

LULL = 60.0  # s after a turn, for which the conversation is still in progress


@dataclass
class Whereabouts:
    clock: Clock
    mode: WindowMode = WindowMode.CLASSIC
    system_idle: Callable[[], float | None] = lambda: None
    open_turns: int = 0
    last_turn: float = -math.inf  # s, monotonic

    def __post_init__(self) -> None:
        self.last_input = self.clock.monotonic()  # in Deskhand's own windows

    def situation(self) -> Situation:
        now, system_idle = self.clock.monotonic(), self.system_idle()
        return Situation(
            local=self.clock.now().astimezone(self.clock.zone()),
            mode=self.mode,
            idle_seconds=min(now - self.last_input, math.inf if system_idle is None else system_idle),
            is_in_conversation=self.open_turns > 0 or now - self.last_turn < LULL,
        )
