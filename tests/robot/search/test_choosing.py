import json

import pytest

from app.providers.profiles import chat_model
from robot.evaluation.alfworld.episode import Ending
from robot.search.choosing import Chooser, Context, Mode
from tests.households import Household, has
from tests.scripted_server import ScriptedServer

SOLUTION = ["go to desk 1", "take pen 1 from desk 1", "go to bed 1", "move pen 1 to bed 1"]


def house():
    return Household("put a pen in bed", has("pen", "bed"), {"desk 1": ["pen 1", "cd 1"]}, {"bed 1": []})


def acting(*actions):
    return [json.dumps({"action": action}) for action in actions]


def play(replies, mode, **options):
    with ScriptedServer(*replies) as server:
        ending, episode = house().play(Chooser(mode, chat_model(server.settings()), **options), len(replies))
    return ending, episode.steps, [request.body for request in server.requests]


def asked(body):
    return body["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("context", "shown"),
    [(Context.LAST, ()), (Context.HISTORY, ("> go to",)), (Context.MEMORY, ("on desk 1:",))],
)
def test_a_free_model_is_told_what_its_context_holds(context, shown):
    _, _, bodies = play(acting(*SOLUTION[:2]), Mode.FREE, context=context)
    assert (
        tuple(each for each in ("> go to", "on desk 1:", "Priorities") if each in asked(bodies[1])) == shown
    )
    schema = bodies[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"] == list(house().admissible())


def test_the_priorities_follow_a_model_that_strays():
    _, _, bodies = play(acting("go to desk 1", "take cd 1 from desk 1", "look"), Mode.GUIDED)
    priorities = [asked(body).partition("Priorities:\n")[2] for body in bodies[1:]]
    assert priorities == ['["take pen 1 from desk 1"]', '["move cd 1 to desk 1"]']


def test_epsilon_mixes_the_two():
    ending, steps, bodies = play(acting(*SOLUTION), Mode.MIXED, epsilon=0.5)
    assert (ending, {step.mode for step in steps}) == (Ending.WON, {Mode.FREE, Mode.GUIDED})
    assert ["Priorities" in asked(body) for body in bodies] == [step.mode is Mode.GUIDED for step in steps]


def test_an_invalid_choice_costs_a_step_and_is_recorded():
    replies = [*acting("fly to desk 1"), "go to desk 1"]
    ending, steps, bodies = play(replies, Mode.GUIDED)
    assert ending is Ending.OUT_OF_STEPS
    assert [(step.command, step.invalid_choice) for step in steps] == [(None, reply) for reply in replies]
    assert ["nothing was done" in asked(body) for body in bodies] == [False, True]


def test_a_model_may_parse_but_not_invent():
    readings = [("desk 1", ["pen 1", "cd 1"]), (None, []), ("bed 1", ["pen 7"])]
    replies = [
        json.dumps({"has_failed": False, "place": place, "things": things}) for place, things in readings
    ]
    with ScriptedServer(*replies) as server:
        ending, episode = house().play(reader=chat_model(server.settings()))
    assert ending is Ending.WON
    assert [step.invalid_reading for step in episode.steps] == [None, None, replies[2], None]
