"""The motion suites: each sentence is said to a new Companion and judged from the true state."""

from __future__ import annotations

import asyncio
import random
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from app.cameras.simulated_source import SimulatedSource
from app.core.assembly import headless_companion
from app.core.companion import Companion
from app.core.turn import Turn
from app.core.wording import Wording
from app.evaluation.emulated import wired
from app.evaluation.tables import table
from app.storage.settings import RealArmSettings
from robot.arm.emulator.assembly import Setup, Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.hardware.calibration import Connection
from robot.arm.local import LocalArm
from robot.arm.motion import TICK
from robot.evaluation.judge import Grade, Judge
from robot.evaluation.suites import VERSION, Episode, episode_for
from robot.evaluation.upsets import Meddler
from robot.phrase import Language
from robot.skills.pick import Picker
from robot.tasks.outcome import Status

CORRUPT_RATE = 0.02  # of the emulated servos' replies
_SETUPS = (Setup.CALIBRATED, Setup.LEROBOT)  # the second sags twice as much, and grips half as hard


@dataclass(frozen=True)
class Score:
    suite: str
    seed: int
    grade: Grade
    why: str
    reply: str
    arm_seconds: float


def run_episode(suite: str, seed: int, *, by_camera: bool = False, picker: Picker | None = None) -> Score:
    episode = episode_for(suite, seed)
    arm = LocalArm(episode.things, mismatch=episode.mismatch)
    judge = Judge(arm.simulation, arm.speed)
    companion = headless_companion(arm, by_camera=by_camera)
    companion.learning.on_trial = picker
    meddler = episode.upset and Meddler(episode.upset, episode.things[-1].id, random.Random(seed))
    if meddler:
        arm.after_tick.append(lambda: meddler.act(arm.simulation))

    async def converse() -> Turn:
        try:
            await _show_the_past(episode, arm, companion)
            arm.after_tick.append(judge.watch)
            return await companion.say(episode.sentence)
        finally:
            await companion.eyes.close()

    turn = asyncio.run(converse())
    judgement = judge.judge(episode.expect, turn.status)
    if meddler and not meddler.has_acted and judgement.grade is Grade.RIGHT:
        raise RuntimeError(f"{suite} seed {seed} ended before it was upset, so it shows nothing")
    return Score(suite, seed, judgement.grade, judgement.why, turn.reply, round(arm.ticks * TICK, 2))


async def _show_the_past(episode: Episode, arm: LocalArm, companion: Companion) -> None:
    if episode.earlier:
        for things in (*episode.earlier, episode.things):
            arm.simulation.relocate(things)
            await companion.eyes.catch_up()


def run_emulated_episode(
    suite: str, seed: int, *, by_camera: bool = False, picker: Picker | None = None
) -> Score:
    """Through the serial driver, on a desk that is laid out by hand unless it is seen.

    The arm starts folded, with its motors off.
    """
    episode = episode_for(suite, seed)
    emulator = Emulator(episode.things, seed=seed, variant=Variant(_SETUPS[seed % len(_SETUPS)]))
    emulator.faults.corrupt_rate = CORRUPT_RATE
    arm = LocalArm(() if by_camera else episode.things)
    companion = headless_companion(arm)
    companion.learning.on_trial = picker
    judge = Judge(emulator.simulation, RealArmSettings().speed)
    arm.after_tick.append(judge.watch)

    async def converse(connection: Connection) -> Turn:
        real_arm = companion.real_arm
        try:
            problem = await real_arm.connect(connection)
            if by_camera:
                companion.eyes.use(SimulatedSource(emulator.look, in_process=True))
                companion.eyes.by_camera = True
            if problem := problem or await real_arm.wake():
                return Turn(episode.sentence, Status.FAILED, Wording(Language.ENGLISH).say(problem))
            return await companion.say(episode.sentence, approve=True)
        finally:
            await companion.eyes.close()

    with wired(emulator, arm) as connection:
        turn = asyncio.run(converse(connection))
    judgement = judge.judge(episode.expect, turn.status)
    return Score(suite, seed, judgement.grade, judgement.why, turn.reply, round(arm.ticks * TICK, 2))


@dataclass(frozen=True)
class Summary:
    suite: str
    episodes: int
    right: int
    missed: int
    wrong: int
    median_arm_seconds: float | None  # of the episodes that were right


@dataclass(frozen=True)
class MotionReport:
    first_seed: int
    summaries: tuple[Summary, ...]
    failures: tuple[Score, ...]
    learned: int | None = None  # the version of the pick that was offered first

    @classmethod
    def of(cls, scores: Sequence[Score], first_seed: int, learned: int | None = None) -> MotionReport:
        suites = dict.fromkeys(score.suite for score in scores)
        summaries = tuple(_summarise([each for each in scores if each.suite == suite]) for suite in suites)
        failures = tuple(score for score in scores if score.grade is not Grade.RIGHT)
        return cls(first_seed, summaries, failures, learned)

    def as_json(self) -> dict[str, object]:
        return {"version": 1, "suite_version": VERSION, **asdict(self)}

    def as_markdown(self) -> str:
        rows = [
            (
                each.suite,
                f"{each.right}/{each.episodes}",
                each.missed,
                each.wrong,
                "-" if each.median_arm_seconds is None else f"{each.median_arm_seconds:.1f} s",
            )
            for each in self.summaries
        ]
        lines = [f"# Motion suites, version {VERSION}, seeds from {self.first_seed}", ""]
        lines += [f"With learned pick {self.learned}.", ""] if self.learned else []
        lines += table(["Suite", "Right", "Missed", "Wrong", "Median arm time"], rows)
        if self.failures:
            lines += ["", "## Failures", ""]
            lines += [
                f"- {each.suite} seed {each.seed}, {each.grade}: {each.why}. “{each.reply}”"
                for each in self.failures
            ]
        return "\n".join(lines) + "\n"


def _summarise(scores: Sequence[Score]) -> Summary:
    grades = Counter(score.grade for score in scores)
    seconds = [score.arm_seconds for score in scores if score.grade is Grade.RIGHT]
    median = round(statistics.median(seconds), 2) if seconds else None
    return Summary(
        scores[0].suite, len(scores), grades[Grade.RIGHT], grades[Grade.MISSED], grades[Grade.WRONG], median
    )
