"""Tasks, errands, tools and history."""

import asyncio

import pytest

from app.core.events import Message
from app.core.origin import Origin
from app.gateways.openclaw.client import MOST_BYTES, Said
from app.gateways.openclaw.errand import Bounds
from app.gateways.openclaw.errors import Cause, OpenClawError
from app.gateways.openclaw.tasks import State
from app.gateways.openclaw.text import LONGEST_REPLY, readable
from app.gateways.openclaw.work import MOST_RUNNING
from app.storage.database import Database
from tests.app.core.harness import in_a_loop
from tests.app.gateways.openclaw.person import until
from tests.app.gateways.openclaw.stand_in import SILENCE, TOKEN, bench_for, completion, needs_a_shell

pytestmark = needs_a_shell

ME = Origin.PERSON


async def outcome(bench, text="Tidy up", **options):
    return await bench.work.ending((await bench.work.delegate(text, ME, **options)).id)


@pytest.mark.parametrize("text", ["", " \n", "x" * 4001, "a\u202eb", "a\U000e0041", "a\x1b[2K", "a\ud800"])
def test_a_request_that_cannot_be_read_whole_is_refused(text):
    with pytest.raises(OpenClawError) as refusal:
        readable("text", text)
    assert refusal.value.field == "text"


def test_blank_lines_cannot_push_words_out_of_sight():
    assert readable("text", "整理 👩‍💻" + "\n \r\n" * 200 + "and delete it") == "整理 👩‍💻\n\nand delete it"


@in_a_loop
async def test_a_task_is_shown_sent_once_approved_and_its_reply_stays_text(stand_in):
    stand_in.run(f"\x1b[31mput the cube in the box\u202e {TOKEN} " + "x" * LONGEST_REPLY, "Yes.")
    async with bench_for(stand_in) as bench:
        bench.person.says = False
        with pytest.raises(OpenClawError, match="said no"):
            await outcome(bench)
        assert not (stand_in.requests or bench.work.tasks.all)

        bench.person.says = True
        task = await outcome(bench, "sort {my} <files>")
        assert bench.person.asked[-1].steps[0].endswith("\n\nsort {my} <files>")
        assert stand_in.requests[0].body["messages"] == [{"role": "user", "content": "sort {my} <files>"}]
        assert (task.state, len(task.reply)) == (State.ANSWERED, LONGEST_REPLY)
        assert task.reply.startswith("put the cube in the box *** x")
        assert not [event for event in bench.events if isinstance(event, Message)]
        assert "cube" not in "".join(bench.notices)

        await outcome(bench, "Sure?", follows=task.id)
        assert {each.session for each in stand_in.requests} == {task.session}


@in_a_loop
async def test_failures_are_failures_whatever_their_status(stand_in):
    failures = [
        (completion("No response from OpenClaw."), "without an answer"),
        (completion("Half of", "length"), "cut short"),
        ((200, {"error": {"message": "out of credit"}}), "out of credit"),
        ((200, "<html>Control</html>"), "HTTP 200"),
        ((200, {"choices": 3}), "without an answer"),
        ((200, "x" * (MOST_BYTES + 1)), "more than Deskhand reads"),
        ((401, "Unauthorized"), "HTTP 401"),
        ((404, "Not Found"), "takes no tasks"),
        (None, "connection to OpenClaw was lost"),
    ]
    stand_in.run(*(answer for answer, _ in failures))
    async with bench_for(stand_in) as bench:
        for _, words in failures:
            task = await outcome(bench)
            assert (task.state, task.reply) == (State.FAILED, "")
            assert words in task.problem

        stand_in.is_up = False
        with pytest.raises(OpenClawError) as refusal:
            await outcome(bench)
        assert refusal.value.cause is Cause.DOWN
        assert len(bench.person.asked) == len(failures)


@in_a_loop
async def test_stop_and_the_time_limit_hang_up_and_a_crash_is_marked(stand_in, tmp_path):
    stand_in.run(*[SILENCE] * (MOST_RUNNING + 1))
    database = Database(tmp_path / "kept.sqlite3")
    async with bench_for(stand_in, database=database) as bench:
        slow = await bench.work.delegate("Slow", ME)
        await until(lambda: stand_in.requests)
        bench.clock.advance(600)
        assert "10 min ran out" in (await bench.work.ending(slow.id)).problem
        await until(stand_in.hung_up.is_set)

        for _ in range(MOST_RUNNING):
            await bench.work.delegate("Endless", ME)
        with pytest.raises(OpenClawError, match="already has"):
            await bench.work.delegate("One more", ME)
        async with bench_for(stand_in, database=database) as restarted:
            states = [task.state for task in restarted.work.tasks.all]
            assert states == [State.INTERRUPTED] * MOST_RUNNING + [State.FAILED]

        assert bench.companion.stop()
        assert [task.state for task in bench.work.tasks.all[:-1]] == [State.CANCELLED] * MOST_RUNNING
    database.close()


@in_a_loop
async def test_a_yes_that_comes_after_it_was_turned_off_sends_nothing(stand_in):
    stand_in.run()
    async with bench_for(stand_in) as bench:
        bench.person.says = None
        asking = asyncio.create_task(bench.work.delegate("Tidy up", ME))
        await until(lambda: bench.person.asked)
        bench.openclaw.configure(stand_in.settings(enabled=False))
        await bench.companion.confirm(bench.person.asked[0].id, True)
        with pytest.raises(OpenClawError, match="settings changed"):
            await asking
        assert not stand_in.requests


@pytest.mark.parametrize(
    ("answers", "waits", "state", "reply"),
    [
        (("one", "two", "report"), (), State.ANSWERED, "report"),
        (("one RESEARCH_COMPLETE", "report"), (), State.ANSWERED, "report"),
        (("one", SILENCE, "report"), (45,), State.ANSWERED, "report"),
        (("one", SILENCE, SILENCE), (45, 15), State.FAILED, "one"),
        (("one", (500, "internal error")), (), State.FAILED, "one"),
    ],
)
@in_a_loop
async def test_an_errand_keeps_its_bounds_and_ends_in_a_report_or_its_notes(
    stand_in, answers, waits, state, reply
):
    stand_in.run(*answers)
    async with bench_for(stand_in) as bench:
        errand = await bench.work.send_on_errand("What is a {servo}?", Bounds(minutes=1, turns=3), ME)
        for sent, seconds in enumerate(waits, start=2):
            await until(lambda sent=sent: len(stand_in.requests) == sent)
            bench.clock.advance(seconds)
        errand = await bench.work.ending(errand.id)
    assert (errand.state, errand.reply, len(stand_in.requests)) == (state, reply, len(answers))
    assert {each.body["model"] for each in stand_in.requests} == {"openclaw/deskhand-errands"}


@in_a_loop
async def test_a_cancelled_errand_keeps_its_notes_and_an_owners_agent_is_warned_of(stand_in):
    stand_in.run("notes", SILENCE, agents=("home",))
    async with bench_for(stand_in) as bench:
        errand = await bench.work.send_on_errand("Servos", Bounds(), ME)
        assert "all its tools" in bench.person.asked[0].reasons[0]
        await until(lambda: len(stand_in.requests) == 2)
        errand = await bench.work.cancel(errand.id)
        assert (errand.state, errand.reply, errand.session[:11]) == (State.CANCELLED, "notes", "agent:home:")
        await until(stand_in.hung_up.is_set)


@in_a_loop
async def test_tools_wake_and_history(stand_in):
    def result(**details):
        return 200, {
            "ok": True,
            "result": {"content": [{"type": "text", "text": "said"}], "details": details},
        }

    messages = [{"role": "user", "content": "hi"}, 7, {"role": "assistant", "content": [{"text": "ho"}, {}]}]
    stand_in.run(result(), result(status="error"), (404, {}), (200, {"ok": True}), (200, {"ok": False}))
    stand_in.answers.extend([(200, {"messages": messages}), (200, "<html>")])
    async with bench_for(stand_in) as bench:
        work = bench.work
        assert await work.invoke("sessions_list", {"limit": 1}, ME) == "said"
        for words in ("tool failed", "offers no tool"):
            with pytest.raises(OpenClawError, match=words):
                await work.invoke("sessions_list", {}, ME)
        await work.wake("Morning", ME)
        with pytest.raises(OpenClawError, match="reported a failure"):
            await work.wake("Morning", ME)
        assert await work.history() == [Said("user", "hi"), Said("assistant", "ho")]
        with pytest.raises(OpenClawError, match="reported a failure"):
            await work.history()
