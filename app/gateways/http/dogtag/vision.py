"""/proactive_vision: what watching the screen has done. Nothing that it has read is told."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel, Field, Strict

from app.core.watching.reports import Status
from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.http.dogtag.duties import last_activity
from app.gateways.http.dogtag.shapes import Absent, Done, Success
from app.gateways.http.dogtag.steering import run, standing_of
from app.gateways.http.errors import problems, refusal
from app.gateways.http.shapes import Body
from scheduler.conditions import WindowMode
from scheduler.duty import State
from scheduler.triggers import Eye, OnSight
from vision.watching.metrics import Metrics

router = APIRouter(prefix="/proactive_vision", tags=["proactive_vision"])


class Performance(BaseModel):
    total_checks: int
    skipped_checks: int
    effective_checks: int
    skip_rate_percent: float
    current_unchanged_count: Absent = None


class VisionStatus(Success):
    running: bool = Field(description="Whether pictures of the screen are really being taken.")
    enabled: bool
    duty_status: State = Field(description="`paused` if it is enabled, and something keeps it from looking.")
    reason: Status
    last_check: Absent = None
    last_activity: datetime
    check_interval: float
    performance: Performance


class RuleTest(Body):
    rule_id: str = Field(min_length=1, max_length=128)


class ModeChoice(Body):
    mode: Annotated[WindowMode, Strict(False)]


class ModeChosen(Success):
    mode: WindowMode
    active: bool = Field(description="Whether the screen is watched in it.")


class Reset(Body):
    reason: str = Field("", max_length=200)


class NotReset(Done):
    reason: str


class Histogram(BaseModel):
    count: int
    sum: float
    buckets: dict[str, float] = Field(description="By upper bound, how many took no longer.")


class Figures(BaseModel):
    counters: dict[str, int]
    rules: dict[str, int] = Field(description="Sightings, by rule.")
    histograms: dict[str, Histogram]
    derived: dict[str, float | None]


class Measured(Success):
    metrics: Figures


@router.get("/status")
@on_companion_loop
async def vision_status(context: Shared) -> VisionStatus:
    """Whether the screen is watched, or why not."""
    watch, screen, metrics = context.companion.watch, context.gateways.settings.screen, _metrics(context)
    idle = State.PAUSED if screen.watch else State.DISABLED
    return VisionStatus(
        running=watch.sees_screen,
        enabled=screen.watch,
        duty_status=State.ENABLED if _is_active(context) else idle,
        reason=watch.status(Eye.SCREEN),
        last_activity=last_activity(context),
        check_interval=screen.interval,
        performance=Performance(
            total_checks=metrics.checks,
            skipped_checks=metrics.skipped,
            effective_checks=metrics.analyses,
            skip_rate_percent=round(100 * metrics.skipped_share, 1),
        ),
    )


@router.post("/trigger/test", responses=problems(404, 409))
@on_companion_loop
async def try_rule(test: RuleTest, context: Shared) -> Done:
    """Fire a rule as if it had been seen, if it is enabled and the gate allows. No picture is taken."""
    duty = standing_of(context, test.rule_id, "rule_id").duty
    if not isinstance(duty.trigger, OnSight):
        raise refusal(404, "rule_id", "that duty is not a rule. /proactive_vision/config lists them.")
    run(context, duty, "rule_id")
    return Done(message="The rule has fired.")


@router.post("/activity")
@on_companion_loop
async def note_activity(context: Shared) -> Success:
    """The user is at the computer."""
    context.companion.duties.note_activity()
    return Success()


@router.post("/window_mode", responses=problems(409))
@on_companion_loop
async def set_window_mode(choice: ModeChoice, context: Shared) -> ModeChosen:
    """Put Deskhand's window into that mode. Without a window it gives 409."""
    if context.window is None:
        raise refusal(409, "mode", "this Deskhand has no window.")
    context.window.set_mode(choice.mode)
    return ModeChosen(mode=context.steward.situation().mode, active=_is_active(context))


@router.post("/reset_timer")
async def reset_timer(reset: Reset | None = None) -> NotReset:
    """It does nothing, and `success` is false."""
    message = "There is no timer to reset: a screen that has not changed is never read again."
    return NotReset(success=False, reason=reset.reason if reset else "", message=message)


@router.get("/metrics")
@on_companion_loop
async def vision_metrics(context: Shared) -> Measured:
    """Of the screen, since Deskhand started."""
    metrics = _metrics(context)
    names = ("checks", "skipped", "analyses", "failures", "reads", "judgements")
    buckets = dict(metrics.latency_buckets())
    latency = Histogram(count=metrics.analyses, sum=metrics.analysis_seconds, buckets=buckets)
    figures = Figures(
        counters={name: getattr(metrics, name) for name in names},
        rules=dict(metrics.firings),
        histograms={"latency_seconds": latency},
        derived={"skipped_ratio": metrics.skipped_share, "mean_latency_seconds": metrics.mean_latency},
    )
    return Measured(metrics=figures)


@router.get("/metrics/prometheus", response_class=PlainTextResponse)
@on_companion_loop
async def prometheus(context: Shared) -> PlainTextResponse:
    """The same in Prometheus's text format, for the screen and for the camera."""
    return PlainTextResponse(context.companion.watch.prometheus(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _metrics(context: Context) -> Metrics:
    return context.companion.watch.lookouts[Eye.SCREEN].metrics


def _is_active(context: Context) -> bool:
    return context.companion.watch.status(Eye.SCREEN) in (Status.STARTING, Status.WATCHING)
