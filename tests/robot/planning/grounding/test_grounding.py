import random
import types
import typing
from dataclasses import fields, is_dataclass, replace
from enum import Enum

import pytest

from app.core.wording import Wording
from robot.language.paraphrase import paraphrase
from robot.language.parser import parse
from robot.language.request import Clause, Request
from robot.phrase import Language, Phrase
from robot.planning.goal import Goal, GoHome, MoveHand, PointAt, SetGripper, Wave
from robot.planning.grounding import Focus, Refusal, ground
from robot.world.facts import At, Beside, Held, In, On, Row, Tower
from tests.robot.planning.grounding.helpers import Talk, desk_of


def aims(talk):
    return [aim for goal in talk.goals for aim in goal.aims]


def after(*turns, scene="default", selected=None):
    talk = Talk(desk_of(scene), Focus(selected=selected))
    for text in turns:
        talk.say(text)
    return talk


@pytest.mark.parametrize(
    ("text", "aim"),
    [
        ("go back to your starting position", GoHome()),
        ("回到初始位置吧", GoHome()),
        ("open your claw", SetGripper(is_open=True)),
        ("把爪子合上", SetGripper(is_open=False)),
        ("wave hello", Wave()),
        ("指一下绿色方块", PointAt("green_cube")),
        ("move the gripper 3 cm to the left", MoveHand(0, -0.03, 0)),
        ("手臂抬高五厘米", MoveHand(0, 0, 0.05)),
        ("往前移两厘米", MoveHand(0.02, 0, 0)),
        ("put the red cube on the bowl", In("red_cube", "bowl")),
        ("put the red cube in the pad", On("red_cube", "pad")),
        ("move the red cube to the blue cube", Beside("red_cube", "blue_cube")),
        ("put green on blue on red", Tower(("red_cube", "blue_cube", "green_cube"), ordered=True)),
        ("line up the cubes by size", Row(("green_cube", "blue_cube", "red_cube"), ordered=True)),
    ],
)
def test_single_aims(text, aim):
    assert aims(after(text)) == [aim]


@pytest.mark.parametrize("text", ["put this in the box", "put that one in the box", "把这个放进盒子"])
def test_this_is_the_selected_thing(text):
    assert aims(after("pick up the red cube", "put it down", text, selected="blue_cube")) == [
        In("blue_cube", "box")
    ]


def test_a_selection_does_not_override_a_description():
    assert aims(after("pick up that red cube", selected="blue_cube")) == [Held("red_cube")]


def test_a_question_can_be_answered_by_clicking():
    talk = after("pick up the cube")
    talk.focus = replace(talk.focus, selected="green_cube")
    assert aims(talk.say("this one")) == [Held("green_cube")]


def test_both_is_no_answer_where_one_place_is_needed():
    assert after("put the red cube in the bowl", "both", scene="sorting").goals == []


def test_an_answer_lasts_for_one_sentence():
    assert after("put the cube in the box", "the red one", "put the cube on the pad").status == "clarify"


def test_positions_are_as_the_user_saw_them():
    talk = after("put the leftmost cube in the box and the rightmost cube in the bowl")
    assert aims(talk) == [In("green_cube", "box"), In("blue_cube", "bowl")]


def test_goals_carry_the_prohibitions():
    talk = after("don't touch the yellow cube", "put the purple cube in the box", scene="stacks")
    assert talk.goals[0].keep_off == {"yellow_cube"}


def test_it_does_not_slip_to_another_thing_after_a_refusal():
    talk = after("don't touch the red cube", "pick up the blue cube")
    first, second = parse("put the red cube on the pad, then put it in the bowl").clauses
    _, focus = ground(first, talk.desk, talk.focus.begin(talk.desk))
    assert isinstance(ground(second, talk.desk, focus)[0], Refusal)


def test_any_prefers_what_is_harmless_and_clear():
    assert aims(after("pick up a block", scene="workshop")) == [Held("eraser")]
    assert aims(after("pick up any cube", scene="stacks")) == [Held("red_cube")]


def test_everything_includes_hazards_for_the_gate_to_refuse():
    assert In("blade", "toolbox") in aims(after("tidy up", scene="workshop"))


def test_a_side_of_the_desk_gets_free_spots():
    spots = aims(after("put the cubes on the right side of the desk"))
    assert all(isinstance(spot, At) and spot.y > 0 for spot in spots)
    assert len({(spot.x, spot.y) for spot in spots}) == 3


def test_emptying_an_empty_box_is_already_done():
    (clause,) = parse("empty the box").clauses
    meaning, _ = ground(clause, desk_of("default"), Focus())
    assert meaning.is_already_so


def test_things_that_left_the_desk_are_forgotten():
    talk = after("put the red cube in the box", selected="red_cube")
    talk.desk = replace(talk.desk, things=tuple(each for each in talk.desk.things if each.id != "red_cube"))
    statuses = [talk.say(text).status for text in ("undo", "again", "put it in the bowl")]
    assert statuses == ["impossible", "impossible", "clarify"]


def arbitrary(annotation, rng, depth=0):
    """Any value of a type, as a careless language model might make it."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        is_optional = types.NoneType in arguments
        return (
            None
            if is_optional and rng.random() < 0.5 + depth / 10
            else arbitrary(rng.choice(arguments), rng, depth)
        )
    if origin is typing.Literal:
        return arguments[0]
    if origin is tuple:
        length = rng.choice([0, 1, 2] if depth < 2 else [0] * 3 * depth + [1, 2]) if ... in arguments else 2
        return tuple(arbitrary(arguments[0], rng, depth) for _ in range(length))
    if is_dataclass(annotation):
        hints = typing.get_type_hints(annotation)
        values = {each.name: arbitrary(hints[each.name], rng, depth + 1) for each in fields(annotation)}
        if "color" in values:
            values["color"] = rng.choice([None, None, "red", "blue", "mauve"])
            values["nouns"] = rng.choice([(), ("cube",), ("box",), ("thing",), ("",), values["nouns"]])
        return annotation(**values)
    if issubclass(annotation, Enum):
        return rng.choice(list(annotation))
    samples = {
        bool: [False] * 3 + [True],
        int: [1, 1, 2, 0, -1, 99],
        float: [0.03, 0.0, -1.0],
        str: ["{x}", "pad"],
    }
    return rng.choice(samples.get(annotation, [None]))


def test_no_request_makes_grounding_raise():
    rng, goals = random.Random(3), 0
    talks = [after("pick up the red cube"), after(scene="empty"), after("empty the box", scene="stacks")]
    for _ in range(1500):
        talk, clause, language = rng.choice(talks), arbitrary(Clause, rng), rng.choice(list(Language))
        meaning, _ = ground(clause, talk.desk, talk.focus.begin(talk.desk))
        assert paraphrase(Request((clause,)), language)
        if isinstance(meaning, Goal):
            goals += 1
            assert all(talk.desk[name].kind.is_movable for aim in meaning.aims for name in aim.subjects)
        parts = [
            each for value in vars(meaning).values() for each in (value if type(value) is tuple else [value])
        ]
        assert all(Wording(language, talk.desk).say(each) for each in parts if isinstance(each, Phrase))
    assert goals > 50
