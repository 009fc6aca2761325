"""Data in each released format. These files are never regenerated: every version must open them."""

from contextlib import closing

from app.core.events import Notice
from app.storage.database import Database
from app.storage.settings_file import load_settings
from robot.tasks.outcome import Status
from scheduler.triggers import OnSight
from tests.app.core.duties.household import Household
from tests.app.core.harness import DESK, Harness, in_a_loop
from tests.app.storage.samples import FIFTH, FIRST, FOURTH, unpack


def restored(release, folder):
    return closing(Database(unpack(release, folder)))


def test_the_first_settings_open_whole():
    settings = load_settings(FIRST / "settings.toml")
    profile = settings.models.profiles[settings.models.chat]
    assert (settings.window.theme, settings.window.language, settings.arm.speed) == ("dark", "zh", 1.5)
    assert (profile.preset, profile.model, profile.confirm_readings) == ("ollama", "qwen3", False)


@in_a_loop
async def test_the_first_database_opens_whole(tmp_path):
    with restored(FIRST, tmp_path) as database:
        desk = Harness(database=database)
        (trace,) = desk.companion.traces()
        assert (len(desk.companion.history()), database.recall("window.layout")) == (4, "{}")
        assert (trace.status, trace.desk["white_glass"].fragile) == (Status.DONE, True)
        assert (await desk.companion.replay(trace)).reply == trace.reply
        assert (await desk.say("run 收工")).status is Status.SKIPPED  # the box is no longer empty


def test_the_settings_for_watching_open_whole():
    settings = load_settings(FOURTH / "settings.toml")
    screen = settings.screen
    assert (screen.watch, screen.excluded_areas, screen.excluded_windows) == (
        True,
        [[10, 20, 30, 40]],
        ["密码"],
    )
    assert (settings.quiet.hours, settings.camera.wrist) == ("23:00-07:00", "webcam:C920|A1|usb-2")


@in_a_loop
async def test_duties_items_the_sent_log_and_a_calibration_open_whole(tmp_path):
    with restored(FOURTH, tmp_path) as database:
        home = Household(DESK, database)
        companion, duties = home.companion, [each.duty for each in home.own]
        assert len({duty.trigger.type for duty in duties}) == 8
        assert (duties[0].action.approval.things, str(duties[0].conditions.active_hours)) == (
            ("red_cube",),
            "08:00-20:00",
        )
        assert duties[6].trigger == OnSight(("BUILD FAILED",), vetoes=("retrying",))
        assert [len(home.duties.history(duty.id)) for duty in duties] == [0, 3, 1, 0, 0, 0, 0, 1]
        assert [(item.content, bool(item.due)) for item in home.checklist.items()] == [
            ("浇花", True),
            ("milk", False),
        ]
        assert [message.has_picture for message in companion.history()[-2:]] == [True, False]
        assert companion.watch.sent.recent()[0].picture == (640, 200)
        assert companion.calibration.record.mount != companion.calibration.record.calibration
        home.duties.run_now(duties[0].id)
        await home.rest()
        assert (home.inside(), home.all(Notice)) == ({"red_cube"}, [])


@in_a_loop
async def test_poses_and_recordings_open_whole(tmp_path):
    with restored(FIFTH, tmp_path) as database:
        desk = Harness((), database)
        manual = desk.companion.manual
        assert (await manual.go_to_pose("旁边"), desk.arm.desk.targets[0]) == (None, 0.5)
        assert (await manual.replay("nod"), round(desk.arm.desk.targets[3], 3)) == (None, 1.05)
        assert manual.state.recordings[0].seconds == 0.2
