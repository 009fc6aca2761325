import pytest

from app.core.events import Notice
from app.storage.database import Database
from robot.tasks.outcome import Status
from scheduler.checklist.item import Item, ItemStatus
from scheduler.duty import State
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop


def statuses(home):
    return {item.content: item.status for item in home.checklist.items()}


@pytest.mark.parametrize(
    ("sentence", "said"),
    [("remind me in 20 minutes to stretch", "Reminder: stretch"), ("二十分钟后提醒我浇花", "提醒：浇花")],
)
@in_a_loop
async def test_a_reminder_comes_once_and_on_time(sentence, said):
    home = Household()
    assert (await home.say(sentence)).status is Status.SCHEDULED
    await home.wait(seconds=1199)
    assert not home.unprompted
    await home.wait(minutes=10)
    assert home.unprompted == [said]


@in_a_loop
async def test_reminders_that_were_missed_come_together_after_a_restart(tmp_path):
    path = tmp_path / "home.sqlite3"
    before = Household(database=Database(path))
    await before.say("remind me at 3 pm to call the *bank*")
    await before.say("remind me at 4 pm to stretch")
    await before.companion.close()
    before.clock.jump(days=1)
    for expected in (["Due now: “call the \\*bank\\*” and “stretch”."], []):
        home = Household(database=Database(path), clock=before.clock)
        await home.wait(minutes=1)
        await home.companion.close()
        assert home.unprompted == expected


@in_a_loop
async def test_do_not_disturb_is_mentioned_and_holds_a_reminder_back():
    home = Household(quiet={"do_not_disturb": True})
    assert "Do not disturb" in (await home.say("remind me in a minute to stretch")).reply
    await home.wait(minutes=4)
    assert not home.unprompted
    home.configure()
    await home.rest()
    assert home.unprompted == ["Reminder, due today at 12:01: stretch"]


@in_a_loop
async def test_the_list_is_read_out_and_ticked_by_words_or_by_number():
    home = Household()
    for text in ("buy milk", "buy bread", "call Ann"):
        await home.say(f"add {text} to my list")
    assert "3. “call Ann”" in (await home.say("what's on my list?")).reply
    assert (await home.say("mark buy as done")).status is Status.CLARIFY
    assert (await home.say("tick off number 2")).status is Status.DONE
    assert (await home.say("remove call ann from my list")).status is Status.DONE
    assert (await home.say("remove the unicorn from my list")).status is Status.IMPOSSIBLE
    assert statuses(home) == {"buy milk": "pending", "buy bread": "done", "call Ann": "dismissed"}


@in_a_loop
async def test_a_repeating_reminder_is_listed_and_can_be_cancelled():
    home = Household()
    await home.say("remind me every hour to stretch")
    assert "stretch" in (await home.say("what's scheduled?")).reply
    await home.say("cancel the reminder to stretch")
    assert home.own[0].duty.state is State.DISABLED


@in_a_loop
async def test_an_item_that_is_an_arm_job_ticks_itself_only_once_verified():
    home = Household()
    texts = ("put the red cube in the box", "put the purple cube in the box", "put the glass in the bowl")
    items = home.checklist.add(*(Item(text, home.clock.now()) for text in texts))
    for item in items:
        await home.companion.run_item(item.id)
    assert list(statuses(home).values()) == ["done", "pending", "pending"]
    await home.say("yes")
    assert home.checklist.get(items[2].id).status is ItemStatus.DONE
    assert not home.companion.is_arm_job("water the plants")


@in_a_loop
async def test_what_cannot_be_stored_is_not_acknowledged_and_no_reminder_repeats():
    database = Database.in_memory()
    home = Household(database=database)
    await home.say("remind me in a minute to stretch")
    database.execute("PRAGMA query_only = ON")
    for sentence in ("add milk to my list", "every hour wave"):
        turn = await home.say(sentence)
        assert (turn.status, "could not save" in turn.reply) == (Status.FAILED, True)
    await home.wait(minutes=4)
    assert (list(statuses(home)), home.own, home.unprompted) == (["stretch"], [], ["Reminder: stretch"])
    assert home.all(Notice)
