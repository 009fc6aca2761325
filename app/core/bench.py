"""What all jobs share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from app.core.clock import Clock
from app.core.episodes.recorder import Recorder
from app.core.origin import Origin
from robot.arm.link import ArmLink
from robot.language.request import Request
from robot.phrase import Phrase
from robot.skills.pick import Picker
from robot.tasks.stack import TaskStack
from robot.tasks.task import Task
from robot.world.awareness import Awareness
from robot.world.desk import Desk


@dataclass
class Bench:
    arm: ArmLink
    awareness: Awareness
    stack: TaskStack
    clock: Clock
    on_progress: Callable[[], None]
    episodes: Recorder
    caution: Phrase | None = None  # a reason to ask before any task moves the arm, until one is approved
    can_ask: bool = False  # a front end puts the confirmations of gateways' tasks to the person
    is_trusted: Callable[[Origin], bool] = lambda origin: False  # to move a real arm unasked
    picker: Callable[[], Picker | None] = lambda: None  # the learned pick in use
    task_for: Callable[[Request], Callable[..., Task]] = lambda request: Task
    true_desk: Callable[[], Desk | None] = lambda: None  # only for replaying; None unless it is simulated
