"""Carries out a tool call whose arguments have been checked."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass

from app.core.bus.envelope import Envelope
from app.core.companion import Companion
from app.core.origin import Origin
from app.gateways.tools import checklist
from app.gateways.tools.looking import look
from app.gateways.tools.others import AddItem, Ask, ListItems, Look, MarkItem, Plan, Stop
from app.gateways.tools.references import reference
from app.gateways.tools.skills import SkillArguments
from app.gateways.tools.tool import Arguments, Json, ToolError
from app.gateways.views import receipt_view
from robot.language.request import Request


@dataclass(frozen=True)
class Caller:
    companion: Companion
    origin: Origin
    client: str
    command_id: str | None
    share_camera: bool

    async def call(self, name: str, arguments: Arguments) -> Json:
        companion = self.companion
        match arguments:
            case Stop():
                return await self._send(self._envelope("stop"))
            case SkillArguments():
                clause = arguments.clause(lambda thing, field: reference(thing, field, companion.known_desk))
                return await self._send(self._envelope(_title(name, arguments), request=Request((clause,))))
            case Ask(text=text):
                return await self._send(self._envelope(text))
            case Plan(text=text):
                envelope = self._envelope(text, plan_only=True)
                if companion.control_in(text, envelope.conversation) is not None:  # it would be obeyed
                    raise ToolError("text", "That is a control word, which has no plan. Use ask or stop.")
                return await self._send(envelope)
            case Look(picture=wants_picture):
                return await look(companion, wants_picture=wants_picture, share_camera=self.share_camera)
            case ListItems() | AddItem() | MarkItem():
                return checklist.use(companion, arguments, self.origin)
        raise TypeError(f"Nothing carries out {name}.")

    def _envelope(self, text: str, *, request: Request | None = None, plan_only: bool = False) -> Envelope:
        return Envelope(text, self.origin, self.client, self.command_id, plan_only=plan_only, request=request)

    async def _send(self, envelope: Envelope) -> Json:
        receipt = self.companion.bus.submit(envelope)
        try:
            await receipt.outcome()
        except asyncio.CancelledError:
            if receipt.envelope is envelope:  # one who repeats an id only waits for another's command
                self.companion.bus.cancel(receipt)
            raise
        return receipt_view(receipt)


def _title(name: str, arguments: Arguments) -> str:
    """Such as "place red_cube in gray_box". It holds every argument, so a reused id is noticed."""
    values = arguments.model_dump(exclude_none=True).values()
    return " ".join((name, *map(str, values)))
