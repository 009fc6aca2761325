"""A data folder that was really used, with rows in every table. It is never regenerated."""

import shutil
import tomllib
from contextlib import closing
from datetime import date

import pytest

from app.core.events import Notice
from app.core.origin import Origin
from app.storage import desk_memory
from app.storage.arm_calibrations import ArmCalibrations
from app.storage.database import Database
from app.storage.episodes import EpisodeStore
from app.storage.rest_pose import rest_pose
from app.storage.settings_file import load_settings
from robot.episodes.episode import Outcome
from robot.episodes.folder import read_episode
from robot.tasks.outcome import Status
from robot.world.recollection import Sense
from tests.app.core.duties.household import Household
from tests.app.core.harness import DESK, Harness, in_a_loop
from tests.app.storage.samples import RELEASED, run_sql
from tests.emulated import owner_of_an_arm

ROWS = {
    "messages": 19,
    "remembered": 8,
    "traces": 4,
    "playbook": 1,
    "duties": 5,
    "duty_runs": 1,
    "checklist": 1,
    "sent": 1,
    "poses": 2,
    "commands": 1,
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "7", tmp_path / "home")


@pytest.fixture
def database(folder):
    with closing(Database(folder / "deskhand.sqlite3")) as database:
        yield database


def leaves(table, prefix=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def test_every_setting_keeps_its_value(folder):
    written = dict(leaves(tomllib.loads((folder / "settings.toml").read_text(encoding="utf-8"))))
    loaded = dict(leaves(load_settings(folder / "settings.toml").model_dump()))
    assert len(written) > 80
    assert {key: loaded[key] for key in written} == written


def test_every_table_keeps_its_rows(database):
    assert {table: run_sql(database.path, f"SELECT count(*) FROM {table}")[0][0] for table in ROWS} == ROWS


@in_a_loop
async def test_what_was_said_done_and_ordered_is_still_understood(database, caplog):
    home = Household(DESK, database)
    companion, manual = home.companion, home.companion.manual
    assert (len(companion.history()), len(companion.history("http:ci"))) == (17, 2)
    assert [each.text for each in await companion.finder.find("牛奶 list", 9)] == ["add 买牛奶 to my list"]
    assert [trace.status for trace in companion.traces()] == ["done", "answered", "answered", "done"]
    assert ([each.duty.action.type for each in home.own], home.outcomes()[0]) == (["remind", "arm"], "done")
    assert [item.content for item in home.checklist.items()] == ["买牛奶"]
    assert companion.watch.sent.recent()[0].picture == (480, 160)
    assert companion.bus.find(Origin.HTTP, "build-412").turn.reply == "The red cube is in the gray box."
    assert Harness((), database).companion.trust.until(Origin.HTTP).date() == date(2027, 1, 1)
    assert companion.calibration.record.mount != companion.calibration.record.calibration
    assert companion.policies.register.named("sweep").fps == 30
    assert (await manual.go_to_pose("旁边"), await manual.replay("Recording 1")) == (None, None)
    assert ((await home.say("run tidy up")).status, home.inside()) == (Status.DONE, {"red_cube"})
    assert (home.all(Notice), [each for each in caplog.records if each.levelname == "WARNING"]) == ([], [])


@in_a_loop
async def test_what_was_known_of_the_real_arm_still_is(database):
    assert desk_memory.load(database, Sense.TOLD).things
    async with owner_of_an_arm(database=database, awake=False) as owner:
        calibration, arm = owner.connection.calibration, owner.arm.kinematics
        kept = ArmCalibrations(database).completing(calibration)
        assert kept == calibration and kept is not calibration
        assert rest_pose(database, arm) == pytest.approx(owner.emulator.true_joints, abs=0.1)
        assert rest_pose(database, arm) != arm.rest
        assert owner.companion.known_desk["red_cube"].names == ("Bob",)


def test_the_episode_has_every_tick(folder):
    with closing(EpisodeStore(folder / "episodes")) as store:
        listing = store.find()
        episode = read_episode(store.folder_of("23c40fcd"))
    summary = episode.summary
    assert (listing.matching, listing.problems) == (1, ())
    assert (summary.sentence, summary.outcome) == ("put the red cube in the box", Outcome.DONE)
    assert episode.state.shape == episode.action.shape == (summary.ticks, 6)
    last = episode.desk_at(summary.ticks - 1)
    assert last.container_of(last["red_cube"]).id == "box"
