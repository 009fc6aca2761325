"""A duty put into plain words, for the panel, the card in the chat and the command line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from app.core.time_wording import conditions_phrases, duration_phrase, moment_phrase, trigger_phrase
from app.core.wording import Wording
from robot.phrase import Phrase
from robot.world.things import Thing
from scheduler.clock import Clock
from scheduler.conditions import Conditions, Reason
from scheduler.duty import AddToList, ArmWork, BuiltIn, Duty, Remind, Run, Standing, StandingApproval, State
from scheduler.triggers import Trigger


def approval_of(duty: Duty) -> StandingApproval | None:
    """It may have run out."""
    return duty.action.approval if isinstance(duty.action, ArmWork) else None


def next_run_of(standing: Standing) -> datetime | None:
    """The earliest time at which it can run, if one is known. It is past for a run that is held back."""
    progress = standing.progress
    if standing.duty.state is not State.ENABLED or progress.is_finished or progress.due is None:
        return None
    return max(each for each in (progress.due, progress.not_before, standing.why.until) if each)


def has_just_failed(standing: Standing) -> bool:
    outcome = standing.progress.last_outcome
    return outcome is not None and outcome.is_failure and standing.why.reason is not Reason.RUNNING


def in_reading_order(standings: Sequence[Standing]) -> list[Standing]:
    """The user's own duties, the newest first; then those built in; then those that are over."""

    def group(standing: Standing) -> tuple[bool, bool]:
        return standing.why.reason is Reason.FINISHED, isinstance(standing.duty.action, BuiltIn)

    newest_first = standings[::-1]
    return sorted(newest_first, key=group)


@dataclass(frozen=True)
class DutyView:
    """A text that does not apply is empty."""

    standing: Standing
    title: str
    trigger: str
    conditions: str
    state: str
    next_run: str
    why: str  # it is not running now
    summary: str  # whichever of those two says more, and how its last run went if that matters
    limits: str
    approval: str
    is_approved: bool  # and the approval has not run out

    @property
    def duty(self) -> Duty:
        return self.standing.duty


@dataclass(frozen=True)
class RunView:
    run: Run
    outcome: str
    facts: str  # when, for how long, and whether by hand


@dataclass(frozen=True)
class DutyWording:
    """Things are named as on the desk of `wording`; one that is not on it goes by its id."""

    wording: Wording
    clock: Clock

    def view(self, standing: Standing) -> DutyView:
        duty, say = standing.duty, self.wording.say
        approval, next_run, why = approval_of(duty), next_run_of(standing), self._why(standing)
        return DutyView(
            standing,
            title=self.title(duty),
            trigger=self.trigger(duty.trigger),
            conditions=self.conditions(duty.conditions),
            state=self.wording.text(f"duty.state.{duty.state}"),
            next_run=say(self._next_run(next_run)) if next_run else "",
            why=why,
            summary=self._summary(standing, why),
            limits=self._limits(duty),
            approval=say(self._approval(approval)) if approval else "",
            is_approved=approval is not None and approval.expires > self.clock.now(),
        )

    def title(self, duty: Duty) -> str:
        match duty.action:
            case Remind(text) | ArmWork(text):
                line = " ".join(text.split())
                return line[:1].upper() + line[1:]
            case AddToList(text):
                return self.wording.text("duty.listing_title", text=" ".join(text.split()))
            case BuiltIn():
                return self.wording.text(f"duty.built_in.{duty.id}")

    def trigger(self, trigger: Trigger) -> str:
        return self.wording.say(trigger_phrase(trigger, self.clock))

    def conditions(self, conditions: Conditions) -> str:
        phrases = conditions_phrases(conditions)
        return self.wording.text("duty_view.conditions", conditions=phrases) if phrases else ""

    def scope(self, things: Sequence[Thing]) -> str:
        """What a standing approval would cover."""
        key = "duty_view.would_cover" if things else "duty_view.would_cover_nothing"
        return self.wording.text(key, things=tuple(things))

    def run(self, run: Run) -> RunView:
        facts = [moment_phrase(run.started, self.clock)]
        if run.seconds >= 1:
            facts.append(duration_phrase(round(run.seconds)))
        if run.is_manual:
            facts.append(Phrase("duty_view.by_hand"))
        outcome = self.wording.text(f"duty.outcome.{run.outcome}")
        return RunView(run, outcome, " · ".join(map(self.wording.say, facts)))

    def _why(self, standing: Standing) -> str:
        why = standing.why
        reason = Phrase(f"duty.why.{why.reason}")
        if why.until is None or why.reason is Reason.NOT_DUE:
            return self.wording.say(reason)
        return self.wording.text("duty_view.until", why=reason, moment=moment_phrase(why.until, self.clock))

    def _next_run(self, at: datetime) -> Phrase:
        moment = moment_phrase(at, self.clock)
        return moment if at > self.clock.now() else Phrase("duty_view.overdue", moment=moment)

    def _summary(self, standing: Standing, why: str) -> str:
        text, at, outcome = self.wording.text, next_run_of(standing), standing.progress.last_outcome
        last = outcome and text("duty_view.last", outcome=Phrase(f"duty.outcome.{outcome}"))
        if last and standing.why.reason is Reason.FINISHED:
            return last
        only_waits = at is not None and at > self.clock.now() and standing.why.reason is Reason.NOT_DUE
        ahead = text("duty_view.next", moment=moment_phrase(at, self.clock)) if at and only_waits else why
        return f"{last} · {ahead}" if has_just_failed(standing) else ahead

    def _limits(self, duty: Duty) -> str:
        key = "duty_view.timeout_and_cooldown" if duty.cooldown else "duty_view.timeout"
        timeout, cooldown = duration_phrase(duty.timeout), duration_phrase(duty.cooldown)
        return self.wording.text(key, timeout=timeout, cooldown=cooldown)

    def _approval(self, approval: StandingApproval) -> Phrase:
        moment, desk = moment_phrase(approval.expires, self.clock), self.wording.desk
        if approval.expires <= self.clock.now():
            return Phrase("duty_view.expired", moment=moment)
        if not approval.things:
            return Phrase("duty_view.approved_gesture", moment=moment)
        things = tuple(desk[each] if desk is not None and each in desk else each for each in approval.things)
        return Phrase("duty_view.approved", things=things, moment=moment)
