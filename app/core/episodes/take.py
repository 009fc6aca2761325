"""What one task, or one spell of manual control, tells the recorder."""

from __future__ import annotations

from collections.abc import Callable

from app.core.episodes.reel import Reel
from app.core.wording import Wording
from robot.episodes.episode import EventKind, Outcome, Span
from robot.phrase import Phrase
from robot.safety.guard import Halt
from robot.skills.skill import Action
from robot.tasks.execution import Setback
from robot.tasks.outcome import Status


def outcome_of(status: Status) -> Outcome:
    if status.is_fulfilled:
        return Outcome.DONE
    return {Status.PARTIAL: Outcome.PARTIAL, Status.CANCELLED: Outcome.CANCELLED}.get(status, Outcome.FAILED)


class Take:
    """It becomes an episode only once the arm is driven, and several if something else moves it between."""

    def __init__(self, sentence: str, origin: str, wording: Wording, *, is_by_hand: bool = False) -> None:
        self.sentence, self.origin, self.is_by_hand = sentence, origin, is_by_hand
        self.reel: Reel | None = None
        self._wording = wording
        self._skill: Action | None = None  # under way
        self._halt: Halt | None = None
        self._early_notes: list[Callable[[Reel], None]] = []

    @property
    def is_at_work(self) -> bool:
        return self.is_by_hand or self._skill is not None

    def roll(self, reel: Reel) -> None:
        self.reel = reel
        while self._early_notes:
            self._early_notes.pop(0)(reel)
        self._mark_skill()

    def cut(self, outcome: Outcome, reply: str = "") -> None:
        reel, self.reel = self.reel, None
        if reel is not None:
            reel.finish(outcome, reply)

    def began(self, action: Action) -> None:
        self._skill = action
        self._mark_skill()

    def ended(self, setback: Setback | None) -> None:
        self._skill = None
        if self.reel is not None:
            self.reel.end_skill(went_well=setback is None)
        if setback is not None and setback.reason is not None:
            self.note(EventKind.SETBACK, setback.reason.key.rpartition(".")[2], setback.reason)

    def note_halt(self, halt: Halt | None) -> None:
        if halt != self._halt:
            self._halt = halt
            if halt is not None:
                self.note(EventKind.HALT, halt.cause.value, halt.reason)

    def note(self, kind: EventKind, code: str, *phrases: Phrase) -> None:
        text = self._wording.say(*phrases)
        if self.reel is None:
            self._early_notes.append(lambda reel: reel.note(kind, code, text))
        else:
            self.reel.note(kind, code, text)

    def _mark_skill(self) -> None:
        if self.reel is not None and (action := self._skill) is not None:
            label = self._wording.say(action.label)
            self.reel.begin_skill(Span(action.skill, label, 0, 0, action.thing, is_learned=action.is_learned))
