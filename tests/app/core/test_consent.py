import asyncio

import pytest

from app.core.consent import MOST_OPEN
from app.core.events import Confirmation, ConfirmationClosed
from app.core.origin import Origin
from robot.phrase import Phrase
from tests.app.core.harness import Harness, in_a_loop


def ask(harness):
    what, why = Phrase("openclaw.ask.task.what", text="tidy up"), Phrase("openclaw.ask.task.why")
    return asyncio.create_task(harness.companion.consent.ask([what], why, Origin.HTTP))


@pytest.mark.parametrize(
    ("ending", "why_not"),
    [
        ("yes", None),
        ("no", "consent.denied"),
        ("silence", "confirm.timed_out"),
        ("stop", "consent.stopped"),
        ("quit", "consent.stopped"),
    ],
)
@in_a_loop
async def test_only_a_yes_to_the_question_approves(ending, why_not):
    harness = Harness(things=())
    companion = harness.companion
    companion.offer_to_ask()
    asking = ask(harness)
    await harness.until(lambda: harness.all(Confirmation))
    (question,) = harness.all(Confirmation)
    assert question.steps[0].endswith("tidy up")
    assert "HTTP" in question.reasons[0]

    await companion.confirm(-question.id, True)  # a job's
    await companion.say("yes")
    assert not asking.done()
    if ending == "silence":
        await asyncio.sleep(0)
        harness.clock.advance(question.seconds)
    elif ending == "stop":
        assert companion.stop()
    elif ending == "quit":
        await companion.close(park_arm=False)
    else:
        await companion.confirm(question.id, ending == "yes")
    answer = await asking
    assert (answer and answer.key) == why_not
    assert harness.all(ConfirmationClosed) == [ConfirmationClosed(question.id)]


@in_a_loop
async def test_with_nobody_to_ask_or_too_many_questions_the_answer_is_no():
    harness = Harness(things=())
    assert (await ask(harness)).key == "gateway.nobody_to_ask"
    harness.companion.offer_to_ask()
    waiting = [ask(harness) for _ in range(MOST_OPEN)]
    assert (await ask(harness)).key == "consent.too_many"

    for each in waiting:
        each.cancel()
    await asyncio.wait(waiting)
    assert len(harness.all(ConfirmationClosed)) == MOST_OPEN
