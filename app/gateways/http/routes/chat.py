"""Commands in words, and the control words."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import AwareDatetime, BeforeValidator, Field

from app.core.bus import envelope
from app.core.bus.envelope import Envelope
from app.core.origin import Origin
from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.http.errors import problems, refusal
from app.gateways.http.shapes import NAME, Body, Name, Receipt
from app.gateways.views import receipt_view

LONGEST_TEXT = 4000  # characters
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
@on_companion_loop
async def chat(command: Command, response: Response, context: Shared) -> Receipt:
    """Say something. A 200 means that it has ended, well or not: `status` says how."""
    expires = command.expires
    if expires is not None and expires > context.companion.clock.now() + FURTHEST_EXPIRY:
        raise refusal(400, "expires", "it is more than 7 days ahead. Leave it out for no expiry.")
    sent = Envelope(command.text, Origin.HTTP, command.client or "", command.id, expires, command.plan_only)
    return await _answer(context, context.companion.bus.submit(sent), command.wait, response)


@router.get("/chat/{id}", responses=problems(404) | _NOT_YET, response_model_exclude_none=True)
@on_companion_loop
async def poll(
    command_id: CommandId,
    response: Response,
    context: Shared,
    wait: Annotated[float, Query(ge=0, le=LONGEST_WAIT, description="Seconds to wait for the outcome.")] = 0,
) -> Receipt:
    """A command's receipt."""
    return await _answer(context, _find(context, command_id), wait, response)


@router.post("/chat/{id}/cancel", responses=problems(404) | _NOT_YET, response_model_exclude_none=True)
@on_companion_loop
async def withdraw(command_id: CommandId, response: Response, context: Shared) -> Receipt:
    """Cancel one command, whether it waits or runs."""
    receipt = _find(context, command_id)
    context.companion.bus.cancel(receipt)
    return await _answer(context, receipt, _CONTROL_WAIT, response)


@router.post("/stop")
@on_companion_loop
async def stop(response: Response, context: Shared) -> Receipt:
    """Halt the arm, end every task and drop every waiting command. It is never rate limited."""
    return await _control(context, "stop", response)


@router.post("/pause")
@on_companion_loop
async def pause(response: Response, context: Shared) -> Receipt:
    """Bring every task to rest, keeping the grip."""
    return await _control(context, "pause", response)


@router.post("/resume")
@on_companion_loop
async def resume(response: Response, context: Shared) -> Receipt:
    """Go on after a pause. With a real arm its status is `refused`."""
    return await _control(context, "resume", response)


@router.post("/cancel")
@on_companion_loop
async def cancel(response: Response, context: Shared, which: Cancellation | None = None) -> Receipt:
    """End the current task, or all."""
    return await _control(context, "cancel all" if which and which.all else "cancel", response)


def _find(context: Context, command_id: str) -> envelope.Receipt:
    if (receipt := context.companion.bus.find(Origin.HTTP, command_id)) is None:
        raise refusal(404, "id", "no such command is on record.")
    return receipt


async def _control(context: Context, word: str, response: Response) -> Receipt:
    receipt = context.companion.bus.submit(Envelope(word, Origin.HTTP, _CONTROL_CLIENT))
    return await _answer(context, receipt, _CONTROL_WAIT, response)


async def _answer(context: Context, receipt: envelope.Receipt, wait: float, response: Response) -> Receipt:
    if wait and receipt.turn is None:
        await context.wait_for(receipt.outcome(), wait)
    if receipt.turn is None:
        response.status_code, response.headers["Location"] = 202, f"/chat/{receipt.id}"
    return Receipt.model_validate(receipt_view(receipt))
