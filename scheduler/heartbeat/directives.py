"""Reads a model's review: its directives, and whatever is left for the user to see."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    ADD = "add"
    DONE = "done"
    DISMISS = "dismiss"


@dataclass(frozen=True)
class Directive:
    verb: Verb
    argument: str  # an item's text, or the words that hold ids


@dataclass(frozen=True)
class Verdict:
    directives: tuple[Directive, ...]
    remark: str  # never holds a directive or the all-clear


# Models indent, bullet, embolden and escape these, drop the brackets, or use full-width ones.
_DIRECTIVE = re.compile(
    r"[\[【［] ?(add|done|dismiss)(?:\\?_|[ -])?item ?\\?[\]】］:：]?|(?<![a-z])(add|done|dismiss)\\?_item\b",
    re.IGNORECASE,
)
_ALL_CLEAR = re.compile(r"[*`\[]{0,3}(?:(?i:heartbeat(?:\\?_|-)ok)|H(?i:eartbeat):? ?OK)[*`\]]{0,3}[.!。！]?")
_MARKER = re.compile(r"[\W\d_]*")  # a bullet or a number before a directive
_AROUND = " \t:：*`\\"
_PAIRS = ("[]", "<>", '""', "“”", "【】")


def read_verdict(reply: str, longest_aside: int) -> Verdict:
    """Beside the all-clear, text of up to `longest_aside` characters is only politeness, and is dropped."""
    directives, lines = [], []
    for line in reply.splitlines():
        found = list(_DIRECTIVE.finditer(line))
        ends = [*(each.start() for each in found), len(line)]
        for each, end in zip(found, ends[1:], strict=True):
            argument = _ALL_CLEAR.split(line[each.end() : end])[0].rstrip()
            if each[0].endswith((":", "：")):  # the argument is inside the brackets
                argument = argument.rstrip("]】］")
            if argument := _unwrapped(argument):
                directives.append(Directive(Verb((each[1] or each[2]).lower()), argument))
        prose = line[: ends[0]]
        if not (line.lstrip().startswith("```") or (found and _MARKER.fullmatch(prose))):
            lines.append(prose)
    remark = _ALL_CLEAR.sub(" ", "\n".join(lines)).strip()
    is_dropped = _ALL_CLEAR.search(reply) and len(remark) <= longest_aside
    return Verdict(tuple(directives), "" if is_dropped or not any(map(str.isalnum, remark)) else remark)


def _unwrapped(text: str) -> str:
    text = text.strip(_AROUND)
    if len(text) > 1 and text[0] + text[-1] in _PAIRS:
        text = text[1:-1].strip()
    return text if any(map(str.isalnum, text)) else ""
