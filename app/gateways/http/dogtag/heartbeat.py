"""/heartbeat: the review that follows a conversation."""

from __future__ import annotations

import asyncio
from datetime import datetime
from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import Field

from app.core.duties.steward import HEARTBEAT
from app.core.events import DutiesChanged
from app.gateways.http.context import Context, Shared, closing_error, on_companion_loop
from app.gateways.http.dogtag.duties import is_counting_down, last_run
from app.gateways.http.dogtag.shapes import (
    Absent,
    Done,
    Success,
    Switch,
    Switched,
    TimeOfDay,
    changed_span,
    ends_of,
)
from app.gateways.http.dogtag.steering import change_settings, run, switch
from app.gateways.http.errors import problems, say
from app.gateways.http.shapes import Body
from robot.phrase import Phrase
from scheduler.conditions import Hours, Reason
from scheduler.duty import Run, Standing, State

_PREVIEW = 200  # characters

router = APIRouter(prefix="/heartbeat", tags=["heartbeat"], responses=problems(409))


class HeartbeatConfig(Body):
    """In a request, a field that is left out or null stays as it is."""

    enabled: bool | None = None
    post_conversation_delay_minutes: int | None = Field(default=None, ge=1, le=60)
    active_hours_start: TimeOfDay | None = None
    active_hours_end: TimeOfDay | None = None
    ack_max_chars: int | None = Field(default=None, ge=50, le=2000)
    prompt: str | None = Field(default=None, max_length=4000)
    interval_minutes: Absent = None


class HeartbeatConfigured(Success):
    config: HeartbeatConfig


class HeartbeatStatus(Success):
    enabled: bool
    mode: Literal["event_driven"] = "event_driven"
    post_conversation_delay_minutes: int
    last_heartbeat_time: datetime | None
    heartbeat_count: int
    last_result_preview: str
    running: bool = Field(description="Whether this Deskhand runs the duties.")
    conversation_active: bool
    countdown_active: bool
    duty_status: State
    in_active_hours: bool


@router.get("/config")
@on_companion_loop
async def heartbeat_config(context: Shared) -> HeartbeatConfigured:
    """The table `heartbeat` of the settings, but for `use_model`."""
    return _config(context)


@router.post("/config")
@on_companion_loop
async def configure_heartbeat(new: HeartbeatConfig, context: Shared) -> HeartbeatConfigured:
    """Change and save some of it."""
    old = context.gateways.settings.heartbeat
    values: dict[str, object] = {
        "delay_minutes": new.post_conversation_delay_minutes,
        "active_hours": changed_span(
            old.active_hours, new.active_hours_start, new.active_hours_end, "active_hours"
        ),
        "ack_max_chars": new.ack_max_chars,
        "prompt": new.prompt,
    }
    if new.enabled is not None:
        switch(context, _standing(context).duty, "enabled", is_on=new.enabled)
    change_settings(context, heartbeat=values)
    return _config(context)


@router.post("/enable")
@on_companion_loop
async def enable_heartbeat(wanted: Switch, context: Shared) -> Switched:
    """If it would send the conversation to a model, only the person can turn it on."""
    switch(context, _standing(context).duty, "enabled", is_on=wanted.enabled)
    return Switched(enabled=wanted.enabled, message=f"The heartbeat is {_standing(context).duty.state}.")


@router.post("/trigger")
@on_companion_loop
async def trigger_heartbeat(context: Shared) -> Done:
    """Review now and wait for the end, if it is enabled and its conditions and the gate allow."""
    run(context, _standing(context).duty, HEARTBEAT)
    if (last := await context.wait_for(_ending(context))) is None:
        raise closing_error()
    message = last.detail or say(Phrase(f"duty.outcome.{last.outcome}"))
    return Done(success=not last.outcome.is_failure, message=message)


@router.get("/status")
@on_companion_loop
async def heartbeat_status(context: Shared) -> HeartbeatStatus:
    """How the last review went, and whether one is coming."""
    standing, situation = _standing(context), context.steward.situation()
    last, hours = last_run(context, standing), standing.duty.conditions.active_hours
    return HeartbeatStatus(
        enabled=standing.duty.state is State.ENABLED,
        post_conversation_delay_minutes=context.gateways.settings.heartbeat.delay_minutes,
        last_heartbeat_time=last.started if last else None,
        heartbeat_count=standing.progress.runs,
        last_result_preview=last.detail[:_PREVIEW] if last else "",
        running=context.steward.scheduler.is_started,
        conversation_active=situation.is_in_conversation,
        countdown_active=is_counting_down(standing),
        duty_status=standing.duty.state,
        in_active_hours=hours is None or situation.local in hours,
    )


def _standing(context: Context) -> Standing:
    if (standing := context.companion.duties.standing(HEARTBEAT)) is None:
        raise HTTPException(409, "The duties have not been started yet. Try again in a moment.")
    return standing


async def _ending(context: Context) -> Run | None:
    changed = asyncio.Event()
    unsubscribe = context.companion.subscribe(
        lambda event: changed.set() if isinstance(event, DutiesChanged) else None
    )
    try:
        while (standing := _standing(context)).why.reason is Reason.RUNNING:
            await changed.wait()
            changed.clear()
    finally:
        unsubscribe()
    return last_run(context, standing)


def _config(context: Context) -> HeartbeatConfigured:
    settings = context.gateways.settings.heartbeat
    start, end = ends_of(Hours.read(settings.active_hours))
    config = HeartbeatConfig.model_construct(  # the person's prompt may be longer than a caller's
        enabled=_standing(context).duty.state is State.ENABLED,
        post_conversation_delay_minutes=settings.delay_minutes,
        active_hours_start=start,
        active_hours_end=end,
        ack_max_chars=settings.ack_max_chars,
        prompt=settings.prompt,
    )
    return HeartbeatConfigured(config=config)
