"""/proactive_vision: how the screen is watched. What is watched and what is blanked cannot be set here."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.http.dogtag.rules import MOST_RULES, RuleChange, RuleRecord, changed_rules, rule_records
from app.gateways.http.dogtag.shapes import (
    Absent,
    Success,
    Switch,
    Switched,
    TimeOfDay,
    changed_span,
    ends_of,
)
from app.gateways.http.dogtag.steering import change_settings, person_only
from app.gateways.http.errors import problems
from app.gateways.http.shapes import Body
from scheduler.conditions import Hours

router = APIRouter(prefix="/proactive_vision", tags=["proactive_vision"])


class _Watching(BaseModel):
    enabled: bool | None = None
    check_interval_seconds: float | None = Field(default=None, ge=0.2, le=600)
    quiet_hours_start: TimeOfDay | None = None
    quiet_hours_end: TimeOfDay | None = None
    analysis_mode: Literal["rule_only", "smart"] | None = None
    diff_detection_enabled: Literal[True] | None = None
    diff_detection_algorithm: Literal["phash", "dhash", "ahash"] | None = None
    diff_threshold: Absent = None
    pause_on_user_inactive: Absent = None
    inactive_threshold_minutes: Absent = None
    max_fps: Absent = None
    notification_sound: Absent = None
    notification_duration: Absent = None


class VisionChange(_Watching, Body):
    """A field that is left out or null stays as it is, and so does a rule that is not listed."""

    trigger_rules: list[RuleChange] | None = Field(None, max_length=MOST_RULES)


class VisionConfig(_Watching):
    trigger_rules: list[RuleRecord]


class VisionConfigured(Success):
    config: VisionConfig


@router.get("/config")
@on_companion_loop
async def vision_config(context: Shared) -> VisionConfigured:
    """From the tables `screen` and `quiet` of the settings, and the rules."""
    return _config(context)


@router.post("/config", responses=problems(409))
@on_companion_loop
async def configure_vision(new: VisionChange, context: Shared) -> VisionConfigured:
    """Change and save some of it. If any part is refused, nothing changes."""
    _apply(context, new)
    return _config(context)


@router.post("/enable")
@on_companion_loop
async def enable_vision(wanted: Switch, context: Shared) -> Switched:
    """If it would send the screen to a model, only the person can turn it on."""
    _apply(context, VisionChange.model_validate({"enabled": wanted.enabled}))
    return Switched(enabled=wanted.enabled, message=f"Watching is {'on' if wanted.enabled else 'off'}.")


def _apply(context: Context, new: VisionChange) -> None:
    settings = context.gateways.settings
    use_model = settings.screen.use_model if new.analysis_mode is None else new.analysis_mode == "smart"
    if use_model and not settings.screen.use_model:
        raise person_only("analysis_mode", "have the screen sent to a model")
    if use_model and new.enabled and not settings.screen.watch:
        raise person_only("enabled", "turn on watching while it sends the screen to a model")
    hours = changed_span(settings.quiet.hours, new.quiet_hours_start, new.quiet_hours_end, "quiet_hours")
    for duty in changed_rules(context, new.trigger_rules or ()):
        context.companion.duties.save(duty)
    screen: dict[str, object] = {
        "watch": new.enabled,
        "interval": new.check_interval_seconds,
        "use_model": use_model,
        "hash": new.diff_detection_algorithm,
    }
    change_settings(context, screen=screen, quiet={"hours": hours})


def _config(context: Context) -> VisionConfigured:
    settings = context.gateways.settings
    start, end = ends_of(Hours.read(settings.quiet.hours))
    config = VisionConfig(
        enabled=settings.screen.watch,
        check_interval_seconds=settings.screen.interval,
        quiet_hours_start=start,
        quiet_hours_end=end,
        analysis_mode="smart" if settings.screen.use_model else "rule_only",
        diff_detection_enabled=True,
        diff_detection_algorithm=settings.screen.hash,
        trigger_rules=list(rule_records(context).values()),
    )
    return VisionConfigured(config=config)
