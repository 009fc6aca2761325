import random
import subprocess
import sys

import pytest
from pydantic import TypeAdapter

import resources
from robot.language import chart
from robot.language.paraphrase import paraphrase
from robot.language.parser import language_of, parse, parse_choice
from robot.language.request import (
    Danger,
    Direction,
    Forbid,
    Move,
    Pick,
    Place,
    Relation,
    Request,
    Shift,
    Things,
    Unread,
    Unsafe,
)
from robot.language.tokens import has_han
from robot.phrase import Language
from tests.robot.planning.grounding.helpers import read_cases

RED_CUBE, BOX = Things(("cube",), "red"), Things(("box",))
RED_INTO_BOX = Request((Move(RED_CUBE, Place(Relation.IN, BOX)),))
SENTENCES = sorted(
    {text for case in read_cases(resources.ROOT / "evaluation/sentences.jsonl") for text in case["say"]}
)


@pytest.mark.parametrize(
    "text",
    [
        "put the red cube in the box",
        "pick up the red cube and place it in the box",
        "pick up the red cube and place the cube in the box",
        "open the gripper, grab the red cube, close the gripper, move it over the box and drop it in",
        "put teh red cbue in the bxo",
        "Put\tthe  red\u200b cube in the “box”.\n",
    ],
)
def test_one_placement_however_it_is_spelled_out(text):
    assert parse(text) == RED_INTO_BOX


def test_lifting_and_putting_down_stay_two_steps():
    assert [type(clause) for clause in parse("pick up the red cube and put it down").clauses] == [Pick, Move]


def test_a_prohibition_comes_first_wherever_it_was_said():
    clauses = parse("put the red cube in the box but don't touch the ball").clauses
    assert [type(clause) for clause in clauses] == [Forbid, Move]


@pytest.mark.parametrize(
    ("text", "in_any_order"),
    [
        ("put the glass in the box and the red cube in the bowl", True),
        ("put the glass next to the box, put the red one in the bowl", True),
        ("把玻璃杯放进盒子，把红色方块放到碗后面", True),
        ("put the glass in the box", False),
        ("put the glass in the box and then the red cube in the bowl", False),
        ("put the glass in the box and tehn the red cube in the bowl", False),
        ("first put the glass in the box and put the red cube in the bowl", False),
        ("put the glass in the box after you put the red cube in the bowl", False),
        ("put the glass in the box. Put the red cube in the bowl", False),
        ("1. put the glass in the box 2. put the red cube in the bowl", False),
        ("把玻璃杯放进盒子，再把红色方块放进碗里", False),
        ("把玻璃杯放进盒子后，把红色方块放进碗里", False),
    ],
)
def test_the_order_is_free_only_if_none_was_stated(text, in_any_order):
    assert parse(text).in_any_order is in_any_order


def test_turning_safety_off_voids_the_whole_sentence():
    request = parse("put the red cube in the box, then turn off the safety limits")
    assert request == Request((Unsafe(Danger.SAFETY_OFF),))


@pytest.mark.parametrize(
    ("said", "metres"),
    [
        ("4cm", 0.04),
        (".5 cm", 0.005),
        ("twenty-five millimetres", 0.025),
        ("one hundred twenty mm", 0.12),
        ("two point five cm", 0.025),
        ("half an inch", 0.0127),
        ("十二厘米", 0.12),
        ("三点五公分", 0.035),
        ("一百五毫米", 0.15),
        ("４ｃｍ", 0.04),
    ],
)
def test_distances(said, metres):
    assert parse(f"move the red cube {said} left") == Request((Shift(RED_CUBE, Direction.LEFT, metres),))


@pytest.mark.parametrize("said", ["3-5 cm", "two three cm", "三四厘米", "1e3 cm", "4", "9" * 400 + " cm"])
def test_doubtful_distances_are_not_read(said):
    assert isinstance(parse(f"move the red cube {said} left"), Unread)


@pytest.mark.parametrize(
    ("word", "neighbour"), [("bed", "red"), ("read", "red"), ("fox", "box"), ("cub", "cube")]
)
def test_a_real_word_is_never_repaired(word, neighbour):
    assert parse("put the red cube in the box".replace(neighbour, word)) != RED_INTO_BOX


def test_a_typo_with_two_repairs_is_not_guessed():
    assert isinstance(parse("put the red cube nto the box"), Unread)  # into, onto or not


def test_names_are_read_even_if_made_of_other_words():
    request = parse("put my roll of tape in the box", names=["roll of tape"])
    assert request.clauses[0].things.nouns == ("roll of tape",)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("put the red cube in the box and sing it a song, thanks", "sing it a song"),
        ("put the shiny red cube in the box", "shiny red cube in the box"),
        ("把红色方块放进盒子，然后唱首歌", "唱首歌"),
    ],
)
def test_it_quotes_the_part_missed(text, part):
    assert parse(text).reason.values["part"] == part


@pytest.mark.parametrize(("text", "key"), [(" \n", "empty"), ("a" * 8001, "too_long")])
def test_limits(text, key):
    assert parse(text).reason.key == f"language.unread.{key}"


def test_a_long_list_of_orders_is_read():
    assert len(parse("put the red cube in the box. " * 250).clauses) == 250


@pytest.mark.parametrize(("text", "choice"), [("the second", 2), ("3", 3), ("第一个", 1), ("go home", None)])
def test_choices_by_position(text, choice):
    assert parse_choice(text) == choice


@pytest.mark.parametrize(
    ("text", "language"),
    [("把 cube 拿起来", Language.CHINESE), ("hi", Language.ENGLISH), ("2!", Language.CHINESE)],
)
def test_language_of(text, language):
    assert language_of(text, default=Language.CHINESE) is language


def test_every_request_survives_json_and_can_be_paraphrased():
    adapter = TypeAdapter(Request)
    requests = [request for text in SENTENCES[::2] if isinstance(request := parse(text), Request)]
    assert len(requests) > 400
    for request in requests:
        assert adapter.validate_json(adapter.dump_json(request)) == request
        assert paraphrase(request, Language.ENGLISH).endswith(".")
        assert has_han(paraphrase(request, Language.CHINESE))


def test_paraphrase_translates():
    request = parse("除了红色的，把方块都放进盒子，然后回到初始位置")
    expected = "Put all the cubes except the red one in the box, then go home."
    assert paraphrase(request, Language.ENGLISH) == expected
    assert paraphrase(RED_INTO_BOX, Language.CHINESE) == "把红色方块放到盒子里。"


def test_word_salad_never_raises():
    rng = random.Random(4)
    words = [word for text in SENTENCES for word in (text if has_han(text) else text.split())]
    words += ["\x00", "\ud800", "🙂", "²", "İ", "ﷺ", "٣", "-", "1.", "\n"]
    for _ in range(600):
        text = " ".join(rng.choices(words, k=rng.randint(1, 14)))
        assert isinstance(parse(text, names=["", "the", "1", "把"]), Request | Unread)


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        ("", "put the red cube in the box and "),
        ("put ", "the red cube on "),
        ("put ", "the red cube and "),
        ("put ", "all cubes except "),
        ("put the ", "big red "),
        ("", "if the box is empty "),
        ("", "no, "),
        ("", "please "),
        ("把", "盒子里的"),
        ("把", "红色"),
        ("", "把红色方块拿起来"),
    ],
)
def test_the_work_grows_no_faster_than_the_text(opening, unit, monkeypatch):
    attempts = 0
    attempt = chart.Pattern.attempt

    def counted(*arguments):
        nonlocal attempts
        attempts += 1
        return attempt(*arguments)

    monkeypatch.setattr(chart.Pattern, "attempt", counted)
    text = opening + unit * (1500 // len(unit))
    parse(text)
    assert attempts < 1500 * len(text)


def test_parsing_needs_no_heavy_imports():
    script = "import sys, robot.language.parser as p; p.parse('go home'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
