"""/dogtag: the scheduler and its duties."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from app.core.duties.steward import HEARTBEAT
from app.core.duty_views import DutyWording
from app.core.wording import Wording
from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.http.dogtag.shapes import Done, Success, ends_of
from app.gateways.http.dogtag.steering import run, standing_of, switch
from app.gateways.http.errors import problems
from app.gateways.http.shapes import Body
from scheduler.conditions import Presence, Reason, WindowMode
from scheduler.duty import Run, Standing, State
from scheduler.triggers import Cron, Every, OnEvent

router = APIRouter(tags=["dogtag"])

DutyId = Annotated[str, Path(alias="id", examples=[HEARTBEAT])]


class Activation(BaseModel):
    window_modes: list[WindowMode] = Field(description="Empty for any.")
    active_hours_start: str
    active_hours_end: str
    requires_user_active: bool
    inactive_threshold_minutes: float


class DutyRecord(BaseModel):
    duty_id: str
    name: str
    description: str = Field(description="Its trigger, in words.")
    trigger_type: Literal["event_driven", "periodic"]
    interval_seconds: float | None
    delay_seconds: float | None
    status: State
    execution_count: int
    last_executed_at: datetime | None
    countdown_active: bool
    activation: Activation
    reason: Reason = Field(description="Why it is not running now, or that it is.")


class DutyRecords(Success):
    duties: dict[str, DutyRecord]
    count: int


class SchedulerStatus(Success):
    running: bool
    window_mode: WindowMode
    conversation_active: bool
    last_user_activity: datetime
    duties: dict[str, DutyRecord]


class ConversationEvent(Body):
    event: str = Field(max_length=100, examples=["started", "ended"])


class EventTaken(BaseModel):
    status: Literal["ok", "unknown_event"]
    event: str


@router.get("/dogtag/status")
@on_companion_loop
async def scheduler_status(context: Shared) -> SchedulerStatus:
    """`running` is false if another Deskhand runs the duties."""
    situation = context.steward.situation()
    return SchedulerStatus(
        running=context.steward.scheduler.is_started,
        window_mode=situation.mode,
        conversation_active=situation.is_in_conversation,
        last_user_activity=last_activity(context),
        duties=_records(context),
    )


@router.get("/dogtag/duties")
@on_companion_loop
async def list_duties(context: Shared) -> DutyRecords:
    """Reminders, rules, duties for the arm, and those that are built in."""
    records = _records(context)
    return DutyRecords(duties=records, count=len(records))


@router.post("/dogtag/duties/{id}/enable", responses=problems(404, 409))
@on_companion_loop
async def enable_duty(duty_id: DutyId, context: Shared) -> Done:
    """Not one that moves the arm or uses a model."""
    switch(context, standing_of(context, duty_id).duty, "id", is_on=True)
    return Done(message="It is enabled.")


@router.post("/dogtag/duties/{id}/disable", responses=problems(404, 409))
@on_companion_loop
async def disable_duty(duty_id: DutyId, context: Shared) -> Done:
    """A countdown that is under way comes to nothing."""
    switch(context, standing_of(context, duty_id).duty, "id", is_on=False)
    return Done(message="It is disabled.")


@router.post("/dogtag/duties/{id}/trigger", responses=problems(404, 409))
@on_companion_loop
async def trigger_duty(duty_id: DutyId, context: Shared) -> Done:
    """Start it now, if it is enabled and its conditions and the gate allow. Not one that moves the arm."""
    run(context, standing_of(context, duty_id).duty, "id")
    return Done(message="It has started.")


@router.post("/dogtag/conversation_event")
@router.post("/heartbeat/conversation_event", name="heartbeat_conversation_event")
@on_companion_loop
async def conversation_event(told: ConversationEvent, context: Shared) -> EventTaken:
    """`started` cancels the heartbeat's countdown, and `ended` starts it afresh."""
    note = {"started": context.talk.start, "ended": context.talk.end}.get(told.event)
    if note is not None:
        note()
    return EventTaken(status="ok" if note else "unknown_event", event=told.event)


def last_activity(context: Context) -> datetime:
    return context.companion.clock.now() - timedelta(seconds=context.steward.situation().idle_seconds)


def last_run(context: Context, standing: Standing) -> Run | None:
    history = context.companion.duties.history(standing.duty.id) if standing.progress.last_outcome else []
    return history[0] if history else None


def is_counting_down(standing: Standing) -> bool:
    return standing.duty.state is State.ENABLED and standing.progress.due is not None


def wording_for(context: Context) -> DutyWording:
    companion = context.companion
    return DutyWording(Wording(companion.language, companion.desk), companion.clock)


def _records(context: Context) -> dict[str, DutyRecord]:
    return {each.duty.id: _record(context, each) for each in context.companion.duties.standings()}


def _record(context: Context, standing: Standing) -> DutyRecord:
    duty, wording, last = standing.duty, wording_for(context), last_run(context, standing)
    trigger, conditions = duty.trigger, duty.conditions
    start, end = ends_of(conditions.active_hours)
    return DutyRecord(
        duty_id=duty.id,
        name=wording.title(duty),
        description=wording.trigger(trigger),
        trigger_type="periodic" if isinstance(trigger, Every | Cron) else "event_driven",
        interval_seconds=trigger.seconds if isinstance(trigger, Every) else None,
        delay_seconds=trigger.delay if isinstance(trigger, OnEvent) else None,
        status=duty.state,
        execution_count=standing.progress.runs,
        last_executed_at=last.started if last else None,
        countdown_active=is_counting_down(standing),
        activation=Activation(
            window_modes=list(conditions.modes),
            active_hours_start=start,
            active_hours_end=end,
            requires_user_active=conditions.user is Presence.ACTIVE,
            inactive_threshold_minutes=conditions.idle_minutes,
        ),
        reason=standing.why.reason,
    )
