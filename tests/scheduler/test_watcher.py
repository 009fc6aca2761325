"""Real files and processes."""

import asyncio
import shutil
import subprocess
import sys

import pytest

from scheduler.conditions import Reason
from scheduler.gate import Rules
from scheduler.triggers import DutyError, FileChange, ProcessEnd
from tests.app.core.harness import in_a_loop
from tests.clock import settle
from tests.scheduler.rig import Rig


async def look(rig, times=2):
    for _ in range(times):
        await rig.scheduler.watcher.look()
    await settle()


@pytest.fixture
def sleeper():
    process = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    yield process
    process.kill()
    process.communicate()


@in_a_loop
async def test_a_file_fires_once_when_it_is_made_changed_or_removed(tmp_path):
    rig, file = Rig(), tmp_path / "构建 log.txt"
    rig.add("build", FileChange(str(file)))
    for count, change in enumerate([lambda: None, file.touch, lambda: file.write_text("done"), file.unlink]):
        change()
        await look(rig, 3)
        assert len(rig.firings) == count


@in_a_loop
async def test_the_watcher_looks_by_itself_also_at_what_changed_while_deskhand_was_closed(tmp_path):
    rig = Rig()
    rig.add("build", FileChange(str(tmp_path / "log")))
    await rig.scheduler.close()
    (tmp_path / "log").touch()
    rig.start()
    while not rig.firings:
        await rig.clock.run(seconds=1)
        await asyncio.sleep(0.001)
    assert rig.firings[0].duty.id == "build"


@in_a_loop
async def test_nothing_is_looked_at_while_watching_is_paused(tmp_path):
    rig = Rig()
    rig.gate.rules = Rules(pause_watching=True)
    rig.add("build", FileChange(str(tmp_path / "log")))
    (tmp_path / "log").touch()
    await look(rig)
    assert (rig.registry.progress("build").seen, rig.why("build").reason) == ("", Reason.WATCHING_PAUSED)


@in_a_loop
async def test_a_process_id_ends_once(sleeper):
    rig = Rig()
    rig.add("job", ProcessEnd(sleeper.pid))
    await look(rig)
    assert not rig.firings
    sleeper.kill()
    sleeper.wait()
    await look(rig)
    assert (len(rig.firings), rig.why("job").reason) == (1, Reason.FINISHED)
    with pytest.raises(DutyError, match="no_process"):
        rig.add("too_late", ProcessEnd(sleeper.pid))


@pytest.mark.skipif(not shutil.which("cat"), reason="needs a small program to copy")
@in_a_loop
async def test_a_process_name_ends_each_time(tmp_path):
    rig, program = Rig(), shutil.copy(shutil.which("cat"), tmp_path / "deskhandtestjob")
    rig.add("job", ProcessEnd("DeskhandTestJob"))
    for count in (1, 2):
        process = await asyncio.create_subprocess_exec(program, stdin=subprocess.PIPE)
        await look(rig)
        assert len(rig.firings) == count - 1
        await process.communicate(b"")
        await look(rig)
        assert len(rig.firings) == count
