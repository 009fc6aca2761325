"""Chunks are laid end to end in the policy's own time, however late they come."""

import numpy as np
import pytest

from robot.arm.motion import TICK
from robot.policies.chunks import Chunk, Timeline

FPS = 25


def ramp(start, steps=25):
    """One second, in which its one joint reads the policy's time."""
    return Chunk(start + np.arange(FPS)[:, None] / FPS, FPS, steps)


def played(ticks_late, steps=25):
    """Each answer goes on from where its question was asked."""
    timeline, track, asked_at, due = Timeline(ramp(0, steps), ticks_late * TICK), [], [], None
    now = 0.0
    for tick in range(300):
        if timeline.wants_more:
            timeline.note_asked()
            asked_at.append(now)
            due = tick + ticks_late
        if tick == due:
            timeline.extend(ramp(asked_at[-1], steps))
        if (posture := timeline.advance()) is not None:
            track.append(posture[0])
            now += TICK
    return track, asked_at


@pytest.mark.parametrize("ticks_late", [1, 10, 24])
def test_an_answer_within_half_a_chunk_leaves_no_gap(ticks_late):
    track, _ = played(ticks_late)
    assert track == pytest.approx(np.arange(300) * TICK)


def test_a_later_one_makes_it_wait_and_no_action_is_skipped():
    track, _ = played(60)
    assert len(track) < 200
    assert track == pytest.approx(np.arange(len(track)) * TICK, abs=1.01 * TICK)


def test_it_looks_again_after_as_many_steps_as_the_policy_wants():
    _, asked_at = played(1, steps=5)
    assert np.diff(asked_at) == pytest.approx(5 / FPS)
