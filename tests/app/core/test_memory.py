"""Traces, routines and what is left after a crash."""

import sqlite3
from contextlib import closing

import pytest

from app.core.events import Message, Notice
from app.core.trace import Phase
from app.core.turn import Reader
from app.storage import traces
from app.storage.database import Database
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube

RED = "put the red cube in the box"


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "deskhand.db")) as opened:
        yield opened


@in_a_loop
async def test_a_trace_accounts_for_the_whole_task():
    desk = Harness()
    turn = await desk.say("put the glass in the box", approve=True)
    (trace,) = desk.companion.traces()
    assert [moment.phase.value for moment in trace.moments] == [
        *("understanding", "rehearsal", "rehearsal", "plan"),
        *("verdict", "verdict", "confirmation", "step", "step"),
    ]
    assert (trace.status, trace.reply, trace.desk) == (Status.DONE, turn.reply, desk.start)
    assert trace.seconds_by_phase()[Phase.STEP] == pytest.approx(desk.clock.monotonic())


@in_a_loop
async def test_a_replay_needs_neither_the_conversation_nor_the_desk():
    desk = Harness()
    await desk.say("pick up the red cube")
    await desk.say("put it in the box")
    await desk.say("do the same with the blue one")
    other = Harness([cube("pink", 0.2, 0)])
    assert (await other.companion.replay(desk.companion.traces(1)[0])).status is Status.DONE
    assert other.inside() == {"red_cube", "blue_cube"}


@in_a_loop
async def test_only_the_newest_traces_are_kept(monkeypatch):
    monkeypatch.setattr(traces, "MOST_TRACES", 3)
    desk = Harness()
    for color in ("red", "blue", "green", "red", "blue"):
        await desk.say(f"where is the {color} cube?")
    assert [trace.id for trace in desk.companion.traces()] == [5, 4, 3]


@in_a_loop
async def test_an_unfinished_task_is_offered_once_and_never_restarted(database):
    crashed = Harness(database=database)
    task = crashed.begin(RED)
    await crashed.until_reaching()
    crashed.companion.pause()  # as far as the database can tell, it dies here

    restarted = Harness(database=database)
    restarted.companion.offer_unfinished()
    restarted.companion.offer_unfinished()
    (offer,) = restarted.all(Message)
    assert (offer.choices, restarted.arm.ticks) == ((RED,), 0)
    crashed.companion.cancel()
    await task


@in_a_loop
async def test_a_routine_is_grounded_and_rehearsed_again_on_another_desk(database):
    first = Harness(database=database)
    await first.say("put all the cubes in the box")
    assert (await first.say("Remember that as “Bedtime”.")).status is Status.DONE

    other = Harness([box(0.1, -0.2), cube("pink", 0.2, 0.1)], database)
    turn = await other.say("run bedtime")
    assert (turn.status, turn.source, other.inside()) == (Status.DONE, Reader.PLAYBOOK, {"pink_cube"})
    assert (await Harness([cube("pink", 0.2, 0.1)], database).say("bedtime")).status is Status.IMPOSSIBLE
    assert "bedtime" in (await other.say("list my routines")).reply
    await other.say("forget bedtime")
    assert (await other.say("bedtime")).status is Status.NOT_UNDERSTOOD


@in_a_loop
async def test_a_routine_remembers_what_it_meant(database):
    first = Harness(database=database)
    await first.say("拿起蓝色方块")
    await first.say("把它放进碗里")
    await first.say("把刚才的保存为收工")
    other = Harness(database=database)
    await other.say("执行收工")
    assert other.moved == other.inside("orange_bowl") == {"blue_cube"}


@in_a_loop
async def test_a_routine_still_passes_the_gate():
    desk = Harness()
    await desk.say("put the glass in the box", approve=True)
    await desk.say("remember that as cheers")
    await desk.say("undo", approve=True)
    assert (await desk.say("run cheers")).status is Status.NEEDS_CONFIRMATION


@in_a_loop
async def test_a_routine_is_neither_made_from_nothing_nor_overwritten():
    desk = Harness()
    assert (await desk.say("remember that as one")).status is Status.IMPOSSIBLE
    await desk.say("wave")
    await desk.say("remember that as one")
    await desk.say("go home")
    assert (await desk.say("remember that as one")).status is Status.IMPOSSIBLE
    assert "waved" in (await desk.say("run one")).reply


@in_a_loop
async def test_storage_that_fails_is_reported_and_catches_up(database):
    desk = Harness(database=database)
    database.execute("PRAGMA query_only = ON")
    assert (await desk.say(RED)).status is Status.DONE
    assert len(desk.all(Notice)) == 1
    database.execute("PRAGMA query_only = OFF")
    await desk.say("thanks")
    with closing(sqlite3.connect(database.path)) as connection:
        assert connection.execute(
            "SELECT count(*), min(text) FILTER (WHERE id = 1) FROM messages"
        ).fetchone() == (4, RED)
