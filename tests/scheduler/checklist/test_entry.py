import pytest

from scheduler.checklist.entry import read_due, read_entry
from scheduler.language.orders import AddItem
from scheduler.triggers import DutyError
from tests.scheduler.checklist.lists import NOW

TOMORROW_AT_NINE = NOW.replace(day=2, hour=9)


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("call Bob tomorrow at 9", "call Bob"),
        ("call 妈妈 tomorrow at 9", "call 妈妈"),
        ("remind me tomorrow at 9 to stretch", "stretch"),
        ("明天早上九点浇花", "浇花"),
    ],
)
def test_a_time_in_an_entry_becomes_its_due_time(text, content):
    assert read_entry(text, NOW) == AddItem(content, TOMORROW_AT_NINE)


@pytest.mark.parametrize(
    "text", ["read chapter 9", "meet Sam at 5 Main Street", "stretch every hour", "浇花", ""]
)
def test_any_other_entry_stays_whole(text):
    assert read_entry(text, NOW) == AddItem(text)


def test_a_due_field_takes_words_a_date_or_nothing():
    assert read_due("tomorrow at 9", NOW) == read_due(" 2027-3-2 ", NOW) == TOMORROW_AT_NINE
    assert read_due(" ", NOW) is None
    with pytest.raises(DutyError, match="not_a_time"):
        read_due("blursday", NOW)
