"""What a program may do to the duties and their settings, which is less than the person may."""

from __future__ import annotations

from dataclasses import replace

from fastapi import HTTPException

from app.core.duties.steward import HEARTBEAT
from app.gateways.http.context import Context
from app.gateways.http.errors import reason_of, refusal, say
from app.storage.sections.section import Section
from robot.phrase import Phrase
from scheduler.conditions import Hold, Reason
from scheduler.duty import ArmWork, BuiltIn, Duty, Standing, State
from scheduler.triggers import DutyError, Eye, OnSight


def person_only(field: str, what: str) -> HTTPException:
    return refusal(403, field, f"only the person at the computer can {what}.")


def standing_of(context: Context, duty_id: str, field: str = "id") -> Standing:
    context.companion.duties.refresh()
    if (standing := context.companion.duties.standing(duty_id)) is None:
        raise refusal(404, field, "there is no such duty. /dogtag/duties lists them.")
    return standing


def check_may_start(context: Context, duty: Duty, field: str) -> None:
    """A duty for the arm may have a standing approval, which is not the caller's to use."""
    if isinstance(duty.action, ArmWork):
        raise person_only(field, "change, enable or run a duty that moves the arm")
    if duty.state is State.ENABLED and _uses_model(context, duty):
        raise person_only(field, "turn on what sends pictures or conversations to a model")


def _uses_model(context: Context, duty: Duty) -> bool:
    settings = context.gateways.settings
    if isinstance(rule := duty.trigger, OnSight) and rule.description:
        return (settings.screen if rule.eye is Eye.SCREEN else settings.camera).use_model
    return duty.id == HEARTBEAT and settings.heartbeat.use_model


def switch(context: Context, duty: Duty, field: str, *, is_on: bool) -> None:
    state = State.ENABLED if is_on else State.DISABLED
    if duty.state is not state:
        if is_on:
            check_may_start(context, replace(duty, state=state), field)
        context.companion.duties.set_state(duty.id, state)


def run(context: Context, duty: Duty, field: str) -> None:
    """Unlike the person's Run button, it yields to the duty's conditions and to the gate."""
    if isinstance(duty.action, ArmWork):
        check_may_start(context, duty, field)
    steward = context.steward
    situation = steward.situation()
    hold = Hold(Reason(duty.state)) if duty.state is not State.ENABLED else None
    if hold := hold or duty.conditions.hold(situation) or steward.gate.hold(duty, situation.local):
        raise refusal(409, field, f"it cannot run now. {say(Phrase(f'duty.why.{hold.reason}'))}.")
    try:
        context.companion.duties.run_now(duty.id)
    except DutyError as error:
        raise refusal(409, field, reason_of(error)) from None
    if not isinstance(duty.action, BuiltIn):  # it will speak, which counts towards the hourly limit
        steward.gate.note_interruption()


def change_settings(context: Context, **tables: dict[str, object]) -> None:
    """By table, the values to change. None leaves a value as it is."""
    settings = context.gateways.settings
    changed: dict[str, Section] = {}
    for name, values in tables.items():
        given = {key: value for key, value in values.items() if value is not None}
        changed[name] = getattr(settings, name).model_copy(update=given)
    if (new := settings.model_copy(update=changed)) != settings:
        context.gateways.change_settings(new)
