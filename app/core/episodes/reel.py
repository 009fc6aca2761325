"""The episode that is being recorded: which ticks belong to it, and what is noted beside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from app.core.episodes.scribe import Scribe
from robot.arm.samples import Sample
from robot.episodes.episode import RATE, Event, EventKind, Outcome, Picture, Span
from robot.world.desk import Desk

LONGEST_STILLNESS = RATE // 2  # ticks that are kept of a wait between two skills
_JUMP = 0.05  # rad; a joint that has gone this far during a pause was moved by something else
_SAMPLE_SIZE = 1000  # bytes in memory, roughly


class Reel:
    def __init__(self, scribe: Scribe, *, keeps_waits: bool) -> None:
        self.ticks = 0
        self._scribe, self._keeps_waits = scribe, keeps_waits
        self._span: Span | None = None  # of the skill under way
        self._last: Sample | None = None
        self._seen: tuple[object, ...] = ()
        self._still_ticks = 0
        self._is_waiting = False  # time is being left out

    def is_continued_by(self, sample: Sample) -> bool:
        if not self._is_waiting or self._last is None:
            return True
        return all(
            abs(now - then) < _JUMP for now, then in zip(sample.joints, self._last.joints, strict=True)
        )

    def add(self, samples: Sequence[Sample], seen: Desk | None) -> None:
        """`seen` is the desk as a camera has it, if the task goes by one."""
        if self._span is not None or self._keeps_waits:
            self._keep(samples, seen)
            return
        for sample in samples:
            is_still = self._last is not None and sample.targets == self._last.targets
            still_ticks = self._still_ticks + 1 if is_still else 0
            if is_still and (self._is_waiting or still_ticks > LONGEST_STILLNESS):
                self._is_waiting = True
            else:
                self._keep((sample,), seen)
                self._still_ticks = still_ticks

    def _keep(self, samples: Sequence[Sample], seen: Desk | None) -> None:
        tick = self.ticks
        if self._is_waiting:
            self._is_waiting = False
            self.note(EventKind.WAIT)
        if seen is not None and (seen.things, seen.held) != self._seen:
            self._seen = (seen.things, seen.held)
            self._scribe.add(lambda writer: writer.add_sighting(tick, seen), _SAMPLE_SIZE)
        self._scribe.add(lambda writer: writer.add_samples(samples), _SAMPLE_SIZE * len(samples))
        self.ticks, self._last, self._still_ticks = tick + len(samples), samples[-1], 0

    def pause(self) -> None:
        self._is_waiting = True

    def begin_skill(self, span: Span) -> None:
        self._span = begun = replace(span, start=self.ticks, end=self.ticks)
        self._scribe.add(lambda writer: writer.add_span(begun))

    def end_skill(self, *, went_well: bool) -> None:
        if self._span is not None:
            ended, self._span = replace(self._span, end=self.ticks, went_well=went_well), None
            self._scribe.add(lambda writer: writer.add_span(ended))

    def note(self, kind: EventKind, code: str = "", text: str = "") -> None:
        event = Event(self.ticks, kind, code, text)
        self._scribe.add(lambda writer: writer.add_event(event))

    @property
    def tick_in_view(self) -> int | None:
        """The row that a picture taken now belongs to."""
        return None if self._is_waiting else self.ticks - 1

    def add_picture(self, camera: str, picture: Picture) -> None:
        self._scribe.add(lambda writer: writer.add_picture(camera, picture), len(picture.jpeg))

    def finish(self, outcome: Outcome, reply: str = "") -> None:
        self.end_skill(went_well=False)
        self._scribe.finish(outcome, reply)
