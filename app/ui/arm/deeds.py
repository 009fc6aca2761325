"""Wakes, releases, parks and disconnects a real arm, one thing at a time, warning first where that is due."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.core.companion import Companion
from app.ui.arm.prompt import Prompt
from app.ui.arm.situation import Deed, Situation
from app.ui.controls import discard
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase

COUNTDOWN_SECONDS = 3  # to get from the mouse to the arm


class Deeds(QObject):
    changed = Signal()  # `under_way` has
    refused = Signal(object)  # a Phrase that says why
    remembered = Signal()

    def __init__(self, appearance: Appearance, companion: Companion, window: QWidget) -> None:
        super().__init__(window)
        self.under_way: Deed | None = None
        self.prompt: Prompt | None = None  # the open one
        self._appearance, self._companion, self._window = appearance, companion, window
        self._arm = companion.real_arm
        self._turn = asyncio.Lock()  # quitting waits for a deed that is under way

    @property
    def situation(self) -> Situation:
        companion = self._companion
        return Situation(companion.activity, self._arm.status, companion.manual.state, self.under_way)

    def call_off(self) -> None:
        """Decline the open question or end the countdown, if there is one."""
        if self.prompt is not None:
            self.prompt.reject()

    async def do(self, deed: Deed) -> None:
        if (refusal := self.situation.objection_to(deed)) is None:
            async with self._doing(deed):
                refusal = await self._carry_out(deed)
        if refusal is not None:
            self.refused.emit(refusal)

    async def leave_to_quit(self) -> bool:
        """Whether the real arm is disconnected, so that quitting can neither drop nor abandon it."""
        self.call_off()
        async with self._doing(Deed.DISCONNECT):
            return await self._leave("arm.ask.quit")

    @asynccontextmanager
    async def _doing(self, deed: Deed) -> AsyncIterator[None]:
        async with self._turn:
            self.under_way = deed
            self.changed.emit()
            try:
                yield
            finally:
                self.under_way = None
                self.changed.emit()

    @contextmanager
    def _prompting(self, prompt: Prompt) -> Iterator[Prompt]:
        self.prompt = prompt
        try:
            yield prompt
        finally:
            self.prompt = None
            discard(prompt)

    async def _ask(self, key: str, choices: Sequence[str], reason: Phrase | None = None) -> str | None:
        with self._prompting(Prompt(self._appearance, self._window, key, choices, reason)) as prompt:
            return await prompt.ask()

    async def _carry_out(self, deed: Deed) -> Phrase | None:
        match deed:
            case Deed.WAKE if await self._ask("arm.ask.wake", ["yes"]):
                return await self._arm.wake()
            case Deed.GO_LIMP if await self._is_supported():
                return await self._arm.go_limp()
            case Deed.HOLD:
                return await self._arm.hold()
            case Deed.REST:
                return await self._arm.rest()
            case Deed.REMEMBER:
                if (refusal := self._arm.remember_rest_pose()) is not None:
                    return refusal
                self.remembered.emit()
            case Deed.DISCONNECT:
                await self._leave("arm.ask.disconnect")
        return None

    async def _is_supported(self) -> bool:
        choice = await self._ask("arm.ask.go_limp", ["now", "soon"])
        if choice == "soon":
            with self._prompting(Prompt(self._appearance, self._window, "arm.ask.countdown")) as prompt:
                return await prompt.count_down(COUNTDOWN_SECONDS, self._companion.clock)
        return choice == "now"

    async def _leave(self, question: str) -> bool:
        reason = await self._arm.disconnect()
        while reason is not None and (status := self._arm.status) is not None:
            choices = ["leave", "release"] if status.is_linked else ["leave"]
            match await self._ask(question, choices, reason):
                case "leave":
                    reason = await self._arm.disconnect(leave_holding=True)
                case "release":
                    reason = await self._arm.go_limp() or await self._arm.disconnect()
                case _:
                    return False
        return True
