"""What the user has agreed to: exactly the steps that were shown, once each, on the desk that was shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from robot.phrase import Phrase
from robot.planning.plan import Step
from robot.safety.policy import Unattended, Verdict
from robot.world.desk import Desk
from robot.world.facts import Fact

_Key = tuple[str, str | None, tuple[Fact, ...], bool]


def _keys(steps: Iterable[Step]) -> Counter[_Key]:
    actions = (step.action for step in steps)
    return Counter((each.skill, each.thing, each.effects, each.caution is not None) for each in actions)


class Approval:
    def __init__(self, caution: Phrase | None = None, unattended: Unattended | None = None) -> None:
        self.caution = caution  # a reason to ask before any step at all, until the user has once said yes
        self._granted: Counter[_Key] = Counter()
        self._desk = Desk(())  # as the task itself last left it
        self._unattended = unattended

    def verdict_on(self, step: Step) -> Verdict:
        return self._unattended.judge(step.action, step.verdict) if self._unattended else step.verdict

    def grant(self, steps: Iterable[Step], desk: Desk) -> None:
        self._granted, self._desk, self.caution = _keys(steps), desk, None

    def covers(self, steps: Iterable[Step]) -> bool:
        return self.caution is None and _keys(steps) <= self._granted

    def follow(self, desk: Desk, finished: Step | None) -> None:
        """The task has acted, and this is the desk that it left."""
        self._granted -= _keys([finished] if finished else [])
        self._desk = desk

    def lapse(self) -> None:
        self._granted.clear()

    def lapse_if_changed(self, desk: Desk) -> None:
        if any(thing.id != desk.held for thing in desk.moved_since(self._desk)):
            self.lapse()
