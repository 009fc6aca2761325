import pytest

from app.core.voice.sound import level_of, may_hold_speech
from app.core.voice.words import LONGEST_SPOKEN, hints_for, main_language, speakable, what_was_said
from app.providers.speech.recognizer import Transcript
from robot.language.controls import read_control
from robot.language.parser import parse
from robot.language.request import Request
from robot.phrase import Language
from robot.world.desk import Desk
from tests.app.core.harness import DESK
from tests.sounds import MUTED, NOISES, vowel

HINTS = hints_for(Desk(DESK), tuple(Language))


def test_noise_is_not_taken_for_a_voice_but_a_short_or_quiet_voice_is():
    assert [name for name, noise in NOISES.items() if may_hold_speech(noise)] == []
    assert all(map(may_hold_speech, (vowel(0.08), vowel(pitch=75), vowel(pitch=400), vowel(loudness=0.004))))
    assert 0 == level_of(MUTED) < level_of(NOISES["hum"]) < 1


def test_what_a_model_makes_up_is_dropped():
    invented = [
        " Thank you.",
        "you",
        "Thanks for watching!",
        "[BLANK_AUDIO]",
        "(keyboard clicking)",
        "♪ la la ♪",
        "...",
        "字幕由Amara.org社区提供",
        "謝謝觀看",
        "wave " * 12,
        *HINTS.values(),
    ]
    assert [text for text in invented if what_was_said(Transcript(text), HINTS)] == []
    assert what_was_said(Transcript("Wave.", is_doubtful=True), HINTS) == ""


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        (Transcript(" Put the red cube in the box, thank you.\n"), "Put the red cube in the box, thank you."),
        (
            Transcript("Stack the red cube, blue cube, green cube"),
            "Stack the red cube, blue cube, green cube",
        ),
        (Transcript("Remind me in 100000000 seconds"), "Remind me in 100000000 seconds"),
        (Transcript("把紅色方塊放進盒子"), "把红色方块放进盒子"),
        (Transcript("Stop stop stop stop stop!", is_doubtful=True), "Stop stop stop stop stop!"),
    ],
)
def test_what_was_said_is_kept(heard, said):
    assert what_was_said(heard, HINTS) == said


def test_no_part_of_a_hint_is_a_command():
    assert "red cube" in HINTS[Language.ENGLISH]
    assert "红色方块" in HINTS[Language.CHINESE]
    parts = [*HINTS.values(), *HINTS[Language.ENGLISH].split(", "), *HINTS[Language.CHINESE].split("、")]
    assert [part for part in parts if read_control(part) or isinstance(parse(part), Request)] == []


def test_a_reply_is_spoken_as_plain_text_in_its_main_language():
    reply = "# Plan\n\n- **Lift** the `cube` \\*now\\*\n- see [this](https://a.example)\n\n```\nrm x\n```"
    assert speakable(reply) == "Plan. Lift the cube *now* see this."
    long = speakable("This is one sentence. " * 100)
    assert long.endswith("sentence.")
    assert len(long) <= LONGEST_SPOKEN
    assert main_language("I put 小明 in the box.") is Language.ENGLISH
    assert main_language("我把 Rubik 放进了盒子。") is Language.CHINESE
