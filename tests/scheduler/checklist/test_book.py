import asyncio
import math
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from app.core.wording import Wording
from robot.phrase import Language
from scheduler.checklist.book import ChecklistChanged
from scheduler.checklist.item import Item, ItemStatus, mentioning
from scheduler.triggers import DutyError
from tests.scheduler.checklist.lists import NOW, contents, fill, open_checklist

HOUR = timedelta(hours=1)


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"content": " \n\u200b\x07"}, "needs some words"),
        ({"content": "x" * 1001}, "1001 characters"),
        ({"notes": "x" * 10_001}, "10001 characters"),
        ({"due": datetime(2027, 3, 2, 9)}, "“due” is a time without a time zone"),
        ({"created_at": datetime(2027, 3, 2, 9)}, "“created_at”"),
        ({"due": datetime.max.replace(tzinfo=UTC)}, "between the years"),
        ({"position": math.nan}, "not a number"),
        ({"id": ""}, "id must be"),
    ],
)
def test_one_bad_item_is_explained_and_none_is_stored(checklist, database, changes, values, complaint):
    with pytest.raises(DutyError) as caught:
        checklist.save(Item("good", NOW), replace(Item("bad", NOW), **values))
    english, chinese = (Wording(each).text(caught.value.key, **caught.value.values) for each in Language)
    assert complaint in english
    assert not chinese.isascii()
    assert not checklist.items() + open_checklist(database).items() + changes


def test_torn_emoji_and_control_characters_are_made_harmless(checklist, database):
    (item,) = fill(checklist, " half \ud83d\n of\x00\x1b[2J 🌱", notes="a\r\nb\udc00\n")
    assert (item.content, item.notes) == ("half \ufffd of 🌱", "a\nb\ufffd")
    assert open_checklist(database).items() == [item]


def test_only_a_new_due_time_is_announced_again(checklist):
    (item,) = fill(checklist, "stretch", due=NOW, is_announced=True)
    assert checklist.change(item.id, notes="slowly", due=NOW.astimezone(UTC)).is_announced
    assert not checklist.change(item.id, due=NOW + HOUR).is_announced


def test_a_move_writes_only_the_moved_item(checklist, database, changes):
    a, b, c = fill(checklist, *"abc")
    for item, before, order in ((c, b.id, "acb"), (b, a.id, "bac"), (b, None, "acb")):
        checklist.move(item.id, before)
        assert [saved.id for saved in changes[-1].saved] == [item.id]
        assert contents(checklist) == contents(open_checklist(database)) == list(order)


def test_moving_into_one_gap_never_runs_out_of_room(checklist):
    order = [item.id for item in fill(checklist, *"abcd")]
    for _ in range(100):
        checklist.move(order[2], order[1])
        order[1:3] = order[2], order[1]
        assert [item.id for item in checklist.items()] == order


def test_an_item_moves_between_two_that_share_a_position(checklist):
    checklist.save(*(Item(name, NOW, id=name) for name in "abc"))
    checklist.move("c", "b")
    assert contents(checklist) == list("acb")


def test_a_deleted_item_comes_back_to_its_place(checklist):
    _, b, _ = fill(checklist, *"abc")
    checklist.delete(b.id)
    with pytest.raises(DutyError, match="gone"):
        checklist.change(b.id, notes="late")
    asyncio.run(checklist.restore([b]))
    assert contents(checklist) == list("abc")


def test_an_edit_keeps_what_another_process_wrote(checklist, database, changes):
    shared, doomed = fill(checklist, "shared", "doomed", due=NOW)
    other = open_checklist(database)
    other.change(shared.id, status=ItemStatus.DONE, due=NOW + HOUR)
    other.delete(doomed.id)
    (new,) = fill(other, "new")

    merged = checklist.change(shared.id, notes="mine", is_announced=True)
    assert merged == replace(shared, notes="mine", status=ItemStatus.DONE, due=NOW + HOUR)
    changes.clear()
    checklist.refresh()
    checklist.refresh()
    assert changes == [ChecklistChanged((new,), (doomed.id,))]


@pytest.mark.parametrize(
    "body",
    [
        "substr(body, 1, 30)",
        "CAST(x'7bff7d' AS TEXT)",
        "json_set(body, '$.notes', NULL)",
        "json_set(body, '$.due', '2027-03-01T09:00:00')",
        "json_remove(body, '$.id')",
    ],
)
def test_a_damaged_row_is_reported_and_outlives_everything_but_its_deletion(checklist, database, body):
    _, victim, _ = fill(checklist, *"abc")
    database.execute(f"UPDATE checklist SET body = {body} WHERE id = ?", victim.id)
    checklist.refresh()
    assert contents(checklist) == list("ac")
    text = checklist.damaged[victim.id]

    checklist.save(victim)
    checklist.refresh()
    assert contents(checklist) == list("abc")
    assert list(checklist.damaged.values()) == [text]

    checklist.delete(*checklist.damaged)
    assert not checklist.damaged
    assert not open_checklist(database).damaged


def test_a_filter_needs_every_word_in_the_content_or_the_notes():
    items = [Item("Call Bob", NOW, notes="Große Straße"), Item("call Ann", NOW), Item("给花浇水", NOW)]
    assert mentioning(items, "STRASSE  call") == items[:1]
    assert mentioning(items, "浇水") == items[2:]
    assert mentioning(items, " ") == items
