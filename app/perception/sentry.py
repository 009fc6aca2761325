"""Holds the arm's work up while something unknown is in its workspace."""

from __future__ import annotations

import numpy as np

from app.core.job import Job
from app.core.jobs import Jobs
from app.perception.eyes import Eyes
from app.perception.observer import Glimpse
from robot.phrase import Phrase
from robot.tasks.outcome import Finding, Result
from robot.world.desk import is_on_desk_top
from robot.world.things import Kind
from vision.desk.detection import Outline

LARGE = 0.08  # m; a thing this long that turns up during a task may be anything
_SAME_PLACE = 0.02  # of the picture's width


class Sentry:
    def __init__(self, eyes: Eyes, jobs: Jobs) -> None:
        self._eyes, self._jobs = eyes, jobs
        self._familiar: set[str] = set()  # ids
        self._intruders: list[Outline] = []  # in the last picture
        self._harmless: list[Outline] = []  # the user has said to go on in spite of these
        self._warned: set[Job] = set()
        eyes.subscribe(self._consider)
        eyes.is_arm_busy = lambda: bool(jobs)

    def _consider(self, glimpse: Glimpse) -> None:
        working = [job for job in self._jobs if job.task.needs_arm and not job.reading.command.plan_only]
        if glimpse.is_first or not working:
            self._familiar |= {thing.id for thing in glimpse.desk.things}
        if not self._eyes.by_camera:
            return
        self._warned.intersection_update(working)
        if any(not job.ticket.is_paused and not self._jobs.is_held_up(job) for job in self._warned):
            self._harmless += self._intruders
            self._warned.clear()
        self._intruders = self._intruders_in(glimpse)
        if self._intruders:
            for job in working:
                self._hold_up(job)
        else:
            for job in self._jobs.let_go_on():
                job.conversation.tell("", Result.REMARK, "eyes.clear")
            self._warned.clear()

    def _hold_up(self, job: Job) -> None:
        if job.ticket.is_called_off or job.confirmation is not None:
            return
        if self._eyes.is_watching:
            self._warned.add(job)
            self._jobs.hold_up(job)
            job.conversation.tell("", Result.REMARK, "eyes.paused")
        else:  # nothing would ever see it leave
            job.task.findings.append(Finding(Result.FAILED, Phrase("eyes.intruded")))
            self._jobs.cancel(job)

    def _intruders_in(self, glimpse: Glimpse) -> list[Outline]:
        strangers = [
            found.outline
            for found, name in zip(glimpse.view.detections, glimpse.ids, strict=True)
            if name and name not in self._familiar and found.kind != Kind.PAD and max(found.size) > LARGE
        ]
        calibration = glimpse.calibration
        slack = _SAME_PLACE * calibration.lens.width
        present = [
            outline
            for outline in (*glimpse.view.intrusions, *strangers)
            if any(is_on_desk_top(x, y) for x, y, _ in calibration.on_plane(outline))
        ]
        return [each for each in present if not any(_is_near(each, old, slack) for old in self._harmless)]


def _is_near(outline: Outline, other: Outline, slack: float) -> bool:
    """Whether it lies within the other's bounds. The arm may hide a part of it."""
    low, high = np.min(other, axis=0) - slack, np.max(other, axis=0) + slack
    return bool(((low < np.array(outline)) & (np.array(outline) < high)).all())
