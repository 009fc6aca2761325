import asyncio
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.wording import Wording
from robot.phrase import Language
from scheduler.checklist.item import Author, Item, ItemStatus, Priority
from scheduler.checklist.json_format import read_json
from scheduler.checklist.markdown_format import read_markdown
from scheduler.checklist.records import items_of
from scheduler.checklist.transfer import Format, exported, import_file
from scheduler.checklist.validation import checked
from scheduler.triggers import DutyError
from tests.scheduler.checklist.lists import NOW, contents, fill

NAGA = """{"items": [
  {"id": "0123456789ab", "content": "提醒用户喝水", "source": "llm",
   "created_at": "2026-07-02T10:15:30.123456", "status": "pending", "priority": "high", "notes": null},
  {"id": "ba9876543210", "content": "Buy milk", "source": "user", "created_at": "2026-01-13T08:00:00",
   "status": "dismissed", "priority": "normal", "notes": "two"}
], "last_updated": "2026-07-02T10:15:30"}"""

PIECES = [*"ab 浇🌱\\`*_[]<>&#!|~$-+.:()\n\t•\xa0", "[x]", "1. ", "&amp;", "<!--", "[due:: 1]", "```", "---"]
awkward = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
items = st.builds(
    Item,
    content=awkward.filter(str.strip),
    notes=awkward,
    created_at=st.just(NOW.replace(microsecond=123)),
    due=st.sampled_from(
        [None, NOW, datetime(2027, 10, 31, 1, 30, tzinfo=UTC)]
    ),  # the last is 02:30 twice over
    author=st.sampled_from(Author),
    status=st.sampled_from(ItemStatus),
    priority=st.sampled_from(Priority),
    is_announced=st.booleans(),
).map(checked)


@pytest.fixture
def take(checklist, tmp_path):
    def take(text, encoding="utf-8"):
        path = tmp_path / "list"
        path.write_bytes(text.encode(encoding))
        return asyncio.run(import_file(checklist, path, NOW))

    return take


@settings(max_examples=60)
@given(st.lists(items, max_size=4))
def test_json_keeps_everything_and_markdown_all_that_the_user_sees(originals):
    assert items_of(read_json(exported(originals, Format.JSON, NOW).decode()), NOW) == originals

    again = items_of(read_markdown(exported(originals, Format.MARKDOWN, NOW).decode()), NOW)
    unseen = {"id": "0", "created_at": NOW, "is_announced": False}
    assert [replace(item, **unseen) for item in again] == [replace(item, **unseen) for item in originals]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_nagaagents_file_is_read_in_local_time(take, encoding):
    first, second = take(NAGA.replace("\n", "\r\n"), encoding).added
    assert (first.content, first.author, first.priority, first.notes) == ("提醒用户喝水", "model", "high", "")
    assert first.created_at == datetime(2026, 7, 2, 8, 15, 30, 123456, UTC)
    assert (second.id, second.author, second.status) == ("ba9876543210", "user", "dismissed")
    assert second.created_at == datetime(2026, 1, 13, 7, tzinfo=UTC)


@pytest.mark.parametrize("piece", [1, 3, 500])
def test_other_editors_lists_are_read_however_they_are_cut_into_pieces(take, monkeypatch, piece):
    monkeypatch.setattr("scheduler.checklist.markdown_format._PIECE", piece)
    text = """---
tags:
  - not an item
---
# Week
Some prose.

## Home
* [X] **Buy** 2*3*4 eggs <!-- a remark -->
* [ ]
* Pack
\t1. [x] socks
\t2) see [the list](https://example.org)
\t   and add to it

```
- code, not an item
```
## Work
-[ ] typed in haste [Due:: 2027/3/2] [priority:: HIGHEST]
+ [] `make` [1]
•\xa0from a word processor
\x1b[32m[-] no bullet\x1b[0m
"""
    added = take(text).added
    assert [(item.content, item.status, item.notes) for item in added] == [
        ("Buy 2*3*4 eggs", "done", "Home"),
        ("Pack", "pending", "Home"),
        ("socks", "done", "Home › Pack"),
        ("see the list (https://example.org)", "pending", "Home › Pack\nand add to it"),
        ("typed in haste", "pending", "Work"),
        ("make [1]", "pending", "Work"),
        ("from a word processor", "pending", "Work"),
        ("no bullet", "dismissed", "Work"),
    ]
    assert (added[4].due, added[4].priority) == (NOW.replace(day=2, hour=9), "high")


@pytest.mark.parametrize("text", [NAGA, "- water\n- water\n"])
def test_a_second_import_adds_nothing_even_after_edits(checklist, take, text):
    first, second = take(text).added
    checklist.change(first.id, content="reworded")
    checklist.change(second.id, status=ItemStatus.DONE)
    before = checklist.items()
    assert take(text).skipped == 2
    assert checklist.items() == before


def test_items_that_were_typed_are_known_by_their_words(checklist, take):
    fill(checklist, "Buy  milk", "call Bob", due=None)
    assert take("- buy milk\n- buy milk\n- call Bob [due:: 2027-04-01]").skipped == 1
    assert contents(checklist) == ["Buy milk", "call Bob", "buy milk", "call Bob"]


def test_an_accent_is_the_same_however_it_is_spelled(checklist, take):
    fill(checklist, "caf\u00e9")
    take("- [ ] cafe\u0301")
    assert contents(checklist) == ["caf\u00e9"]


def test_only_items_that_are_still_to_come_will_be_announced(take):
    records = [{"content": "x", "due": (NOW + timedelta(days=days)).isoformat()} for days in (-1, 1)]
    assert [item.is_announced for item in take(json.dumps(records)).added] == [True, False]


def after_a_good_item(record):
    return json.dumps({"items": [{"id": "1", "content": "good"}, record]})


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (after_a_good_item({"content": "b", "status": "soon"}), "Item 2 (“b”): “status” is “soon”, but must"),
        (after_a_good_item({"content": "b", "due": "01/02/2027"}), "Item 2 (“b”): “due” is “01/02/2027”"),
        (after_a_good_item({"content": "b", "due": "0001-01-01"}), "Item 2 (“b”): “due” must lie between"),
        (after_a_good_item({"content": "b", "notes": ["c"]}), "Item 2 (“b”): “notes” must be text"),
        (after_a_good_item({"content": "b", "notes": "c" * 10_001}), "“notes” is 10001 characters"),
        (after_a_good_item({"content": "b" * 1001}), "“content” is 1001 characters"),
        (after_a_good_item({"content": "b", "id": "1"}), "belongs to an earlier item"),
        (after_a_good_item({"content": "b", "id": "a b"}), "“id” must be"),
        (after_a_good_item({"content": None}), "Item 2: “content” is missing"),
        (after_a_good_item([]), "Item 2 is not an object"),
        ("- good\n- b [due:: 2027-02-30]", "Item 2 (“b”): “due” is “2027-02-30”"),
        (NAGA[:200], "line 4"),
        ('{"version": 2, "items": []}', "Update Deskhand"),
        ('{"things": []}', "no list called “items”"),
        pytest.param('{"items":' * 100_000, "too deeply", id="deep JSON"),
        pytest.param("- " * 60 + "a", "too deeply", id="deep Markdown"),
        ("\ufeff\n", "It is empty"),
        ("Dear Bob,\nhello.", "neither JSON nor a Markdown list"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_adds_nothing_and_says_where_it_is_bad(checklist, take, text, complaint):
    with pytest.raises(DutyError) as caught:
        take(text)
    english, chinese = (Wording(each).text(caught.value.key, **caught.value.values) for each in Language)
    assert complaint in english
    assert not chinese.isascii()
    assert not checklist.items()


def test_an_old_code_page_is_not_guessed_at(take):
    with pytest.raises(DutyError, match="encoding"):
        take("- 浇花", "gbk")
