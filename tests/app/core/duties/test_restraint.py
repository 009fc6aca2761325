"""What an arm duty must not do: move late, move under an approval that is gone, or start again unbidden."""

import asyncio
from dataclasses import replace

import pytest

from app.storage.database import Database
from scheduler.conditions import Conditions, Hours, Reason, WindowMode
from scheduler.duty import Duty, Outcome, State
from scheduler.triggers import Cron, FileChange
from tests.app.core.duties.household import Household
from tests.app.core.harness import Harness, in_a_loop

CUBES = {"red_cube", "blue_cube", "green_cube"}


@pytest.mark.parametrize(
    ("words", "covered"),
    [
        ("put the purple cube in the box", set()),
        ("take the red cube out of the box", {"red_cube"}),
        ("put the red cube in the tray", {"red_cube"}),
        ("if the red cube is in the box, put it in the bowl", {"red_cube"}),
        ("put the cubes in the bowl into the box", CUBES),
        ("empty the box", CUBES),
    ],
)
@in_a_loop
async def test_an_approval_is_no_wider_than_the_words_although_there_is_nothing_to_do_now(words, covered):
    home = Household()
    await home.say(f"every hour {words}")
    assert {thing.id for thing in home.duties.approval_scope(home.own[0].duty.id)} == covered


@in_a_loop
async def test_an_approval_for_tidying_covers_what_is_tidy_just_now():
    home = Household()
    await home.companion.move_thing("red_cube", *home.arm.desk["gray_box"].xy)
    await home.say("every hour tidy the desk")
    assert {thing.id for thing in home.duties.approval_scope(home.own[0].duty.id)} == CUBES


@in_a_loop
async def test_lifting_a_condition_ends_the_approval():
    home = Household()
    only_by_day = Conditions(active_hours=Hours.read("09:00-17:00"))
    duty = Duty(Cron("0 * * * *"), home.duties.read_action("wave"), only_by_day)
    home.duties.save(duty)
    home.duties.approve(duty.id, days=7)
    home.duties.save(replace(home.own[0].duty, conditions=Conditions()))
    assert home.own[0].duty.action.approval is None


@in_a_loop
async def test_a_missed_run_still_asks_after_it_has_also_waited_for_a_condition():
    home = Household()
    wave = home.duties.read_action("wave")
    home.duties.save(Duty(Cron("0 18 * * *"), wave, Conditions(modes=(WindowMode.BALL,))))
    home.clock.jump(hours=20)
    await home.wait(seconds=20)
    assert home.own[0].why.reason is Reason.WINDOW_MODE
    home.duties.set_window_mode(WindowMode.BALL)
    await home.wait(seconds=1)
    assert (home.arm.ticks, len(home.asked)) == (0, 1)


@pytest.mark.parametrize("gap", ["restart", "sleep", "pause", None])
@in_a_loop
async def test_a_file_that_changed_while_nothing_watched_asks_first(gap, tmp_path):
    home = Household(database=Database(tmp_path / "home.sqlite3"))
    duty = Duty(FileChange(str(tmp_path / "log")), home.duties.read_action("wave"))
    home.duties.save(duty)
    await home.wait(seconds=1)
    if gap == "restart":
        await home.companion.close(park_arm=False)
        home = Household(database=Database(tmp_path / "home.sqlite3"), clock=home.clock)
    elif gap == "sleep":
        home.clock.jump(hours=8)
    elif gap == "pause":
        home.duties.set_state(duty.id, State.PAUSED)
        await home.wait(minutes=10)
        home.duties.set_state(duty.id, State.ENABLED)
    (tmp_path / "log").touch()
    while not (home.asked or home.arm.ticks):  # the file is looked at on a thread
        await home.wait(seconds=0.2)
        await asyncio.sleep(0.002)
    assert (bool(home.arm.ticks), len(home.asked)) == ((False, 1) if gap else (True, 0))


@in_a_loop
async def test_a_revocation_by_another_process_ends_the_run_and_is_not_written_over(tmp_path):
    path = tmp_path / "home.sqlite3"
    home = Household(database=Database(path), duties={"ask_in_simulation": True})
    await home.say("every minute put the cubes in the box")
    duty_id = home.own[0].duty.id
    home.duties.approve(duty_id, days=1)
    Harness(database=Database(path), clock=home.clock).companion.duties.revoke(duty_id)
    home.duties.set_state(duty_id, State.PAUSED)
    assert home.own[0].duty.action.approval is None

    home.duties.set_state(duty_id, State.ENABLED)
    home.duties.approve(duty_id, days=1)
    home.clock.advance(60)
    await home.until_reaching()
    Harness(database=Database(path), clock=home.clock).companion.duties.revoke(duty_id)
    await home.rest()
    assert home.outcomes() == [Outcome.DECLINED] and home.inside() != CUBES


@in_a_loop
async def test_editing_a_keep_duty_while_it_runs_does_not_pause_it():
    home = Household()
    await home.say("keep the red cube in the box")
    await home.until_reaching()
    work = home.duties.read_action("put the blue cube in the bowl", keeps=True)
    home.duties.save(replace(home.own[0].duty, action=work))
    await home.wait(seconds=30)
    assert (home.own[0].duty.state, home.inside("orange_bowl")) == (State.ENABLED, {"blue_cube"})


@in_a_loop
async def test_a_keep_duty_that_was_called_off_stays_so_although_nothing_can_be_stored():
    database = Database.in_memory()
    home = Household(database=database)
    await home.say("keep the red cube in the box")
    await home.until_reaching()
    database.execute("PRAGMA query_only = ON")
    home.companion.cancel()
    await home.wait(seconds=30)
    assert (home.inside(), home.own[0].duty.state) == (set(), State.PAUSED)
