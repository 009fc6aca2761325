import pytest

from robot.language.parser import parse
from robot.language.request import Ask, Forbid, Move, Name, Pick, Request, Topic, Unread
from robot.planning.grounding.seeking import sought_in


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("can you find the red cube?", Ask),
        ("find out where the red cube is", Ask),
        ("look under the blue cover", Ask),
        ("check under the covers for the red cube", Ask),
        ("find the red cube and put it in the box", Move),
        ("find and pick up the red cube", Pick),
        ("帮我找一下红色方块", Ask),
        ("看看蓝色罩子下面有什么", Ask),
        ("找到红色方块并放进盒子", Move),
        ("找到红色方块，然后把它放进盒子", Move),
        ("把红色方块找出来放进盒子", Move),
    ],
)
def test_these_ask_for_a_search(text, kind):
    (clause,) = parse(text).clauses
    assert isinstance(clause, kind) and sought_in(clause)


@pytest.mark.parametrize(
    "text",
    [
        "where is the red cube?",
        "what is under the blue cover?",
        "what's hidden under the blue cover?",
        "have you seen the ball?",
        "蓝色罩子下面有什么",
        "put the red cube in the box",
    ],
)
def test_these_do_not(text):
    assert not any(map(sought_in, parse(text).clauses))


@pytest.mark.parametrize(
    "text",
    [
        "where did you last see the ball?",
        "do you remember where the ball is?",
        "which cover is the ball under?",
        "where is the ball hidden?",
        "I can't find the ball",
        "你还记得球在哪吗",
        "你上次在哪里看到球",
        "球藏在哪个罩子下面？",
        "我的球不见了",
    ],
)
def test_these_ask_the_memory_where_a_thing_is(text):
    (clause,) = parse(text).clauses
    assert clause.topic is Topic.WHERE and not sought_in(clause)


@pytest.mark.parametrize("text", ["don't look under the blue cover", "别看蓝色罩子下面", "不要掀开蓝色罩子"])
def test_looking_can_be_forbidden(text):
    assert [type(clause) for clause in parse(text).clauses] == [Forbid]


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        ("call this one Bob", "Bob", "this one"),
        ('Call the red cube "Big Bob".', "Big Bob", "the red cube"),
        ("the cube on the left is called Bob", "Bob", "the cube on the left"),
        ("把这个叫做小红", "小红", "这个"),
        ("给红色方块起名叫小红", "小红", "红色方块"),
        ("forget Bob's name", "Bob", None),
        ("忘掉小红这个名字", "小红", None),
    ],
)
def test_names_are_taught_and_forgotten(text, name, said):
    (clause,) = parse(text).clauses
    assert (clause.name, clause.things and clause.things.said) == (name, said)


@pytest.mark.parametrize(
    "text",
    [
        "name the cube in the box",
        "call it a day",
        "call me Bob",
        "don't call the red cube Bob",
        "call the red cube the boss",
        "这个叫什么",
    ],
)
def test_these_teach_no_name(text):
    reading = parse(text)
    assert not (isinstance(reading, Request) and isinstance(reading.clauses[0], Name))


@pytest.mark.parametrize("name", ["stop", "box", "green"])
def test_a_word_that_means_something_is_no_name(name):
    reading = parse(f"call the red cube {name}")
    assert isinstance(reading, Unread) and reading.reason.key == "memory.name.taken"
