"""Gives each tick of the arm to the episode of whoever has the arm. It is `companion.episodes`."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple

from app.core.bulletin import Bulletin
from app.core.cameras import Cameras
from app.core.clock import Clock
from app.core.episodes.filming import Filming
from app.core.episodes.reel import Reel
from app.core.episodes.scribe import Scribe
from app.core.episodes.take import Take, outcome_of
from app.core.events import Notice
from app.core.wording import Wording
from app.perception.seeing_arm import SeeingArm
from app.storage.episodes import EpisodeStore
from app.storage.sections.episodes import EpisodeSettings
from robot.arm.link import Body
from robot.arm.samples import Sample
from robot.episodes.episode import Outcome, ServoRange, Source, Summary
from robot.episodes.folder import EpisodeError
from robot.episodes.writer import new_id
from robot.phrase import Phrase
from robot.tasks.outcome import Status
from robot.tasks.stack import TaskStack, Ticket
from robot.world.desk import Joints

log = logging.getLogger(__name__)

CLOSING_PATIENCE = 5.0  # s for the disk, when the app ends; the next start salvages the rest
_MOST_UNWRITTEN = 16  # episodes


class Recorder:
    """Records nothing until `record_into`. Use it from the thread of its asyncio loop."""

    def __init__(
        self, body: Body, arm: SeeingArm, stack: TaskStack, cameras: Cameras, bulletin: Bulletin, clock: Clock
    ) -> None:
        self.store: EpisodeStore | None = None
        self.latest_id: str | None = None  # of the last episode to begin
        self.appraise: Callable[[Status], Outcome] = outcome_of
        self.on_complaint: Callable[[Phrase], None] = self._publish
        self._body, self._arm, self._stack, self._bulletin, self._clock = body, arm, stack, bulletin, clock
        self._filming = Filming(cameras, clock, self._subject, self._complain)
        self._settings = EpisodeSettings()
        self._source: Source | None = None
        self._takes: dict[Ticket | None, Take] = {}
        self._last_targets: Joints = ()
        self._threads: list[threading.Thread] = []
        self._complaints: set[str] = set()

    def record_into(
        self, store: EpisodeStore, settings: EpisodeSettings, source: Source | None = None
    ) -> None:
        """A `source` is the origin of every episode. What a crash left is salvaged in the background."""
        self.store, self._source = store, source
        self.configure(settings)
        self._threads.append(threading.Thread(target=_recover, args=(store,), name="salvage", daemon=True))
        self._threads[-1].start()

    def configure(self, settings: EpisodeSettings) -> None:
        self._settings = settings
        self._body.on_samples = self._on_samples if self._is_on else None
        if not self._is_on:
            self._cut_all()

    @property
    def _is_on(self) -> bool:
        return self.store is not None and self._settings.record

    def expect(self, ticket: Ticket, take: Take) -> None:
        """Whatever the arm does while this ticket has it is the take's, until `finish`."""
        if self._is_on:
            self._takes[ticket] = take

    def finish(self, ticket: Ticket, status: Status, reply: str) -> None:
        if (take := self._takes.get(ticket)) is not None:
            self._finish(ticket, take, self.appraise(status), reply)

    @contextmanager
    def by_hand(self, source: Source, sentence: str) -> Iterator[None]:
        """Records manual control, which must have the arm. Teleoperation has no end but being cancelled."""
        ticket, wording = self._stack.holder, Wording(self._bulletin.language)
        assert ticket is not None
        take = Take(
            sentence or wording.text(f"ui.episodes.origin.{source}"), source, wording, is_by_hand=True
        )
        self.expect(ticket, take)
        self.took_arm()
        outcome = None
        try:
            yield
            outcome = Outcome.DONE
        finally:
            self._finish(ticket, take, outcome or self._why_ended(ticket, source))

    def took_arm(self) -> None:
        """The arm has changed hands. If it is back with a take, time has passed that was not recorded."""
        self._last_targets = self._body.desk.targets
        # What a camera sees is dated by the latest sample.
        self._body.may_batch_samples = self._body.is_simulated and not self._arm.is_seeing
        if (take := self._takes.get(self._stack.holder)) is not None and take.reel is not None:
            take.reel.pause()
        self._filming.start()

    async def written(self) -> bool:
        """Wait for the disk, but not for ever. Returns whether every episode is on it."""
        if threads := [thread for thread in self._threads if thread.is_alive()]:
            await asyncio.to_thread(_join, threads)
        await asyncio.sleep(0)  # for their complaints
        return not any(thread.is_alive() for thread in threads)

    async def close(self) -> None:
        self._filming.stop()
        self._cut_all()
        if await self.written() and self.store is not None:
            await asyncio.to_thread(self.store.close)

    def _cut_all(self) -> None:
        while self._takes:
            self._takes.popitem()[1].cut(Outcome.CUT_SHORT)

    def _subject(self) -> Take | None:
        is_filmed = self._settings.video and not self._body.is_simulated
        return self._takes.get(self._stack.holder) if is_filmed else None

    def _why_ended(self, ticket: Ticket, source: Source) -> Outcome:
        if not ticket.is_cancelled:
            return Outcome.DISPLACED if self._stack.has_newcomer else Outcome.FAILED
        return Outcome.DONE if source is Source.TELEOPERATION and not self._arm.halt else Outcome.CANCELLED

    def _finish(self, ticket: Ticket, take: Take, outcome: Outcome, reply: str = "") -> None:
        take.note_halt(self._arm.halt)
        take.cut(outcome, reply)
        self._takes.pop(ticket, None)

    def _on_samples(self, samples: Sequence[Sample]) -> None:
        before, self._last_targets = self._last_targets, samples[-1].targets
        take, arm = self._takes.get(self._stack.holder), self._arm
        if take is None or not arm.is_engaged:  # the last ticks of the one before may still be on their way
            return
        if take.reel is not None and not take.reel.is_continued_by(samples[0]):
            take.cut(Outcome.DISPLACED)
        if take.reel is None and (take.is_at_work or before != self._last_targets):
            self._roll(take)
        if take.reel is not None:
            take.reel.add(samples, arm.desk if arm.is_seeing else None)
            take.note_halt(arm.halt)

    def _roll(self, take: Take) -> None:
        assert self.store is not None
        for other in self._takes.values():
            other.cut(Outcome.DISPLACED)
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) >= _MOST_UNWRITTEN:
            del self._takes[self._stack.holder]
            self._complain(Phrase("episodes.slow_disk"))
            return
        loop = asyncio.get_running_loop()

        def complain(phrase: Phrase) -> None:
            with suppress(RuntimeError):  # the loop may have closed first
                loop.call_soon_threadsafe(self._complain, phrase)

        first = self._first_summary(take)
        scribe, self.latest_id = Scribe(self.store, first, self._settings.quota, complain), first.id
        self._threads.append(scribe.thread)
        take.roll(Reel(scribe, keeps_waits=take.is_by_hand))

    def _first_summary(self, take: Take) -> Summary:
        now, calibration = self._clock.now(), self._body.calibration
        ranges = tuple(ServoRange(*astuple(joint)) for joint in calibration.joints) if calibration else None
        return Summary(
            id=new_id(now),
            sentence=take.sentence,
            origin=self._source or take.origin,
            started_at=now,
            is_simulated=self._body.is_simulated,
            by_camera=self._arm.is_seeing,
            joint_names=self._body.kinematics.joint_names,
            calibration=ranges,
        )

    def _complain(self, phrase: Phrase) -> None:
        """Once, or a full disk would be told of with every task."""
        if repr(phrase) not in self._complaints:
            self._complaints.add(repr(phrase))
            self.on_complaint(phrase)

    def _publish(self, phrase: Phrase) -> None:
        self._bulletin.publish(Notice(Wording(self._bulletin.language).say(phrase)))


def _recover(store: EpisodeStore) -> None:
    try:
        store.recover()
    except EpisodeError as error:
        log.warning("Unfinished episodes were not salvaged: %s", error.reason)


def _join(threads: Sequence[threading.Thread]) -> None:
    for thread in threads:
        thread.join(CLOSING_PATIENCE)
        if thread.is_alive():
            return
