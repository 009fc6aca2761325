"""Asks a vision model which of the user's descriptions fit a picture."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Sequence

from app.core.clock import Clock
from app.core.consultation import Model
from app.core.watching.envoy import Envoy
from app.storage.sent import Purpose
from robot.language.modelled import ModelError
from robot.language.modelled.prompting import fill
from robot.phrase import Phrase
from vision.frames import Frame
from vision.watching.rules import Rule

PAUSE = 10.0  # s between calls, or a busy screen would spend the day's budget in a minute
PAUSE_AFTER_FAILURE = 120.0  # s
_NUMBERS = re.compile(r"\[[\d\s,]{0,200}\]")


class ModelJudge:
    """Implements the watcher's `Judge`. All that a reply can do is choose among the rules."""

    def __init__(
        self,
        model: Model,
        envoy: Envoy,
        purpose: Purpose,
        clock: Clock,
        take_call: Callable[[Sequence[Rule]], bool],
    ) -> None:
        """`take_call` spends one call of the budget, if one is allowed now."""
        self._model, self._envoy, self._purpose = model, envoy, purpose
        self._clock, self._take_call = clock, take_call
        self._not_before = clock.monotonic()

    async def judge(self, picture: Frame, text: str, rules: Sequence[Rule]) -> Collection[str] | None:
        if self._clock.monotonic() < self._not_before or not self._take_call(rules):
            return None
        self._not_before = self._clock.monotonic() + PAUSE_AFTER_FAILURE
        question = json.dumps(
            {str(number): rule.description for number, rule in enumerate(rules, 1)}, ensure_ascii=False
        )
        reply = await self._envoy.ask(self._model, self._purpose, fill("judge"), question, picture)
        if not (lists := _NUMBERS.findall(reply)):
            raise ModelError(Phrase("watch.no_verdict", model=self._model.name))
        self._not_before = self._clock.monotonic() + PAUSE
        chosen = set(re.findall(r"\d+", lists[-1]))
        return [rule.id for number, rule in enumerate(rules, 1) if str(number) in chosen]
