import json

from app.providers.profiles import chat_model
from scheduler.checklist.item import Author, Item
from scheduler.duty import Outcome, State
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.scripted_server import Fault, Reply, ScriptedServer


def home_with(server, **settings):
    home = Household(**{"heartbeat": {"use_model": True, "delay_minutes": 1}, **settings})
    home.companion.set_model(chat_model(server.settings()))
    return home


@in_a_loop
async def test_without_a_model_it_follows_up_an_unanswered_task_and_starts_nothing():
    home = Household()
    await home.say("put the glass in the bowl")
    await home.say("no")
    await home.say("put the glass in the box")
    await home.wait(minutes=4)
    await home.say("hello")
    await home.wait(minutes=4)
    assert not home.unprompted
    await home.wait(minutes=2)
    (item,) = home.checklist.items()
    assert (item.content, item.author, home.arm.ticks) == ("put the glass in the box", Author.DESKHAND, 0)
    assert len(home.unprompted) == 1


@in_a_loop
async def test_a_failed_task_is_followed_up_unless_it_has_since_been_done():
    home = Household()
    for color in ("red", "blue"):
        turn = home.begin(f"put the {color} cube in the box")
        await home.until_reaching()
        await home.companion.move_thing(f"{color}_cube", 0.42, 0.35 if color == "red" else -0.35)
        assert (await turn).status == "failed"
    await home.companion.move_thing("blue_cube", 0.24, 0.0)
    turn = await home.say("put the blue cube in the box")
    assert turn.status == "done", turn.reply
    await home.wait(minutes=6)
    assert [item.content for item in home.checklist.items()] == ["put the red cube in the box"]


@in_a_loop
async def test_an_overdue_item_is_mentioned_once():
    home = Household(heartbeat={"delay_minutes": 1})
    await home.say("remind me in a minute to stretch")
    await home.wait(minutes=2)
    home.clock.jump(minutes=30)
    for _ in range(2):
        await home.say("hello")
        await home.wait(minutes=2)
    assert home.unprompted == ["Reminder: stretch", "Still open past its time: “stretch”."]


@in_a_loop
async def test_a_model_edits_the_list_but_ticks_no_arm_job_and_moves_nothing():
    with ScriptedServer() as server:
        home = home_with(server)
        texts = ("buy milk", "call Ann", "put the red cube in the box")
        milk, call, job = home.checklist.add(*(Item(text, home.clock.now()) for text in texts))
        lines = [f" [DONE_ITEM] [{milk.id}] ", f"[DISMISS_ITEM] {call.id}", f"[DONE_ITEM] {job.id}"]
        lines += ["[ADD_ITEM] stack the cubes", "[ADD_ITEM] Stack the cubes.", "[ADD_ITEM] Buy milk!"]
        server.queue(Reply("\n".join([*lines, "[DONE_ITEM] 0000", "HEARTBEAT_OK"])))
        await home.say("hello")
        await home.wait(minutes=2)
        material = json.loads(server.requests[0].body["messages"][1]["content"])
    assert [item["id"] for item in material["open_items"]] == [milk.id, call.id, job.id]
    assert [item.status for item in home.checklist.items()] == ["done", "dismissed", "pending", "pending"]
    assert (home.checklist.items()[-1].author, home.arm.ticks) == (Author.MODEL, 0)
    assert "_" not in home.unprompted[0]


@in_a_loop
async def test_the_all_clear_is_silent_and_nothing_new_means_no_call():
    with ScriptedServer(Reply("All good. HEARTBEAT_OK")) as server:
        home = home_with(server)
        await home.say("hello")
        await home.wait(minutes=2)
        home.duties.run_now("heartbeat")
        await home.rest()
        assert (len(server.requests), home.duties.usage().model_calls) == (1, 1)
    assert (home.replies[1:], home.outcomes("heartbeat")) == ([], [Outcome.SILENT] * 2)


@in_a_loop
async def test_a_models_failure_stays_out_of_the_chat_and_is_tried_again_within_the_budget():
    with ScriptedServer(Fault(401), Fault(401)) as server:
        home = home_with(server, quiet={"model_calls_per_day": 2})
        await home.say("hello")
        await home.wait(minutes=5)
        assert len(server.requests) == 2
    assert (home.unprompted, home.outcomes("heartbeat")) == ([], [Outcome.FAILED] * 2 + [Outcome.SILENT])
    assert "budget" in home.duties.history("heartbeat")[0].detail


@in_a_loop
async def test_nothing_is_sent_unless_the_user_turned_it_on_or_once_it_is_disabled():
    with ScriptedServer() as server:
        home = home_with(server, heartbeat={"delay_minutes": 1})
        await home.say("hello")
        await home.wait(minutes=2)
        home.configure(heartbeat={"use_model": True, "delay_minutes": 1})
        await home.say("thanks")
        home.duties.set_state("heartbeat", State.DISABLED)
        await home.wait(minutes=2)
        assert (server.requests, home.outcomes("heartbeat")) == ([], [Outcome.SILENT])
