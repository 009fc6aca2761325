"""Duties as lines for a terminal, and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from app.cli.shared import called
from app.core.duties.duties import Duties
from app.core.duty_views import DutyWording, approval_of, next_run_of
from app.storage.settings import Settings
from scheduler.duty import Standing
from scheduler.triggers import DutyError


@dataclass(frozen=True)
class DutyReport:
    duties: Duties
    settings: Settings
    wording: DutyWording

    def text(self, key: str, /, **values: object) -> str:
        return self.wording.wording.text(key, **values)

    def title(self, standing: Standing) -> str:
        return _printable(self.wording.title(standing.duty))

    def find(self, name: str) -> Standing:
        if (standing := self.duties.standing(name)) is not None:
            return standing
        found = called(
            name,
            self.duties.standings(),
            words_of=lambda each: self.wording.title(each.duty),
            id_of=lambda each: each.duty.id,
        )
        if len(found) != 1:
            raise DutyError(f"duty_view.command.{'ambiguous' if found else 'unknown'}", name=name)
        return found[0]

    def table(self, standings: Sequence[Standing]) -> str:
        id_width = max((len(each.duty.id) for each in standings), default=0)
        return "\n".join(self.line(each, id_width) for each in standings)

    def line(self, standing: Standing, id_width: int = 0) -> str:
        view = self.wording.view(standing)
        approval = f"{self.text('ui.duties.approval.title')}: {view.approval}" if view.approval else ""
        facts = filter(None, (view.title, view.trigger, view.summary, view.duty.note, approval))
        return _printable(f"{view.duty.id:<{id_width}}  {view.state:<8}  {' · '.join(facts)}")

    def page(self, standing: Standing) -> str:
        view = self.wording.view(standing)
        facts = {
            "why": view.why,
            "next": view.next_run,
            "when": view.trigger,
            "only": view.conditions,
            "limits": view.limits,
            "approval.title": view.approval,
        }
        lines = [view.title, " · ".join(filter(None, (view.duty.id, view.state, view.duty.note))), ""]
        lines += [f"{self.text(f'ui.duties.{key}')}: {fact}" for key, fact in facts.items() if fact]
        runs = [self.wording.run(run) for run in self.duties.history(view.duty.id)]
        lines += ["", self.text("ui.duties.history" if runs else "ui.duties.no_history")]
        lines += [
            "  " + " · ".join(filter(None, (each.outcome, each.facts, each.run.detail))) for each in runs
        ]
        return "\n".join(map(_printable, lines))

    def as_json(self, standing: Standing) -> dict[str, object]:
        view, duty, approval = self.wording.view(standing), standing.duty, approval_of(standing.duty)
        trigger = {name: self._plain(value) for name, value in asdict(duty.trigger).items()}
        conditions = duty.conditions
        return {
            "id": duty.id,
            "kind": duty.action.type,
            "title": view.title,
            "state": duty.state,
            "note": duty.note,
            "trigger": trigger | {"text": view.trigger},
            "conditions": vars(conditions)
            | {
                "active_hours": conditions.active_hours and str(conditions.active_hours),
                "quiet_hours": conditions.quiet_hours and str(conditions.quiet_hours),
            },
            "timeout": duty.timeout,
            "cooldown": duty.cooldown,
            "next_run": self._plain(next_run_of(standing)),
            "why": {"reason": standing.why.reason, "text": view.why},
            "runs": standing.progress.runs,
            "approval": approval
            and {
                "things": approval.things,
                "expires": self._plain(approval.expires),
                "valid": view.is_approved,
            },
        }

    def history(self, duty_id: str) -> list[dict[str, object]]:
        return [
            {
                "due": self._plain(run.due),
                "started": self._plain(run.started),
                "seconds": round(run.seconds, 3),
                "outcome": run.outcome,
                "detail": run.detail,
                "manual": run.is_manual,
            }
            for run in self.duties.history(duty_id)
        ]

    def gate(self) -> dict[str, object]:
        quiet = self.settings.quiet
        switches = {"do_not_disturb": quiet.do_not_disturb, "pause_watching": quiet.pause_watching}
        return {**switches, **asdict(self.duties.usage())}

    def _plain(self, value: object) -> object:
        if isinstance(value, datetime):
            return value.astimezone(self.wording.clock.zone()).isoformat(timespec="seconds")
        return value


def _printable(text: str) -> str:
    """One line, with nothing in it that could steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
