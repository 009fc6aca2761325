"""What becomes an episode, and what is in it."""

import asyncio
import errno
import io
import os
import threading
from dataclasses import astuple

import numpy as np
import pytest
from PIL import Image

from app.cameras.source import CameraError
from app.core.episodes import reel, scribe
from app.core.origin import Origin
from app.perception.seeing_arm import SeeingArm
from app.storage.episodes import EpisodeStore
from app.storage.paths import episodes_folder
from app.storage.settings import Settings
from robot.arm.so101 import HOME
from robot.episodes.episode import NOTHING, Outcome
from robot.episodes.folder import read_pictures
from robot.phrase import Phrase
from robot.tasks.outcome import Status
from tests.app.core.episodes.studio import marks, notices, recording
from tests.app.core.harness import Harness, in_a_loop
from tests.app.core.manual.test_teleoperation import leader_at, ticks
from tests.desks import box, cube, glass
from tests.emulated import owner_of_an_arm

THINGS = (box(), cube("red", 0.22, -0.06), cube("blue", 0.2, 0.05))
INTO_BOX = "put the red cube in the box"


def watch_ticks(desk):
    """The true desk before the first tick and after each."""
    desks = [desk.arm.desk]
    desk.arm.after_tick.append(lambda: desks.append(desk.arm.simulation.look()))
    return desks


@in_a_loop
async def test_a_task_is_recorded_tick_for_tick_and_talk_is_not():
    desk = Harness(THINGS)
    async with recording(desk) as episodes:
        await desk.say("what is on the desk?")
        await desk.say(INTO_BOX, plan_only=True)
        await desk.companion.manual.jog_joint("gripper", 0.1)
        await desk.arm.look()
        desks = watch_ticks(desk)
        turn = await desk.say("把红色方块放进盒子")
    (episode,) = episodes
    summary = episode.summary
    assert (summary.sentence, summary.reply, summary.outcome) == (turn.text, turn.reply, Outcome.DONE)
    assert (summary.origin, summary.is_simulated, summary.units["joints"]) == (Origin.PERSON, True, "rad")
    assert np.allclose(episode.state, [each.joints for each in desks[:-1]], atol=1e-6)
    assert np.allclose(episode.action, [each.targets for each in desks[1:]], atol=1e-6)
    positions = [[thing.position for thing in each.things] for each in desks[:-1]]
    assert np.allclose(episode.truth.poses[..., :3], positions, atol=1e-6)
    pick, place = summary.skills
    assert (pick.skill, pick.start, pick.end, place.end) == ("pick", 0, place.start, summary.ticks)
    assert "红色方块" in pick.label and pick.went_well
    assert [episode.desk_at(tick).held for tick in (0, place.start, -1)] == [None, "red_cube", None]


@in_a_loop
async def test_an_approval_and_a_stop_are_noted_and_the_braking_is_kept():
    desk = Harness((box(), glass(0.2, -0.08)))
    async with recording(desk) as episodes:
        await desk.say("pick up the glass")
        await desk.say("no")
        await desk.say("pick up the glass")
        going = desk.begin("yes")
        await desk.until_reaching()
        desk.companion.stop()
        await going
    (episode,) = episodes
    assert (episode.summary.outcome, marks(episode)) == (
        "cancelled",
        [("approval", "given"), ("halt", "stop")],
    )
    assert episode.summary.events[-1].tick < episode.summary.ticks
    assert np.allclose(episode.action[-1], desk.arm.desk.targets)
    assert not episode.summary.skills[0].went_well


@pytest.mark.parametrize(
    ("meanwhile", "outcomes"),
    [("wait", ["done"]), ("jog", ["displaced", "done"]), ("wave", ["displaced", "done", "done"])],
)
@in_a_loop
async def test_a_paused_task_is_one_episode_unless_the_arm_is_moved_meanwhile(meanwhile, outcomes):
    desk = Harness(THINGS)
    async with recording(desk) as episodes:
        going = desk.begin(INTO_BOX)
        await desk.until_reaching()
        desk.companion.pause()
        await desk.until(lambda: desk.companion.tasks[0].progress == "paused")
        desk.arm.let_time_pass(1)
        if meanwhile == "jog":
            assert await desk.companion.manual.jog_joint("wrist_roll", 0.2) is None
        elif meanwhile == "wave":
            await desk.say("wave")
        desk.companion.resume()
        assert (await going).status is Status.DONE
    assert [each.summary.outcome for each in episodes] == outcomes
    assert episodes[0].summary.sentence == episodes[-1].summary.sentence == INTO_BOX
    assert (("wait", "") in marks(episodes[0])) == (meanwhile == "wait")
    for episode in episodes:  # none has a jump in it
        assert np.abs(np.diff(episode.action[:, :-1], axis=0)).max() <= desk.arm.speed / 50 + 1e-5


@in_a_loop
async def test_a_long_think_between_skills_is_left_out(monkeypatch):
    desk = Harness(THINGS)
    examine, looks = SeeingArm.examine, []

    async def dawdle(*arguments):
        looks.append(arguments)
        if len(looks) == 3:  # before the second skill
            desk.arm.let_time_pass(2)
        return await examine(*arguments)

    monkeypatch.setattr(SeeingArm, "examine", dawdle)
    async with recording(desk) as episodes:
        await desk.say(INTO_BOX)
    pick, place = episodes[0].summary.skills
    assert (place.start - pick.end, marks(episodes[0])) == (reel.LONGEST_STILLNESS, [("wait", "")])


@in_a_loop
async def test_teleoperation_and_a_taught_motion_are_episodes():
    desk = Harness(())
    manual = desk.companion.manual
    async with recording(desk) as episodes:
        with leader_at(HOME) as (leader, connection):
            await manual.teleoperate(connection)
            manual.start_recording("swing")
            leader.move_by_hand((0.3, *HOME[1:]))
            await ticks(desk, 45)
            await manual.finish_moving()
        assert (manual.finish_recording(), await manual.replay("swing")) == (None, None)
    assert [(each.summary.origin, each.summary.sentence, each.summary.outcome) for each in episodes] == [
        ("teleoperation", "Teleoperation", "done"),
        ("replay", "swing", "done"),
    ]
    assert episodes[0].summary.ticks >= 45
    assert [each.action[-1, 0] for each in episodes] == pytest.approx([0.3, 0.3], abs=0.03)


class Webcam:
    def __init__(self, identity, *_):
        self.is_plugged_in = "desk" in identity

    async def picture(self):
        if not self.is_plugged_in:
            raise CameraError(Phrase("camera.absent", camera="wrist"))
        return np.full((72, 128, 3), (200, 30, 30), np.uint8)

    def close(self):
        pass


@in_a_loop
async def test_problem_18_a_real_arms_episode_has_its_calibration_and_video_only_if_asked(monkeypatch):
    monkeypatch.setattr("app.core.cameras.WebcamSource", Webcam)
    cameras = {"desk": "webcam:desk|A|usb-1", "wrist": "webcam:wrist|B|usb-2"}
    async with owner_of_an_arm() as owner, recording(owner) as episodes:
        for video, sentence in ((False, "close the gripper"), (True, "open the gripper")):
            owner.companion.configure(
                Settings.model_validate({"camera": cameras, "episodes": {"video": video}})
            )
            await owner.say(sentence, approve=True)
    plain, filmed = episodes
    assert (plain.summary.is_simulated, plain.truth, plain.observed.held[0]) == (False, None, NOTHING)
    assert tuple(map(astuple, plain.summary.calibration)) == astuple(owner.connection.calibration)[0]
    assert (plain.summary.cameras, filmed.summary.cameras) == ((), ("front",))
    pictures = list(read_pictures(filmed.folder, "front"))
    stamps = [picture.tick for picture in pictures]
    assert stamps == sorted(set(stamps)) and 0 <= stamps[0] <= stamps[-1] < filmed.summary.ticks
    assert Image.open(io.BytesIO(pictures[0].jpeg)).getpixel((9, 9)) == pytest.approx((200, 30, 30), abs=5)
    assert sum("without a camera's video" in text for text in notices(owner)) == 1


@in_a_loop
async def test_nothing_is_kept_while_it_is_off():
    desk = Harness(THINGS)
    async with recording(desk, record=False):
        assert (await desk.say("wave")).status is Status.DONE
    assert not episodes_folder().exists()


@in_a_loop
async def test_a_full_disk_is_told_of_once_and_costs_no_task(monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    desk = Harness(THINGS)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        async with recording(desk):
            assert [(await desk.say(text)).status for text in ("wave", "go home", "wave")] == [
                Status.DONE
            ] * 3
    (notice,) = notices(desk)
    assert "No space left" in notice
    store = EpisodeStore(episodes_folder())
    assert {entry.sentence for entry in store.find().entries} >= {"wave"}
    store.close()


@in_a_loop
async def test_a_disk_that_hangs_shortens_the_episode_and_holds_nothing_up(monkeypatch):
    desk, is_stuck, is_back = Harness(THINGS), threading.Event(), threading.Event()
    monkeypatch.setattr(scribe, "FLUSH_SECONDS", 0.001)
    monkeypatch.setattr(scribe, "LONGEST_BACKLOG", 20_000)
    monkeypatch.setattr(os, "fsync", lambda descriptor: (is_stuck.set(), is_back.wait(30)))
    async with recording(desk) as episodes:
        assert (await desk.say(INTO_BOX)).status is Status.DONE
        assert await asyncio.to_thread(is_stuck.wait, 30)
        is_back.set()
    (episode,) = episodes
    assert episode.summary.outcome is Outcome.CUT_SHORT and episode.summary.ticks < desk.arm.ticks
    assert ["cannot keep up" in text for text in notices(desk)] == [True]
