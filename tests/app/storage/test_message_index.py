from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.events import Message, Role
from app.storage.database import Database
from app.storage.message_index import BATCH, MessageIndex
from tests.app.core.harness import Harness, in_a_loop

SAID = (
    "Put the red cube in the box",
    "把红色方块放进盒子",
    "红灯亮了，色卡在哪",
    "Café ＯＫ？用SO-101",
    "a\0b",
)


def index_of(database, texts, conversation="main"):
    for text in texts:
        database.add_message(Message(conversation, Role.USER, text, datetime.now(UTC)))
    index = MessageIndex(database, "main")
    while index.catch_up():
        pass
    return index


def found(index, text, limit=50):
    return [message.text for message in index.find(text, limit)]


@pytest.fixture(scope="module")
def index():
    with closing(Database.in_memory()) as database:
        yield index_of(database, SAID)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("BOX red", [0]),
        ("cu", [0]),
        ("red bowl", []),
        ("红", [2, 1]),
        ("红色", [1]),
        ("盒子 方块", [1]),
        ("cafe ok", [3]),
        ("用so-101", [3]),
        ('"red" ?', [0]),
        ("red OR cafe", []),
        ("", []),
    ],
)
def test_words_are_found_by_their_beginnings_and_chinese_anywhere(index, text, wanted):
    assert found(index, text) == [SAID[each] for each in wanted]


@given(st.text(st.characters() | st.sampled_from('"*^:()- 红\0\ud83d')))
def test_no_query_is_an_error(index, text):
    assert set(found(index, text)) <= set(SAID)


def test_a_history_from_before_the_index_is_taken_in_and_the_newest_come_first():
    with closing(Database.in_memory()) as database:
        index = index_of(database, [f"note {number}" for number in range(2 * BATCH + 1)])
        assert found(index, "note", 2) == [f"note {2 * BATCH}", f"note {2 * BATCH - 1}"]
        assert found(index, "note 0") == ["note 0"]


def test_what_was_cleared_or_said_elsewhere_is_not_found():
    with closing(Database.in_memory()) as database:
        index_of(database, ["secret"])
        database.clear_messages("main")
        index_of(database, ["milk"])  # it takes the id that was freed
        index = index_of(database, ["secret milk"], "http:other")
        assert (found(index, "secret"), found(index, "milk")) == ([], ["milk"])


@in_a_loop
async def test_a_damaged_index_is_built_anew():
    with closing(Database.in_memory()) as database:
        index_of(database, SAID)
        database.execute("DELETE FROM message_words_data WHERE id > 10")
        assert len(await Harness((), database).companion.finder.find("红", 9)) == 2
