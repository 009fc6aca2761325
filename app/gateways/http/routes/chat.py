"""Commands in words, and the control words."""

from __future__ import annotations

import asyncio
from copy import copy
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import AwareDatetime, BeforeValidator, Field

from app.core.bus import envelope
from app.core.bus.envelope import Envelope, Stage
from app.core.origin import Origin
from app.gateways.http.context import Context, Shared
from app.gateways.http.errors import problems, refusal
from app.gateways.http.shapes import NAME, Body, Name, Receipt
from app.gateways.message import LONGEST_TEXT
from app.gateways.views import receipt_view

LONGEST_WAIT = 600  # s
FURTHEST_EXPIRY = timedelta(days=7)
_CONTROL_WAIT = 10  # s
_CONTROL_CLIENT = "(control)"  # no client can have this name, so none has its open question answered

router = APIRouter(tags=["commands"])

CommandId = Annotated[str, Path(pattern=NAME, alias="id")]
_NOT_YET = {202: {"model": Receipt, "description": "It has not ended yet. Ask for it at `Location`."}}


def _read_time(text: object) -> object:
    return datetime.fromisoformat(text.upper()) if isinstance(text, str) else text


class Command(Body):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT, examples=["put the red cube in the box"])
    client: Name | None = Field(None, description="Each has its own conversation, which runs in order.")
    id: Name | None = Field(None, description="A second command with this id is not run again.")
    expires: Annotated[AwareDatetime, BeforeValidator(_read_time)] | None = Field(
        None, description="If the arm has not moved by then, it will not. At most 7 days ahead."
    )
    plan_only: bool = False
    wait: float = Field(60, ge=0, le=LONGEST_WAIT, description="Seconds to wait for the outcome.")


class Cancellation(Body):
    all: bool = Field(False, description="Every task and waiting command, not only the current task.")


@router.post("/chat", responses=problems(409) | _NOT_YET, response_model_exclude_none=True)
async def chat(command: Command, response: Response, context: Shared) -> Receipt:
    """Say something. A 200 means that it has ended, well or not: `status` says how."""
    expires = command.expires
    if expires is not None and expires > context.companion.clock.now() + FURTHEST_EXPIRY:
        raise refusal(400, "expires", "it is more than 7 days ahead. Leave it out for no expiry.")
    sent = Envelope(command.text, Origin.HTTP, command.client or "", command.id, expires, command.plan_only)
    return await _send(context, sent, command.wait, response)


@router.get("/chat/{id}", responses=problems(404) | _NOT_YET, response_model_exclude_none=True)
async def poll(
    command_id: CommandId,
    response: Response,
    context: Shared,
    wait: Annotated[float, Query(ge=0, le=LONGEST_WAIT, description="Seconds to wait for the outcome.")] = 0,
) -> Receipt:
    """A command's receipt."""
    return await _answer(context, await _find(context, command_id), wait, response)


@router.post("/chat/{id}/cancel", responses=problems(404) | _NOT_YET, response_model_exclude_none=True)
async def withdraw(command_id: CommandId, response: Response, context: Shared) -> Receipt:
    """Cancel one command, whether it waits or runs."""
    receipt = await _find(context, command_id)
    await context.call(lambda: context.companion.bus.cancel(receipt))
    return await _answer(context, receipt, _CONTROL_WAIT, response)


@router.post("/stop")
async def stop(response: Response, context: Shared) -> Receipt:
    """Halt the arm, end every task and drop every waiting command. It is never rate limited."""
    return await _control(context, "stop", response)


@router.post("/pause")
async def pause(response: Response, context: Shared) -> Receipt:
    """Bring every task to rest, keeping the grip."""
    return await _control(context, "pause", response)


@router.post("/resume")
async def resume(response: Response, context: Shared) -> Receipt:
    """Go on after a pause. With a real arm its status is `refused`."""
    return await _control(context, "resume", response)


@router.post("/cancel")
async def cancel(response: Response, context: Shared, which: Cancellation | None = None) -> Receipt:
    """End the current task, or all."""
    return await _control(context, "cancel all" if which and which.all else "cancel", response)


async def _find(context: Context, command_id: str) -> envelope.Receipt:
    if (receipt := await context.call(lambda: context.companion.bus.find(Origin.HTTP, command_id))) is None:
        raise refusal(404, "id", "no such command is on record.")
    return receipt


async def _control(context: Context, word: str, response: Response) -> Receipt:
    return await _send(context, Envelope(word, Origin.HTTP, _CONTROL_CLIENT), _CONTROL_WAIT, response)


async def _send(context: Context, sent: Envelope, wait: float, response: Response) -> Receipt:
    receipt = await context.call(lambda: context.companion.bus.submit(sent))
    return await _answer(context, receipt, wait, response)


async def _answer(context: Context, receipt: envelope.Receipt, wait: float, response: Response) -> Receipt:
    if wait and receipt.turn is None:
        waiting = context.wait_for(receipt.outcome(), wait)
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(waiting, context.loop))
    answer = Receipt.model_validate(receipt_view(copy(receipt)))  # which cannot end while it is read
    if answer.stage is not Stage.ENDED:
        response.status_code, response.headers["Location"] = 202, f"/chat/{receipt.id}"
    return answer
