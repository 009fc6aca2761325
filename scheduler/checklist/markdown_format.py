"""The checklist as a Markdown task list. Its `[due:: …]` fields and its `[-]` are those of Obsidian."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from scheduler.checklist.item import Author, Item, ItemStatus, Priority
from scheduler.checklist.validation import printable
from scheduler.triggers import DutyError

_MARKS = {ItemStatus.PENDING: " ", ItemStatus.DONE: "x", ItemStatus.DISMISSED: "-"}
_STATUSES = dict.fromkeys("xX✓✔√", ItemStatus.DONE) | {"-": ItemStatus.DISMISSED}
_DEEPEST = 100  # levels of blocks; the parser would drop what lies deeper
_PIECE = 500  # lines
_NOTE_BLOCKS = ("blockquote_open", "fence")

_PUNCTUATION = re.compile(r"([\\`*_\[\]<>&#!|~$])")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n\w[\w -]*:.*?\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_ANY_BOX = r"\[ ?([ xX✓✔√/-]?) ?\](?!\()"
# Not Markdown, but what people type and what word processors make of it: "-[ ] a", "[x] a", "• a".
_LOOSE_BULLET = re.compile(rf"^([ \t]*)(?:(?:[•◦▪–—]|\d+、)[ \t]*|[-*+]?(?={_ANY_BOX}))", re.MULTILINE)
_LINE_START = re.compile(r"^[^\w>\n]+", re.MULTILINE)
_PLAIN_SPACES = str.maketrans({"\xa0": " ", "\u3000": "  ", "\u200b": "", "\ufeff": ""})
_BOX = re.compile(rf"{_ANY_BOX}\s*")
_FIELD = re.compile(r"(?<!\\)\[(due|priority|author)::([^\[\]]*)\]", re.IGNORECASE)
_COMMENT = re.compile(r"(?<!\\)<!--.*?(?:-->|\Z)", re.DOTALL)
_QUOTE_MARK = re.compile(r"^\s*(?:> ?)?")


def write_markdown(items: Sequence[Item], zone: tzinfo | None) -> str:
    return "".join(f"{line}\n" for item in items for line in _lines_of(item, zone))


def _lines_of(item: Item, zone: tzinfo | None) -> Iterator[str]:
    parts = [f"- [{_MARKS[item.status]}]", _escaped(item.content)]
    if item.due is not None:
        parts.append(f"[due:: {item.due.astimezone(zone).isoformat(timespec='minutes')}]")
    if item.priority is not Priority.NORMAL:
        parts.append(f"[priority:: {item.priority}]")
    if item.author is not Author.USER:
        parts.append(f"[author:: {item.author}]")
    yield " ".join(parts)
    for line in item.notes.splitlines():
        yield f"  > {_escaped(line)}" if line else "  >"


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\1", text)


@dataclass
class _Entry:
    """One item of a list, as it is written."""

    heading: str
    parent: _Entry | None
    text: str = ""
    notes: list[str] = field(default_factory=list)  # lines


def read_markdown(text: str) -> list[dict[str, object]]:
    """A record for each item of each list. What an item stood under goes into its notes."""
    text = _FRONT_MATTER.sub("", printable(text))
    text = _LINE_START.sub(lambda start: start[0].translate(_PLAIN_SPACES), text)
    text = _LOOSE_BULLET.sub(r"\1- ", text)
    entries = _entries(_blocks(text.split("\n")))
    words = MarkdownIt("commonmark", {"html": False})
    has_sections = len({entry.heading for entry in entries}) > 1
    records = [_record(entry, words, has_sections) for entry in entries]
    records = [record for record in records if record["content"] or record["notes"]]
    if text.strip() and not entries:
        raise DutyError("checklist.file.no_list")
    return records


def _blocks(lines: Sequence[str]) -> Iterator[Token]:
    """A quotation's or a fence's own lines are given as its content.

    It is parsed piece by piece: collecting the garbage of a long file's tokens would hold up every thread.
    """
    # With no indented code, a list may be indented by any amount. Words are parsed only where needed.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).disable(["code", "reference", "inline"])
    start, length = 0, _PIECE
    while start < len(lines):
        piece = lines[start : start + length]
        tokens = parser.parse("\n".join(piece))
        taken = len(piece)
        if start + length < len(lines):  # the last outermost item may go on in the next piece
            outermost = (each for each in tokens if each.type == "list_item_open" and each.level == 1)
            taken = max((each.map[0] for each in outermost if each.map), default=0)
        for token in tokens:
            if token.map and token.map[0] >= taken:
                break
            if token.level >= _DEEPEST - 1:
                raise DutyError("checklist.file.too_deep")
            if token.type in _NOTE_BLOCKS and token.map:
                token.content = "\n".join(piece[slice(*token.map)])
            yield token
        start, length = start + taken, _PIECE if taken else 2 * length


def _entries(tokens: Iterator[Token]) -> list[_Entry]:
    entries: list[_Entry] = []
    entry: _Entry | None = None
    heading = ""
    for token in tokens:
        if token.type == "list_item_open":
            entry = _Entry(heading, entry)
            entries.append(entry)
        elif entry is None:
            if token.type == "heading_open":
                heading = next(tokens).content
        elif token.type == "list_item_close":
            entry = entry.parent
        elif token.type in ("inline", "html_block"):
            first, *rest = _COMMENT.sub("", token.content).strip().split("\n")
            entry.notes += map(str.strip, [first, *rest] if entry.text else rest)
            entry.text = entry.text or first
        elif token.type in _NOTE_BLOCKS:
            entry.notes += (_QUOTE_MARK.sub("", line) for line in token.content.split("\n"))
            while token.nesting and next(tokens).level > token.level:
                pass  # a list inside a quotation is part of the notes
    return entries


def _record(entry: _Entry, words: MarkdownIt, has_sections: bool) -> dict[str, object]:
    box = _BOX.match(entry.text)
    content = _content(entry.text, words)
    under = [entry.heading] if has_sections and entry.heading else []
    if entry.parent is not None:
        under.append(entry.parent.text)
    place = " › ".join(_content(text, words) for text in under) if content else ""
    return {
        "content": content,
        "status": _STATUSES.get(box[1] if box else "", ItemStatus.PENDING),
        "notes": "\n".join([place, *map(unescapeAll, entry.notes)]).strip(),
        **{name.lower(): value for name, value in _FIELD.findall(entry.text)},
    }


def _content(text: str, words: MarkdownIt) -> str:
    """Without its box and its fields, and as plain text."""
    box = _BOX.match(text)
    text = _FIELD.sub("", text[box.end() if box else 0 :]).strip()
    if not _PUNCTUATION.search(text):
        return text
    parts, address = [], ""
    for token in words.parseInline(text)[0].children or ():
        match token.type:
            case "link_open":
                address = "" if token.markup == "autolink" else f" ({token.attrs['href']})"
            case "link_close":
                parts.append(address)
            case "image":
                parts.append(f"{token.content} ({token.attrs['src']})")
            case "text" | "code_inline":
                parts.append(token.content)
            case _ if token.markup != "**":  # any other mark may be meant as it stands: 2*3*4, __init__
                parts.append(token.markup)
    return "".join(parts)
