"""Which lines of the inbox are new, whatever is done to the file."""

import json
import os
import sys

import pytest

from app.gateways.inbox.follower import REWRITING_TIME, Follower
from app.gateways.inbox.reader import entries_of
from app.gateways.message import Incoming


def lines(*texts, end="\n"):
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + end for text in texts)


class Inbox:
    def __init__(self, path, content=""):
        self.path, self.now = path, 100.0
        self.rewrite(content)
        self.follower = Follower(path, lambda: self.now)
        assert self.follower.look() == []

    def append(self, content, encoding="utf-8"):
        with self.path.open("ab") as file:
            file.write(content if isinstance(content, bytes) else content.encode(encoding))

    def rewrite(self, content, encoding="utf-8"):
        self.path.write_bytes(content.encode(encoding))
        self.now += 0.01
        os.utime(self.path, (self.now, self.now))  # a file system's clock is coarse

    def entries(self):
        return [
            (each.number, each.content.text if isinstance(each.content, Incoming) else each.content.key)
            for each in entries_of(self.follower.look())
        ]

    def news(self):
        return [text for _, text in self.entries()]


@pytest.fixture
def inbox(tmp_path):
    inbox = Inbox(tmp_path / "inbox.jsonl", lines("old", "older"))
    yield inbox
    inbox.follower.close()


def test_appended_lines_are_new_even_with_the_words_of_old_ones(inbox):
    assert inbox.news() == []
    inbox.append(lines("old", "new") + "\n" + '{"command": "other name", "id": 7}\n')
    assert inbox.entries() == [(3, "old"), (4, "new"), (6, "other name")]
    assert inbox.news() == []


def test_an_old_line_without_a_line_break_stays_old(tmp_path):
    inbox = Inbox(tmp_path / "inbox.jsonl", lines("old", end=""))
    inbox.append("\n" + lines("new"))
    assert inbox.entries() == [(2, "new")]
    inbox.follower.close()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_line_that_arrives_byte_by_byte_is_read_once(inbox, encoding):
    heard = []
    for byte in lines("放到上面", "ਊĀ", end="\r\n").encode(encoding):  # these hold the bytes of a line break
        inbox.append(bytes([byte]))
        heard += inbox.entries()
    inbox.append(lines("plain"))
    assert heard + inbox.entries() == [(3, "放到上面"), (4, "ਊĀ"), (5, "plain")]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"go home", "not_json"),
        (b'["go home"]', "not_json"),
        (b"[" * 5000, "not_json"),
        (b'{"text": " "}', "field"),
        (b'{"text": "go", "planonly": true}', "field"),
        (b'{"text": "go", "expires": "2030-01-01T09:00"}', "field"),
        ('{"text": "回家"}'.encode("gbk"), "encoding"),
        (b'{"text": "' + b"x" * 300_000 + b'"}', "too_long"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named_and_skipped(inbox, content, fault):
    inbox.append(content + b"\n" + lines("next").encode())
    assert inbox.entries() == [(3, f"inbox.fault.{fault}"), (4, "next")]


def test_lines_that_end_in_a_bare_cr_are_reported(inbox):
    inbox.append(lines("one", "two", end="\r"))
    assert inbox.news() == ["inbox.fault.not_json"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_an_editor_that_rewrites_everything_adds_only_its_new_lines(inbox, encoding):
    mark = "\ufeff" * (encoding == "utf-16-be")
    inbox.rewrite(mark + lines("first", "older", "old", "old", end="\r\n").rstrip(), encoding)
    assert inbox.entries() == [(1, "first"), (4, "old")]


@pytest.mark.parametrize("vanish", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_an_editor_that_is_seen_halfway_repeats_nothing(inbox, vanish):
    vanish(inbox.path)
    assert inbox.news() == []
    inbox.append(lines("new", "old"))
    assert inbox.news() == ["new"]
    inbox.append(lines("older", "newer"))
    assert inbox.news() == ["newer"]


def test_a_while_after_truncation_old_words_are_a_new_command(inbox):
    inbox.rewrite("")
    assert inbox.news() == []
    inbox.now += REWRITING_TIME + 1
    inbox.append(b"\0" * 3000 + lines("old").encode())  # from a writer that kept its place
    assert inbox.entries() == [(1, "old")]


def test_a_file_that_is_put_back_much_later_is_not_replayed(inbox):
    inbox.path.unlink()
    assert inbox.news() == []
    inbox.now += 3600
    inbox.rewrite(lines("old", "older", "new"))
    assert inbox.news() == ["new"]


@pytest.mark.skipif(sys.platform == "win32", reason="the old file is not kept open there")
def test_rotation_loses_no_last_line(inbox):
    inbox.append(lines("last"))
    inbox.path.rename(inbox.path.with_suffix(".1"))
    inbox.append(lines("first"))
    assert inbox.entries() + inbox.entries() == [(3, "last"), (1, "first")]


def test_overwriting_with_the_same_line_is_reported_but_a_stop_is_obeyed(inbox):
    heard = []
    for text in ("wave", "wave", "stop", "stop"):
        inbox.rewrite(lines(text))
        heard += inbox.news()
    assert heard == ["wave", "inbox.fault.not_new", "stop", "stop"]
