"""A window and `deskhand serve` keep each other out of a data folder."""

from app.storage.app_lock import AppLock
from app.ui.single_instance import Claim, SingleInstance
from tests.app.core.harness import in_a_loop


@in_a_loop
async def test_whichever_comes_first_keeps_the_folder(qapp, deskhand_home):
    server, window = AppLock(deskhand_home), SingleInstance(deskhand_home)
    assert server.take()
    assert await window.claim() is Claim.SERVED
    server.release()
    assert await window.claim() is Claim.FIRST
    assert not server.take()
    window.stop_answering()
    window.release()
    assert server.take()
    server.release()
