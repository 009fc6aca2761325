from app.manual import look_up
from app.providers.chatting import chat_messages
from robot.phrase import Language
from robot.world.desk import Desk
from tests.desks import cube

DESK = Desk((cube("red", 0.2, 0.0),))


def test_the_prompt_has_the_desk_the_passage_and_the_rule_against_claiming_moves():
    passage = look_up("机械臂能够到多远？", Language.CHINESE)
    system, question = chat_messages("多远？$desk", Language.CHINESE, (), passage, DESK)
    for expected in (
        "red cube",
        passage.text,
        "Simplified Chinese",
        "Never say or imply that you have moved",
    ):
        assert expected in system["content"]
    assert question == {"role": "user", "content": "多远？$desk"}


def test_turns_alternate_and_none_speaks_as_the_system():
    recent = [("assistant", "Welcome"), ("user", "a"), ("system", "b"), ("assistant", "c"), ("user", "d")]
    _, *turns = chat_messages("e", Language.ENGLISH, recent, None, DESK)
    assert [tuple(turn.values()) for turn in turns] == [
        ("user", "a"),
        ("assistant", "b\n\nc"),
        ("user", "d\n\ne"),
    ]


def test_a_long_conversation_makes_no_long_prompt():
    recent = [("user", "x" * 8000), ("assistant", "y" * 8000)] * 100
    assert len(str(chat_messages("hi", Language.ENGLISH, recent, None, DESK))) < 8000
