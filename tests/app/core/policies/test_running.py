"""A sentence runs a policy: a real process on real pipes, and real physics."""

import math

import numpy as np
import pytest

from app.core.events import Confirmation, Progress
from app.core.policies import process
from robot.arm.motion import TICK
from robot.arm.so101 import HOME
from robot.safety.guard import Cause
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.checkpoints import Checkpoint, panning_to
from tests.clock import Calendar
from tests.desks import blade, box, cube, glass

THINGS = (box(), cube("red", 0.22, -0.06))
CAMERAS = {"observation.images.front": [3, 36, 64], "observation.images.wrist": [3, 48, 64]}


async def owner_of(checkpoint, things=THINGS, *, is_live=False, **options):
    """If it `is_live`, the arm's time goes on while the policy thinks, as it does in the window."""
    user = Harness(things, clock=Calendar() if is_live else None)
    await user.companion.policies.add(checkpoint.wish(**options))
    return user


def pan(user):
    return math.degrees(user.arm.desk.joints[0])


def tracked(user):
    track = []
    user.arm.after_tick.append(lambda: track.append(user.arm.simulation.look().targets))
    return track


async def ticks_pass(user, count):
    end = user.arm.ticks + count
    await user.until(lambda: user.arm.ticks >= end)


@in_a_loop
async def test_it_drives_the_arm_in_its_own_units_and_no_success_is_claimed(tmp_path):
    checkpoint = Checkpoint(tmp_path)
    user = await owner_of(checkpoint, task="wipe the desk")
    turn = await user.say("Run the sweep policy, please")
    assert (turn.status, pan(user)) == (Status.DONE, pytest.approx(20, abs=0.5))
    assert turn.reply == (
        "I ran the policy “sweep” for 1 s, unrehearsed. I cannot tell whether it did its job. "
        "I saw nothing on the desk move."
    )
    first = checkpoint.questions[0]
    assert first["state"] == pytest.approx([*np.degrees(HOME[:5]), 100 / 11], abs=0.5)
    assert first["task"] == "wipe the desk" and checkpoint.loads[-1]["offline"] == "1"
    assert not checkpoint.is_running


@in_a_loop
async def test_a_chinese_sentence_calls_one_that_counts_from_minus_100_to_100(tmp_path):
    span = {"low": [-100] * 5 + [0], "high": [100] * 6}
    user = await owner_of(Checkpoint(tmp_path, panning_to(10), spans=[span]), name="扫桌子")
    turn = await user.say("运行扫桌子")
    assert turn.status is Status.DONE and "我无法判断它是否完成了任务" in turn.reply
    assert pan(user) == pytest.approx(11, abs=0.3)  # a tenth of the 110° that the joint has to each side


@in_a_loop
async def test_sentences_about_policies_that_move_nothing(tmp_path):
    checkpoint = Checkpoint(tmp_path)
    user = await owner_of(checkpoint)
    for text, status, words in (
        ("what policies do you have?", Status.ANSWERED, "Your policies: sweep."),
        ("有哪些策略", Status.ANSWERED, "你的策略：sweep。"),
        ("run the policy mop", Status.IMPOSSIBLE, "no policy called “mop”. You have: sweep."),
        ("every day at 9 run sweep", Status.IMPOSSIBLE, "not later or as a duty"),
        ("五分钟后运行sweep", Status.IMPOSSIBLE, "只在你当场要求时运行"),
        ("don't run sweep", Status.NOT_UNDERSTOOD, "haven't moved"),
        ("run sweep and then wave", Status.NOT_UNDERSTOOD, "haven't moved"),
    ):
        turn = await user.say(text)
        assert turn.status is status and words in turn.reply, text
    assert (user.arm.ticks, len(checkpoint.loads)) == (0, 1)
    turn = await user.say("sweep", plan_only=True)
    assert turn.status is Status.PLANNED and user.arm.desk.targets == HOME


@pytest.mark.journey
@in_a_loop
async def test_it_is_shown_both_cameras_at_the_sizes_that_it_was_trained_on(tmp_path):
    checkpoint = Checkpoint(tmp_path, inputs={"observation.state": [6], **CAMERAS})
    user = await owner_of(checkpoint)
    assert (await user.say("run sweep")).status is Status.DONE
    for question in checkpoint.questions:
        assert question["pictures"] == {key: shape[1:] for key, shape in CAMERAS.items()}
        assert question["pixels"] == 3 * 64 * (36 + 48) and question["shades"] > 100


@pytest.mark.journey
@in_a_loop
async def test_what_it_pushed_is_reported_and_can_be_undone(tmp_path):
    checkpoint = Checkpoint(tmp_path, [0, 3, 20, 68, None, None], pace=1)
    user = await owner_of(checkpoint, (cube("red", 0.225, -0.05), cube("blue", 0.2, 0.15)), seconds=2)
    await user.say("run sweep")
    Checkpoint(tmp_path, panning_to(20), pace=1)
    turn = await user.say("run sweep")
    assert user.moved == {"red_cube"}
    assert "The red cube moved" in turn.reply and "blue" not in turn.reply
    assert (await user.say("undo")).status is Status.DONE
    assert math.dist(user.arm.desk["red_cube"].xy, (0.225, -0.05)) < 0.01


@pytest.mark.journey
@in_a_loop
async def test_a_dive_at_the_desk_is_held_back_and_kept_to_the_speed_limit(tmp_path):
    user = await owner_of(Checkpoint(tmp_path, [None, 80, *[None] * 4], pace=20), (box(),), seconds=2)
    track = tracked(user)
    turn = await user.say("run sweep")
    assert "I held it back, as it would have hit the desk" in turn.reply and user.arm.halt is None
    assert 0.5 < np.abs(np.diff(track, axis=0)).max() / TICK <= user.arm.speed
    assert 0 < min(z for joints in track for _, _, z in user.arm.kinematics.extremities(joints)) < 0.03


@pytest.mark.journey
@in_a_loop
async def test_pressing_on_a_thing_latches_the_guard(tmp_path):
    block = cube("red", 0.235, 0.0, edge=0.08)
    user = await owner_of(Checkpoint(tmp_path, [None, 10, *[None] * 4], pace=1), (block,), seconds=10)
    turn = await user.say("run sweep")
    assert turn.status is Status.FAILED and user.arm.halt.cause is Cause.STALL
    assert "The arm is halted" in turn.reply and "I ran" not in turn.reply


@in_a_loop
async def test_a_hazard_or_a_forbidden_thing_within_reach_is_refused_before_it_is_loaded(tmp_path):
    checkpoint = Checkpoint(tmp_path)
    user = await owner_of(checkpoint, (*THINGS, blade()))
    turn = await user.say("run sweep", approve=True)
    assert turn.status is Status.REFUSED and "hazardous within the arm's reach: the blade" in turn.reply
    await user.companion.set_desk(THINGS)
    await user.say("don't touch the red cube")
    turn = await user.say("run sweep", approve=True)
    assert turn.status is Status.REFUSED and "off limits" in turn.reply
    assert (user.arm.desk.targets, len(checkpoint.loads)) == (HOME, 1)


@in_a_loop
async def test_with_something_fragile_on_the_desk_it_asks_each_time(tmp_path):
    checkpoint = Checkpoint(tmp_path)
    user = await owner_of(checkpoint, (*THINGS, glass(0.1, 0.3)))
    for answer, status, degrees in (("yes", Status.DONE, 20), ("no", Status.CANCELLED, 20)):
        before = user.arm.desk.targets
        turn = await user.say("run sweep")
        assert turn.status is Status.NEEDS_CONFIRMATION and user.arm.desk.targets == before
        assert "fragile" in user.all(Confirmation)[-1].reasons[0]
        assert (await user.say(answer)).status is status
        assert pan(user) == pytest.approx(degrees, abs=0.5) and not checkpoint.is_running
        Checkpoint(tmp_path, panning_to(0))


@pytest.mark.journey
@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"fps": 15}, Status.REFUSED, "its data set has 15"),
        ({"goal": panning_to(45), "pace": 45}, Status.REFUSED, "first move would be a jump"),
        ({"tricks": {"1": "nan"}}, Status.FAILED, "not a number"),
        ({"tricks": {"1": "narrow"}}, Status.FAILED, "actions of 6 joints each"),
        ({"tricks": {"load": "die"}}, Status.FAILED, "its process ended (3)"),
    ],
)
@in_a_loop
async def test_a_checkpoint_that_has_gone_wrong_since_it_was_registered_moves_nothing(
    tmp_path, change, status, words
):
    user = await owner_of(Checkpoint(tmp_path))
    checkpoint = Checkpoint(tmp_path, **change)
    turn = await user.say("run sweep")
    assert turn.status is status and turn.reply.startswith("I did not run “sweep”") and words in turn.reply
    assert user.arm.desk.targets == HOME and not checkpoint.is_running


@pytest.mark.journey
@pytest.mark.parametrize(
    ("trick", "words"),
    [
        ("die", "its process"),
        ("raise", "CUDA out of memory"),
        ("nan", "not a number"),
        ("jump", "to jump by"),
    ],
)
@pytest.mark.parametrize("is_live", [False, True])
@in_a_loop
async def test_one_that_goes_wrong_on_the_way_leaves_the_arm_holding(tmp_path, trick, words, is_live):
    checkpoint = Checkpoint(tmp_path, panning_to(60), pace=0.5, tricks={"4": trick})
    user = await owner_of(checkpoint, is_live=is_live, seconds=300)
    turn = await user.say("run sweep")
    assert turn.status is Status.FAILED and "I ended “sweep” early" in turn.reply and words in turn.reply
    held = pan(user)
    user.arm.let_time_pass(1)
    assert 1 < held < 16 and pan(user) == pytest.approx(held, abs=0.1)
    assert not checkpoint.is_running and (await user.say("go home")).status is Status.DONE


@pytest.mark.journey
@in_a_loop
async def test_the_arm_holds_while_an_answer_is_late_and_goes_on_from_there(tmp_path):
    checkpoint = Checkpoint(tmp_path, panning_to(60), pace=0.5, tricks={"3": "stall"})
    user = await owner_of(checkpoint, is_live=True, seconds=300)
    track, running = tracked(user), user.begin("run sweep")
    await user.until(lambda: len(checkpoint.questions) == 3)
    await ticks_pass(user, 100)
    assert len(set(track[-50:])) == 1 and pan(user) == pytest.approx(7.5, abs=0.5)  # one chunk, and no more
    checkpoint.go_on()
    await user.until(lambda: pan(user) > 15)
    user.companion.cancel()
    assert "answers came late, so the arm waited" in (await running).reply
    assert np.abs(np.diff(track, axis=0)).max() / TICK <= user.arm.speed


@in_a_loop
async def test_one_that_never_answers_is_given_up(tmp_path, monkeypatch):
    checkpoint = Checkpoint(tmp_path, tricks={"1": "stall"})
    user = await owner_of(checkpoint)
    monkeypatch.setattr(process, "FIRST_PATIENCE", 0.05)
    turn = await user.say("run sweep")
    assert turn.status is Status.FAILED and "gave no answer" in turn.reply and not checkpoint.is_running


@pytest.mark.parametrize(("moment", "heard"), [("load", 2), ("3", 5), ("never", 5)])
@in_a_loop
async def test_stop_ends_it_while_it_loads_thinks_or_moves(tmp_path, moment, heard):
    user = await owner_of(Checkpoint(tmp_path), seconds=300)
    checkpoint = Checkpoint(tmp_path, panning_to(60), pace=0.5, tricks={moment: "stall"})
    running = user.begin("run sweep")
    await user.until(lambda: len(checkpoint.heard) >= heard)
    at_stop = pan(user)
    await user.say("stop")
    turn = await running
    user.arm.let_time_pass(0.5)
    assert turn.status is Status.CANCELLED and "I ran" not in turn.reply
    assert pan(user) == pytest.approx(at_stop, abs=1.5) and not checkpoint.is_running
    assert (await user.say("run sweep")).status is Status.REFUSED  # until it is reset


@pytest.mark.journey
@in_a_loop
async def test_a_pause_holds_it_and_it_then_uses_the_rest_of_its_time(tmp_path):
    user = await owner_of(Checkpoint(tmp_path, panning_to(20), pace=0.5), seconds=2)
    running = user.begin("run sweep")
    await user.until(lambda: pan(user) > 5)
    await user.say("pause")
    await user.until(lambda: user.companion.tasks[0].progress is Progress.PAUSED)
    user.arm.let_time_pass(1)
    assert pan(user) < 8
    await user.say("resume")
    assert "for 2 s" in (await running).reply and pan(user) == pytest.approx(20, abs=0.5)


@pytest.mark.journey
@in_a_loop
async def test_a_hazard_that_is_put_within_reach_ends_it(tmp_path):
    far = blade(0.43, 0.38)
    user = await owner_of(Checkpoint(tmp_path, panning_to(60), pace=0.5), (far,), seconds=300)
    running = user.begin("run sweep")
    await user.until(lambda: pan(user) > 5)
    await user.arm.relocate([blade(0.3, 0.2)])
    turn = await running
    assert not turn.status.is_fulfilled and "hazardous" in turn.reply and pan(user) < 10
