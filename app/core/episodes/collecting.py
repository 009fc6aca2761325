"""Makes demonstrations on random simulated desks, in parallel, and records them as episodes."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from multiprocessing import get_context, parent_process
from pathlib import Path
from random import Random

from app.core.assembly import headless_companion
from app.storage.episodes import EpisodeStore
from app.storage.sections.episodes import EpisodeSettings
from robot.arm.local import LocalArm
from robot.episodes.demonstrations import Exercise, draw_exercise
from robot.episodes.episode import Outcome, Source, Summary
from robot.episodes.folder import EpisodeError, read_summary
from robot.evaluation.judge import Grade, Judge
from robot.phrase import Phrase
from robot.tasks.outcome import Status


def collect(
    root: Path, seeds: range, quota_mb: int, jobs: int, on_episode: Callable[[Summary], None]
) -> None:
    """One episode for each seed, within the quota. Raises EpisodeError.

    Any exception, KeyboardInterrupt included, lets the episodes under way end whole, and begins no more.
    """
    waiting, running = iter(seeds), set[Future[Summary | Phrase]]()

    def take(finished: Future[Summary | Phrase]) -> None:
        running.remove(finished)
        if isinstance(result := finished.result(), Phrase):
            raise EpisodeError(result)
        on_episode(result)

    with ProcessPoolExecutor(jobs, get_context("spawn"), _settle_in) as pool:
        try:
            while True:
                with _sheltered():  # a second for each process, so that none has to wait for us
                    more = islice(waiting, 2 * jobs - len(running))
                    running.update(pool.submit(demonstrate, root, seed, quota_mb) for seed in more)
                if not running:
                    return
                for finished in wait(running, return_when=FIRST_COMPLETED).done:
                    take(finished)
        except BrokenExecutor as error:
            raise EpisodeError(Phrase("episodes.cli.worker_lost")) from error
        except KeyboardInterrupt:
            for begun in [each for each in running if not each.cancel()]:
                if begun.exception() is None:
                    take(begun)
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def demonstrate(root: Path, seed: int, quota_mb: int) -> Summary | Phrase:
    """The same seed gives the same episode. A Phrase says why it could not be kept."""
    random, result = Random(f"demonstration/{seed}"), None
    while result is None:
        result = asyncio.run(_carry_out(draw_exercise(random), root, quota_mb))
    return result


async def _carry_out(exercise: Exercise, root: Path, quota_mb: int) -> Summary | Phrase | None:
    """None if the arm would not begin."""
    arm, complaints = LocalArm(exercise.things), list[Phrase]()
    judge, companion = Judge(arm.simulation, arm.speed), headless_companion(arm)
    arm.after_tick.append(judge.watch)

    def appraise(status: Status) -> Outcome:
        return Outcome.DONE if judge.judge([exercise.expect], status).grade is Grade.RIGHT else Outcome.FAILED

    recorder = companion.episodes
    recorder.record_into(EpisodeStore(root), EpisodeSettings(quota_mb=quota_mb), Source.COLLECT)
    recorder.appraise, recorder.on_complaint = appraise, complaints.append
    try:
        await companion.say(exercise.sentence)
    finally:
        await companion.close(park_arm=False)
    if complaints or recorder.latest_id is None:
        return next(iter(complaints), None)
    try:
        return read_summary(root / recorder.latest_id)
    except EpisodeError as error:
        return error.reason


@contextmanager
def _sheltered() -> Iterator[None]:
    """Ctrl+C waits until the end, and never reaches a process that is started meanwhile."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_in() -> None:
    """A worker leaves Ctrl+C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if (parent := parent_process()) is not None:
        parent.join()
        os._exit(1)
