import asyncio
from contextlib import closing
from dataclasses import replace

import numpy as np

from app.cameras.simulated import SimulatedCamera
from app.core.events import Notice
from robot.world.desk import Desk
from scheduler.conditions import Reason
from scheduler.triggers import Eye
from tests.app.cameras.hardware import write_video
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.app.core.watching.monitor import drawn
from tests.clock import settle
from tests.desks import cube
from vision.desk.camera import STANDARD


def filmed(*words):
    """A second for each, under drifting light and with a sensor's noise."""
    random = np.random.default_rng(0)
    cards = [np.array(drawn("", word)) * random.uniform(0.7, 0.95) for word in words]
    return [np.clip(card + random.normal(0, 3, card.shape), 0, 255).astype(np.uint8) for card in cards]


async def until(condition):
    while not condition():  # noqa: ASYNC110 - it works on threads and in processes
        await asyncio.sleep(0.002)
    await settle()


@in_a_loop
async def test_a_word_in_a_video_fires_a_rule_once_and_a_bad_file_is_told(tmp_path):
    (path := tmp_path / "desk.avi").write_bytes(b"not a video")
    home = Household(camera={"watch": True, "desk": f"video:{path}", "interval": 1.0})
    lookout = home.companion.watch.lookouts[Eye.CAMERA]
    await home.say("when the camera reads JAMMED, remind me to clear the printer")
    await until(lambda: lookout.trouble)
    assert "desk.avi is damaged" in home.all(Notice)[-1].text
    assert home.own[0].why.reason is Reason.CANNOT_SEE

    write_video(path, filmed("", "", "READY", "JAMMED", "JAMMED", "JAMMED", "JAMMED"), rate=1)
    told = []
    for look in range(1, 8):
        home.clock.advance(1)
        await until(lambda look=look: lookout.metrics.checks == look)
        await home.rest()
        told.append(len(home.unprompted))
    assert told == [0, 0, 0, 1, 1, 1, 1]
    assert "clear the printer" in home.unprompted[0] and "JAMMED" in home.unprompted[0]
    assert sum(lookout.metrics.firings.values()) == 1
    await home.companion.close(park_arm=False)


@in_a_loop
async def test_a_cube_that_appears_in_a_video_is_told_of_but_the_arm_keeps_to_its_own_desk(tmp_path):
    small = replace(STANDARD, lens=STANDARD.lens.resized(640, 360))
    there, new = cube("red", 0.24, -0.1), cube("yellow", 0.26, 0.1)
    with closing(SimulatedCamera()) as camera:
        before, after = (camera.picture(Desk(things), small) for things in ((there,), (there, new)))
    video = write_video(tmp_path / "desk.avi", [before] * 4 + [after] * 20, rate=1)
    home = Household(camera={"watch": True, "desk": video})
    glimpses = []
    home.companion.eyes.subscribe(glimpses.append)
    await home.say("whenever a cube appears, say look")
    await home.say("whenever a cube appears, put it in the box")
    for count in range(1, 11):
        await until(lambda count=count: len(glimpses) == count)
        home.clock.advance(1)
    await home.rest()
    assert (home.unprompted, home.arm.ticks) == (["Heads up: look\n\nIt concerns the yellow cube."], 0)
    await home.companion.close(park_arm=False)
