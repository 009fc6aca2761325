"""What the channel does for each request."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager

from app.core.bus.bus import BusError, ClashError, FullError
from app.core.bus.envelope import Envelope
from app.core.companion import Companion
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.host import Gateways, describe
from app.gateways.local.protocol import Json, RefusedError
from app.gateways.local.requests import Query, Request, Send, Steer, UseTool
from app.gateways.views import receipt_view, state_view
from robot.phrase import Phrase

MOST_WAITING = 100  # callers; each holds a file descriptor, and macOS gives a process 256


class Operations:
    def __init__(self, companion: Companion, gateways: Gateways) -> None:
        self._companion, self._gateways = companion, gateways
        self._waiting = 0

    @property
    def _wording(self) -> Wording:
        return Wording(self._companion.language)

    async def carry_out(self, request: Request) -> Json:
        """Raises RefusedError. Cancelling it cancels its command."""
        try:
            match request:
                case Send():
                    return await self._send(request.command.envelope(request.origin), wait=request.wait)
                case Steer():
                    # In the app's language, because a reply is in that of its request.
                    word = self._wording.text(f"local.word.{request.control}")
                    return await self._send(Envelope(word, Origin.COMMAND_LINE), wait=True)
                case UseTool():
                    return await self._use_tool(request)
                case Query(op="refresh"):
                    self._companion.duties.refresh()
                    return {}
                case _:
                    return self._status()
        except BusError as error:
            code = "clash" if isinstance(error, ClashError) else "full"
            raise RefusedError(code, self._wording.say(error.reason)) from None

    async def _send(self, envelope: Envelope, *, wait: bool) -> Json:
        bus = self._companion.bus
        if not wait:
            return receipt_view(bus.submit(envelope))
        is_control = self._companion.control_in(envelope.text, envelope.conversation) is not None
        with self._place_to_wait(is_exempt=is_control):
            receipt = bus.submit(envelope)
            try:
                await receipt.outcome()
            except asyncio.CancelledError:
                if receipt.envelope is envelope:  # one who repeats an id only waits for another's command
                    bus.cancel(receipt)
                raise
        return receipt_view(receipt)

    async def _use_tool(self, request: UseTool) -> Json:
        from app.gateways.tools.catalogue import ToolError, call_tool

        try:
            with self._place_to_wait(is_exempt=request.name == "stop"):
                return await call_tool(
                    self._companion,
                    request.name,
                    request.arguments,
                    origin=request.origin,
                    client=request.client,
                    share_camera=self._gateways.settings.mcp.share_camera,
                )
        except ToolError as error:
            raise RefusedError("tool", error.problem, error.field) from None

    @contextmanager
    def _place_to_wait(self, *, is_exempt: bool) -> Iterator[None]:
        if self._waiting >= MOST_WAITING and not is_exempt:
            raise FullError(Phrase("gateway.full"))
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    def _status(self) -> Json:
        gateways = {
            name: {"health": each.health, "detail": self._wording.say(each.detail) if each.detail else ""}
            for name, each in self._gateways.standings.items()
        }
        status = {**state_view(self._companion), "gateways": gateways, "pid": os.getpid()}
        return {**status, "summary": "\n".join(self._summary(status))}

    def _summary(self, status: Json) -> Iterator[str]:
        """Worded here, so that `deskhand status` need not load the translations."""
        text = self._wording.text
        activity = Phrase(f"ui.activity.{status['activity']}")
        yield text(f"local.status.{status['arm']}", activity=activity)
        if status["detail"]:
            yield status["detail"]
        if status["held"]:
            yield text("local.status.held", thing=self._companion.known_desk[status["held"]])
        for card in self._companion.tasks:
            progress = Phrase(f"ui.progress.{card.progress}")
            yield text("local.status.task", title=card.title, progress=progress, origin=card.origin.phrase)
        if status["queued"]:
            yield text("local.status.queued", count=status["queued"])
        for name, standing in self._gateways.standings.items():
            yield describe(name, standing, self._wording)
