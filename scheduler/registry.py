"""Every duty and its progress, in memory and in a store."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from scheduler.clock import Clock, utc_now
from scheduler.duty import Duty, Progress, Run, State
from scheduler.sensing import first_look
from scheduler.timing import first_due
from scheduler.triggers import DutyError, Once, ProcessEnd


class DutyStore(Protocol):
    """Unless it says otherwise, a method's errors pass through to whoever asked for the change."""

    def load(self) -> list[tuple[Duty, Progress]]: ...

    def save(self, duty: Duty, progress: Progress | None) -> None:
        """With no `progress`, the stored one stays: another process may be running the duty."""

    def delete(self, duty_id: str) -> None: ...

    def history(self, duty_id: str) -> list[Run]:
        """The newest first."""

    def record(self, progress: Mapping[str, Progress], runs: Sequence[Run]) -> bool:
        """All of it or none. It never raises, and returns whether it was stored."""


class Registry:
    """What the user changes is stored first. Progress that cannot be stored is kept until it can."""

    def __init__(self, store: DutyStore, clock: Clock) -> None:
        self.on_change: Callable[[frozenset[str]], None] = lambda ids: None
        self._store, self._clock = store, clock
        self._duties: dict[str, Duty] = {}
        self._progress: dict[str, Progress] = {}
        self._deleted: dict[str, tuple[Duty, Progress]] = {}  # so that undoing a deletion repeats no run
        self._unsaved: set[str] = set()
        self._unsaved_runs: list[Run] = []

    def __iter__(self) -> Iterator[Duty]:
        """The oldest first."""
        return iter(tuple(self._duties.values()))

    def get(self, duty_id: str) -> Duty | None:
        return self._duties.get(duty_id)

    def need(self, duty_id: str) -> Duty:
        if duty_id not in self._duties:
            raise DutyError("duty.invalid.gone")
        return self._duties[duty_id]

    def progress(self, duty_id: str) -> Progress:
        return self._progress[duty_id]

    def history(self, duty_id: str) -> list[Run]:
        unsaved = [run for run in reversed(self._unsaved_runs) if run.duty_id == duty_id]
        return unsaved + self._store.history(duty_id)

    def refresh(self) -> None:
        """Read the store, which another process may have changed."""
        stored = self._store.load()
        duties = {duty.id: duty for duty, _ in stored}
        progress = {duty.id: progress for duty, progress in stored}
        progress |= {
            name: self._progress[name] for name in self._unsaved if self.get(name) == duties.get(name)
        }
        changed = frozenset(
            name
            for name in duties.keys() | self._duties.keys()
            if (duties.get(name), progress.get(name)) != (self.get(name), self._progress.get(name))
        )
        self._duties, self._progress = duties, progress
        self._unsaved &= duties.keys()
        if changed:
            self.on_change(changed)

    def save(self, duty: Duty) -> None:
        """Add a duty, change it, or bring it back."""
        is_listed = duty.id in self._duties
        unknown = (None, Progress())
        old, before = (
            (self._duties[duty.id], self._progress[duty.id])
            if is_listed
            else self._deleted.get(duty.id, unknown)
        )
        progress = self._progress_for(duty, old, before)
        self._store.save(duty, None if is_listed and progress == before else progress)
        self._duties[duty.id], self._progress[duty.id] = duty, progress
        self.on_change(frozenset([duty.id]))

    def pause(self, duty_id: str, note: str) -> None:
        """For a duty that must not go on: it is paused even if the store then raises."""
        duty = self._duties[duty_id] = replace(self.need(duty_id), state=State.PAUSED, note=note)
        self.on_change(frozenset([duty_id]))
        self._store.save(duty, None)

    def delete(self, duty_id: str) -> Duty:
        duty = self.need(duty_id)
        self._store.delete(duty_id)
        self._deleted[duty_id] = (
            self._duties.pop(duty_id),
            replace(self._progress.pop(duty_id), running_since=None),
        )
        self._unsaved.discard(duty_id)
        self.on_change(frozenset([duty_id]))
        return duty

    def advance(self, duty_id: str, progress: Progress, run: Run | None = None) -> None:
        """Takes effect at once, and is stored by the next `flush`."""
        if progress != self._progress[duty_id]:
            self._progress[duty_id] = progress
            self._unsaved.add(duty_id)
        if run is not None:
            self._unsaved_runs.append(run)

    def flush(self) -> frozenset[str]:
        """Returns the ids of the duties that had advanced."""
        ids = frozenset(self._unsaved)
        if ids and self._store.record({name: self._progress[name] for name in ids}, self._unsaved_runs):
            self._unsaved, self._unsaved_runs = set(), []
        return ids

    def _progress_for(self, duty: Duty, old: Duty | None, progress: Progress) -> Progress:
        now, trigger = utc_now(self._clock), duty.trigger
        is_retimed = old is None or old.trigger != trigger
        is_revived = old is not None and old.state is State.DISABLED and duty.state is not State.DISABLED
        if (
            old is not None
            and (old.action != duty.action or old.state is not duty.state)
            and progress.failures
        ):
            progress = replace(progress, failures=0, not_before=None)
        if not (is_retimed or is_revived):
            return progress
        seen = first_look(trigger)
        is_past = isinstance(trigger, Once) and trigger.at < now
        is_gone = isinstance(trigger, ProcessEnd) and isinstance(trigger.process, int) and not seen
        if is_retimed and (is_past or is_gone):
            raise DutyError("duty.invalid.past" if is_past else "duty.invalid.no_process")
        is_finished = is_past or is_gone
        due = None if is_finished else first_due(trigger, now, self._clock.zone())
        return replace(progress, due=due, seen=seen, is_finished=is_finished, is_missed=False)
