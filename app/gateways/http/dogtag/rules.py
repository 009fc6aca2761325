"""DogTag's trigger rules, which here are the duties that watch the screen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field

from app.gateways.http.context import Context
from app.gateways.http.dogtag.duties import wording_for
from app.gateways.http.dogtag.steering import check_may_start
from app.gateways.http.errors import reason_of, refusal
from app.gateways.http.shapes import Body, Name
from scheduler.duty import AddToList, Duty, Remind, State
from scheduler.triggers import LONGEST_WAIT, DutyError, Eye, OnSight

MOST_RULES = 100
_CONTEXT = "{context}"  # Deskhand always quotes what it read, after the message

Words = Annotated[list[Annotated[str, Field(min_length=1, max_length=200)]], Field(max_length=50)]


class RuleRecord(BaseModel):
    rule_id: str
    name: str
    enabled: bool
    keywords: list[str]
    needs_all: bool
    absence_keywords: list[str]
    scene_description: str
    message_template: str = Field(description="Empty for a rule that moves the arm.")
    cooldown_seconds: float


class RuleChange(Body):
    """A field that is left out or null stays as it is. A new rule needs all its keywords, and rests 300 s."""

    rule_id: Name
    name: str | None = Field(None, max_length=1100, description="Only the message of a new rule without one.")
    enabled: bool | None = None
    keywords: Words | None = None
    needs_all: bool | None = None
    absence_keywords: Words | None = None
    scene_description: str | None = Field(None, max_length=1000)
    message_template: str | None = Field(None, max_length=1000)
    cooldown_seconds: float | None = Field(None, ge=0, le=LONGEST_WAIT)


def rule_records(context: Context) -> dict[str, RuleRecord]:
    title = wording_for(context).title
    return {
        duty.id: RuleRecord(
            rule_id=duty.id,
            name=title(duty),
            enabled=duty.state is State.ENABLED,
            keywords=list(rule.keywords),
            needs_all=rule.needs_all,
            absence_keywords=list(rule.vetoes),
            scene_description=rule.description,
            message_template=duty.action.text if isinstance(duty.action, Remind | AddToList) else "",
            cooldown_seconds=duty.cooldown,
        )
        for duty, rule in context.companion.watch.rules(Eye.SCREEN)
    }


def changed_rules(context: Context, changes: Sequence[RuleChange]) -> list[Duty]:
    """The duties to save. It checks them all, and changes nothing."""
    context.companion.duties.refresh()
    records, duties = rule_records(context), []
    if len(records.keys() | {change.rule_id for change in changes}) > max(MOST_RULES, len(records)):
        raise refusal(409, "trigger_rules", f"there would be more than {MOST_RULES}. Delete some first.")
    for index, change in enumerate(changes):
        field, old = f"trigger_rules.{index}", records.get(change.rule_id)
        standing = context.companion.duties.standing(change.rule_id)
        if standing is not None and old is None:
            raise refusal(409, f"{field}.rule_id", "a duty of another kind has this id. Choose another.")
        given = change.model_dump(exclude_none=True, exclude={"name"})
        if (new := (old or _blank(change)).model_copy(update=given)) == old:
            continue
        try:
            duty = _duty(new, standing.duty if standing else None, context.companion.language)
        except DutyError as error:
            part = "message_template" if error.key.endswith("empty") else "keywords"
            raise refusal(400, f"{field}.{part}", reason_of(error)) from None
        is_only_turned_off = old is not None and new == old.model_copy(update={"enabled": False})
        if not is_only_turned_off:
            check_may_start(context, duty, field)
        duties.append(duty)
    return duties


def _blank(change: RuleChange) -> RuleRecord:
    return RuleRecord(
        rule_id=change.rule_id,
        name=change.name or "",
        enabled=True,
        keywords=[],
        needs_all=True,
        absence_keywords=[],
        scene_description="",
        message_template="",
        cooldown_seconds=300,
    )


def _duty(record: RuleRecord, old: Duty | None, language: str) -> Duty:
    rule = OnSight(
        tuple(record.keywords), record.needs_all, tuple(record.absence_keywords), record.scene_description
    )
    text = record.message_template.replace(_CONTEXT, "").strip() or record.name
    duty = old or Duty(rule, Remind(text), language=language, id=record.rule_id)
    if isinstance(duty.trigger, OnSight):
        rule = replace(rule, area=duty.trigger.area, on_disappear=duty.trigger.on_disappear)
    if record.enabled != (duty.state is State.ENABLED):
        duty = replace(duty, state=State.ENABLED if record.enabled else State.DISABLED, note="")
    action = replace(duty.action, text=text) if isinstance(duty.action, Remind | AddToList) else duty.action
    return replace(duty, trigger=rule, action=action, cooldown=record.cooldown_seconds)
