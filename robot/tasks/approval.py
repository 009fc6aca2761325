"""What the user has agreed to. An approval covers exactly the steps that were shown, once each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from robot.phrase import Phrase
from robot.planning.plan import Step
from robot.world.facts import Fact

_Key = tuple[str, str | None, tuple[Fact, ...]]


def _keys(steps: Iterable[Step]) -> Counter[_Key]:
    return Counter((step.action.skill, step.action.thing, step.action.effects) for step in steps)


class Approval:
    def __init__(self, caution: Phrase | None = None) -> None:
        self.caution = caution  # a reason to ask before any step at all, until the user has once said yes
        self._granted: Counter[_Key] = Counter()

    def grant(self, steps: Iterable[Step]) -> None:
        self._granted, self.caution = _keys(steps), None

    def covers(self, steps: Iterable[Step]) -> bool:
        return self.caution is None and _keys(steps) <= self._granted

    def use(self, step: Step) -> None:
        self._granted -= _keys([step])

    def lapse(self) -> None:
        self._granted.clear()
