import re
import string
from pathlib import Path

import resources
from app.core.wording import Wording, as_plain_text, catalogue
from robot.phrase import Language, Phrase
from robot.safety.guard import Cause, Halt
from robot.tasks.custody import explain
from robot.tasks.outcome import Layer, failure
from tests.desks import cube


def placeholders(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_both_languages_have_the_same_keys():
    assert catalogue(Language.ENGLISH).keys() == catalogue(Language.CHINESE).keys()


def test_chinese_uses_no_placeholder_that_english_lacks():
    english = catalogue(Language.ENGLISH)
    extra = {
        key
        for key, text in catalogue(Language.CHINESE).items()
        if placeholders(text) - placeholders(english[key])
    }
    assert not extra


def test_every_phrase_in_the_code_has_a_translation():
    sources = [
        file
        for package in ("app", "robot", "scheduler")
        for file in Path(resources.ROOT.parent, package).rglob("*.py")
    ]
    keys = {
        key
        for file in sources
        for key in re.findall(r'(?:Phrase|DutyError)\(\s*"([\w.]+)"', file.read_text(encoding="utf-8"))
    }
    assert len(keys) > 50
    assert not keys - catalogue(Language.ENGLISH).keys()


def test_every_halt_and_failure_can_be_worded():
    phrases = [
        *(explain(Halt(cause, "gripper")) for cause in Cause),
        *(failure(layer, Phrase("step.wave")).phrase for layer in Layer),
    ]
    for language in Language:
        assert len({Wording(language).say(phrase) for phrase in phrases}) == len(phrases)


def test_things_are_listed_and_steps_follow_each_other():
    things = (cube("red", 0.2, 0), cube("blue", 0.2, 0.1), cube("green", 0.2, -0.1))
    assert (
        Wording(Language.ENGLISH).text("did.row", things=things)
        == "I lined up the red cube, the blue cube and the green cube."
    )
    steps = (Phrase("step.wave"), Phrase("step.home"))
    assert Wording(Language.CHINESE).text("confirm.question", steps=steps) == "要我挥手，再回到初始位置吗？"


def test_the_terminal_gets_no_marks_of_emphasis():
    assert (
        as_plain_text("Press **Stop**, 2**3**4 \\*a\\*\n\n*From the manual*")
        == "Press Stop, 2**3**4 *a*\n\nFrom the manual"
    )
