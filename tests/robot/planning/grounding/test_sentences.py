import random
from functools import cache

import pytest

import resources
from robot.language.parser import parse
from robot.language.request import Request
from robot.language.tokens import has_han
from tests.robot.planning.grounding.helpers import Talk, desk_of, faults_of, read_cases

CASES = read_cases(resources.ROOT / "evaluation" / "sentences.jsonl")
SHARED = resources.ROOT.parent.parent / "shared" / "checks"
preset = cache(desk_of)


def desk_for(case):
    return preset(case["scene"]) if isinstance(case["scene"], str) else desk_of(case["scene"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: " / ".join(case["say"]))
def test_our_sentences(case):
    if case.get("status") == ["scheduled"]:  # the scheduler's to read; here the time must not be passed over
        case = {**case, "status": ["not_understood", "impossible", "clarify"]}
    assert faults_of(case, desk_for(case)) == []


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not beside the repository")
def test_the_shared_sample():
    for case in read_cases(SHARED / "sentences.jsonl"):
        desk = desk_of(str(SHARED / "scenes" / f"{case['scene']}.json"))
        guarded = [name for thing in desk.things if thing.fragile or thing.hazard for name in thing.names]
        if not any(name in case["say"][0] for name in guarded):  # those are for the policy gate
            assert faults_of(case, desk) == [], case["say"]


def test_the_examples_in_the_docs_are_read():
    page = (resources.ROOT.parent / "docs" / "language.md").read_text(encoding="utf-8")
    table = page.partition("## Requests")[2].partition("\n\nA shift")[0].strip().splitlines()[2:]
    examples = [each.strip() for row in table for cell in row.split("|")[2:4] for each in cell.split("·")]
    assert len(examples) > 50
    assert [each for each in examples if not isinstance(parse(each), Request)] == []


def spoiled(text, insertions, rng):
    """The text with a word put in, in a few different places."""
    pieces, space = (list(text), "") if has_han(text) and " " not in text else (text.split(), " ")
    for at in rng.sample(range(len(pieces) + 1), min(3, len(pieces))):
        yield space.join([*pieces[:at], rng.choice(insertions[not space]), *pieces[at:]])


@pytest.mark.parametrize(
    "insertions",
    [(["zorble", "quux", "banana"], ["鑫", "魑魅"]), (["not", "don't", "never"], ["不要", "不许", "没"])],
    ids=["nonsense", "negation"],
)
def test_an_inserted_word_is_never_ignored(insertions):
    rng = random.Random(7)
    commands = [case for case in CASES if len(case["say"]) == 1 and "expect" in case][::3]
    ignored = []
    for case in commands:
        (text,) = case["say"]
        if any(
            word in text.lower()
            for word in (
                "not",
                "n't",
                "no,",
                "sorry",
                "actually",
                "不",
                "别",
                "leave",
                "if ",
                "要是",
                "如果",
                "but",
                "except",
            )
        ):
            continue  # a second negation, or one in a part that is taken back, may rightly change nothing
        original = Talk(desk_for(case)).say(text).goals
        ignored += [
            each
            for each in spoiled(text, insertions, rng)
            if Talk(desk_for(case)).say(each).goals == original
        ]
    assert ignored == []
