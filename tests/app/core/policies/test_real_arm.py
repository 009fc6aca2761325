"""A policy on a real arm, judged from the emulator's true state."""

import math

import numpy as np
import pytest

from app.cameras.source import CameraError
from app.storage.settings import Settings
from robot.arm.emulator.emulator import FOLDED
from robot.phrase import Phrase
from robot.tasks.outcome import Status
from tests.app.core.harness import in_a_loop
from tests.checkpoints import Checkpoint, panning_to
from tests.emulated import owner_of_an_arm

pytestmark = pytest.mark.journey


class Webcam:
    """Its name is its width. The one that is 256 wide is unplugged after a few pictures."""

    def __init__(self, identity, *_):
        self.width, self.taken = int(identity.removeprefix("webcam:").split("|")[0]), 0

    async def picture(self):
        self.taken += 1
        if self.width == 256 and self.taken > 3:
            raise CameraError(Phrase("camera.absent", camera="256"))
        return np.full((self.width * 9 // 16, self.width, 3), (200, 30, 0), np.uint8)

    def close(self):
        pass


def true_pan(owner):
    return math.degrees(owner.emulator.true_joints[0])


@in_a_loop
async def test_every_run_takes_a_yes_and_the_reply_admits_that_nothing_was_seen(tmp_path):
    async with owner_of_an_arm() as owner:
        await owner.companion.policies.add(Checkpoint(tmp_path).wish(seconds=2))
        for before, after in ((0, 20), (20, -10)):
            Checkpoint(tmp_path, panning_to(after))
            turn = await owner.say("run sweep")
            assert turn.status is Status.NEEDS_CONFIRMATION and "this is the real arm" in turn.reply
            assert true_pan(owner) == pytest.approx(before, abs=2)
            turn = await owner.say("yes")
            assert turn.status is Status.DONE and "I cannot say what moved" in turn.reply
            assert true_pan(owner) == pytest.approx(after, abs=2)


@in_a_loop
async def test_it_is_shown_a_webcam_that_fits_or_does_not_move(tmp_path, monkeypatch):
    monkeypatch.setattr("app.core.cameras.WebcamSource", Webcam)
    checkpoint = Checkpoint(tmp_path, pace=0.5, inputs={"observation.images.front": [3, 36, 64]})
    async with owner_of_an_arm() as owner:

        async def run_with(camera):
            owner.companion.configure(Settings.model_validate({"camera": {"desk": camera}}))
            return await owner.say("run sweep", approve=True)

        await owner.companion.policies.add(checkpoint.wish(seconds=3))
        for camera, why in (("simulated", "no webcam is chosen"), ("webcam:32|A|1", "gives 32×18")):
            turn = await run_with(camera)
            assert turn.status is Status.REFUSED and why in turn.reply
        assert true_pan(owner) == pytest.approx(0, abs=2) and not checkpoint.questions

        turn = await run_with("webcam:256|A|1")
        assert turn.status is Status.FAILED and "no picture from the desk camera" in turn.reply
        assert 5 < true_pan(owner) < 17 and all(owner.torques)
        assert {(each["pixels"], each["shades"]) for each in checkpoint.questions} == {(3 * 36 * 64, 3)}


@in_a_loop
async def test_it_can_start_from_the_folded_pose_as_most_demonstrations_do(tmp_path):
    checkpoint = Checkpoint(tmp_path, [0, -40, 20, 70, None, None], pace=1.5)
    async with owner_of_an_arm(awake=False) as owner:
        await owner.companion.policies.add(checkpoint.wish(seconds=4))
        assert "motors are off" in (await owner.say("run sweep", approve=True)).reply
        assert await owner.real_arm.hold() is None
        assert (await owner.say("run sweep", approve=True)).status is Status.DONE
        assert checkpoint.questions[0]["state"][:5] == pytest.approx(np.degrees(FOLDED[:5]), abs=2)
        assert np.degrees(owner.emulator.true_joints[1:4]) == pytest.approx([-40, 20, 70], abs=4)
