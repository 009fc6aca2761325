from dataclasses import replace

import pytest

from app.core.events import Confirmation, DutyCard
from app.providers.profiles import chat_model
from app.storage.database import Database
from robot.tasks.outcome import Status
from scheduler.conditions import Reason
from scheduler.duty import Outcome, State
from scheduler.triggers import DutyError, Every
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.scripted_server import ScriptedServer, move, reading

CAUTIOUS = {"duties": {"ask_in_simulation": True}}


@pytest.mark.parametrize(
    "sentence", ["in two minutes put the red cube in the box", "两分钟后把红色方块放进盒子"]
)
@in_a_loop
async def test_a_sentence_is_read_back_and_carried_out_on_time(sentence):
    home = Household()
    assert (await home.say(sentence)).status is Status.SCHEDULED
    assert home.all(DutyCard)[0].duty_id == home.own[0].duty.id
    await home.wait(seconds=119)
    assert home.arm.ticks == 0
    await home.wait(minutes=3)
    assert (home.inside(), home.outcomes(), home.asked) == ({"red_cube"}, [Outcome.DONE], [])


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("in ten minutes put the purple cube in the box", Status.IMPOSSIBLE),
        ("every hour pick up the blade", Status.REFUSED),
        ("every hour throw the red cube at me", Status.REFUSED),
        ("every hour frobnicate the red cube", Status.NOT_UNDERSTOOD),
        ("every hour put it in the box", Status.CLARIFY),
    ],
)
@in_a_loop
async def test_what_could_not_be_done_is_not_scheduled(sentence, status):
    home = Household()
    assert ((await home.say(sentence)).status, home.own) == (status, [])


@in_a_loop
async def test_a_preview_and_a_repetition_make_no_duty():
    home = Household()
    assert (await home.say("every hour wave", plan_only=True)).status is Status.PLANNED
    assert not home.own
    for _ in range(2):
        assert (await home.say("every hour wave")).status is Status.SCHEDULED
    assert len(home.own) == 1


@in_a_loop
async def test_an_answer_and_a_pronoun_are_settled_when_the_duty_is_made():
    home = Household()
    assert (await home.say("in a minute put the cube in the box")).status is Status.CLARIFY
    assert (await home.say("the blue one")).status is Status.SCHEDULED
    await home.say("where is the red cube?")
    await home.say("in two minutes put it in the bowl")
    await home.say("where is the green cube?")
    await home.wait(minutes=3)
    assert (home.inside(), home.inside("orange_bowl")) == ({"blue_cube"}, {"red_cube"})
    await home.say("put it in the box")
    assert home.inside() == {"blue_cube", "green_cube"}


@pytest.mark.parametrize(("answer", "inside"), [("yes", {"red_cube"}), ("no", set())])
@in_a_loop
async def test_a_missed_duty_asks_instead_of_moving_late(answer, inside, tmp_path):
    path = tmp_path / "home.sqlite3"
    before = Household(database=Database(path))
    await before.say("every day at 6 pm put the red cube in the box")
    await before.companion.close()
    before.clock.jump(days=3)
    home = Household(database=Database(path), clock=before.clock)
    await home.wait(seconds=5)
    assert (home.arm.ticks, len(home.asked)) == (0, 1)
    assert "18:00" in home.asked[0][0]
    await home.say(answer)
    await home.wait(minutes=1)
    assert (home.inside(), len(home.outcomes())) == (inside, 1)


@in_a_loop
async def test_a_duty_waits_for_the_users_task_and_gives_way_to_the_next():
    home = Household()
    await home.say("in 2 seconds put the red cube and the blue cube in the box")
    await home.say("put the green cube in the bowl")
    assert home.moved == {"green_cube"}
    await home.until_carrying()
    await home.say("wave")
    assert len(home.inside()) == 1
    await home.rest()
    assert home.inside() == {"red_cube", "blue_cube"}


@in_a_loop
async def test_a_duty_waits_while_the_hand_is_full_and_heeds_a_prohibition():
    home = Household()
    await home.say("every 5 minutes put the red cube in the box")
    await home.say("pick up the blue cube")
    await home.wait(minutes=5)
    assert home.own[0].why.reason is Reason.HAND_FULL
    await home.say("don't touch the red cube")
    await home.say("put the blue cube in the bowl")
    await home.wait(minutes=1)
    assert (home.moved, home.outcomes()) == ({"blue_cube"}, [Outcome.FAILED])


@in_a_loop
async def test_keep_restores_quietly_and_pauses_when_it_keeps_undoing_the_user():
    home = Household()
    await home.say("keep the red cube in the box")
    await home.wait(minutes=1)
    assert (home.inside(), len(home.unprompted), home.duties.watching.is_watching) == ({"red_cube"}, 1, True)
    for _ in range(3):
        assert home.own[0].duty.state is State.ENABLED
        await home.companion.move_thing("red_cube", 0.22, -0.06)
        await home.wait(seconds=30)
        assert home.inside() == {"red_cube"}
    assert home.own[0].duty.state is State.PAUSED and "undoing what you did" in home.unprompted[-1]
    await home.say("put the red cube in the bowl")
    await home.wait(minutes=1)
    assert (home.inside(), home.duties.watching.is_watching) == (set(), False)


@in_a_loop
async def test_of_two_duties_that_fight_one_pauses():
    home = Household()
    await home.say("keep the red cube in the box")
    await home.say("keep the red cube in the bowl")
    await home.wait(minutes=3)
    assert sorted(each.duty.state for each in home.own) == [State.ENABLED, State.PAUSED]
    assert any("undoing the duty" in text for text in home.unprompted)


@in_a_loop
async def test_after_stop_a_keep_duty_does_not_resume_by_itself():
    home = Household()
    await home.say("keep the cubes in the box")
    await home.until_reaching()
    home.companion.stop()
    await home.rest()
    await home.say("reset")
    await home.wait(minutes=1)
    assert (home.inside(), home.own[0].duty.state) == (set(), State.PAUSED)


@in_a_loop
async def test_a_standing_approval_covers_its_things_until_it_expires_or_is_revoked():
    home = Household(**CAUTIOUS)
    await home.say("every 10 minutes put the red cube in the box")
    duty_id = home.own[0].duty.id
    await home.wait(minutes=11)
    assert (home.arm.ticks, home.outcomes()) == (0, [Outcome.DECLINED])
    assert [thing.id for thing in home.duties.approval_scope(duty_id)] == ["red_cube"]
    home.duties.approve(duty_id, days=15 / 1440)
    await home.wait(minutes=10)
    assert (home.inside(), len(home.asked)) == ({"red_cube"}, 1)
    await home.say("put the red cube in the bowl")
    await home.wait(minutes=10)
    home.duties.approve(duty_id, days=1)
    home.duties.revoke(duty_id)
    await home.wait(minutes=10)
    assert (home.inside(), len(home.asked)) == (set(), 3)


@pytest.mark.parametrize("prepare", ["put the blue cube on the red cube", None])
@in_a_loop
async def test_a_standing_approval_covers_no_other_thing_and_nothing_fragile(prepare):
    home = Household(**CAUTIOUS)
    await home.say(f"in a minute put the {'red cube' if prepare else 'glass'} in the box")
    home.duties.approve(home.own[0].duty.id, days=1)
    if prepare:
        await home.say(prepare)
    ticks = home.arm.ticks
    await home.wait(minutes=2)
    assert (home.arm.ticks, len(home.asked)) == (ticks, 1)


@in_a_loop
async def test_a_real_arm_always_needs_approval_and_an_edit_ends_it(monkeypatch):
    monkeypatch.setattr("robot.arm.local.LocalArm.is_simulated", False)
    home = Household()
    await home.say("every hour wave")
    home.duties.approve(home.own[0].duty.id, days=7)
    home.duties.save(replace(home.own[0].duty, trigger=Every(60)))
    await home.wait(seconds=65)
    assert (home.arm.ticks, len(home.all(Confirmation))) == (0, 1)


@in_a_loop
async def test_a_models_reading_keeps_its_time_and_is_confirmed_before_it_first_moves():
    with ScriptedServer(reading(move("red_cube", "in", "gray_box"))) as server:
        home = Household()
        home.companion.set_model(chat_model(server.settings()))
        assert (await home.say("every 2 minutes banish yon scarlet trinket")).status is Status.SCHEDULED
        assert "minutes" not in server.requests[0].body["messages"][-1]["content"]
    await home.wait(seconds=125)
    assert (home.arm.ticks, len(home.asked)) == (0, 1)
    await home.say("yes")
    await home.rest()
    assert (home.inside(), home.own[0].duty.action.is_doubted) == ({"red_cube"}, False)


@in_a_loop
async def test_one_process_runs_the_duties_and_sees_what_another_adds(tmp_path):
    path = tmp_path / "home.sqlite3"
    first = Household(database=Database(path))
    second = Household(database=Database(path), clock=first.clock)
    await second.say("remind me every minute to blink")
    await first.wait(seconds=70)
    assert (first.unprompted, second.unprompted) == (["Reminder: blink"], [])
    with pytest.raises(DutyError, match="elsewhere"):
        second.duties.run_now(second.own[0].duty.id)
    await first.companion.close()
    await second.wait(seconds=60)
    assert second.unprompted == ["Reminder: blink"]
