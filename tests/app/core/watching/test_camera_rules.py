import asyncio

import numpy as np

from app.core.events import Notice
from scheduler.conditions import Reason
from scheduler.triggers import Eye
from tests.app.cameras.hardware import write_video
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.app.core.watching.monitor import drawn
from tests.clock import settle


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
