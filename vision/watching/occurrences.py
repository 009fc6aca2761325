"""Tells a line that is new from one that has scrolled, moved with its window or counted on."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher

from vision.frames import Region
from vision.reading.lines import Line

_ALIKE = 0.85  # how much two readings of one line share at least
NEIGHBOURHOOD = 3  # line heights


def arrivals(
    hits: Sequence[Line], old_hits: Sequence[Line], after: Sequence[Line], before: Sequence[Line]
) -> list[Line]:
    """The `hits` that are none of the `old_hits`. `after` and `before` are all the lines around each."""

    def has_moved_in_company(old: Line, new: Line) -> bool:
        return _may_be_one(old.text, new.text) and _keeps_company(old, before, new, after) is True

    def has_moved_alone(old: Line, new: Line) -> bool:
        return _may_be_one(old.text, new.text) and _keeps_company(old, before, new, after) is None

    fresh, unclaimed = list(hits), list(old_hits)
    tests: tuple[Callable[[Line, Line], bool], ...] = (has_moved_in_company, _has_stayed, has_moved_alone)
    for is_same in tests:
        # From the top down, since a log grows at the bottom: of two equal lines, the lower is the new one.
        for new in list(fresh):
            if old := next((old for old in unclaimed if is_same(old, new)), None):
                unclaimed.remove(old)
                fresh.remove(new)
    return fresh


def has_passed_under(
    blanked: Collection[Region], new: Line, after: Sequence[Line], earlier: Sequence[Line]
) -> bool:
    """Whether the line was seen earlier on the other side of something blanked, and has scrolled through."""
    for old in earlier:
        way = Region.around([old.box, new.box])
        is_across = any(way.touches(area) and way.top < area.centre[1] < way.bottom for area in blanked)
        if is_across and _may_be_one(old.text, new.text) and _keeps_company(old, earlier, new, after):
            return not any(_are_alike(old.text, other.text) for other in after if other.lies_in(old.box))
    return False


def _has_stayed(old: Line, new: Line) -> bool:
    """As "Downloading 60%" does when it becomes "Downloading 61%"."""
    return new.lies_in(old.box) and _may_be_one(re.sub(r"\d", "", old.text), re.sub(r"\d", "", new.text))


def _may_be_one(one: str, other: str) -> bool:
    """Allows for a line that is still being written, or is partly covered."""
    short, long = sorted(map(_squeezed, (one, other)), key=len)
    return short in long or _are_alike(one, other)


def _are_alike(one: str, other: str) -> bool:
    """Allows for misreading."""
    matcher = SequenceMatcher(None, _squeezed(one), _squeezed(other), autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _keeps_company(old: Line, before: Sequence[Line], new: Line, after: Sequence[Line]) -> bool | None:
    """Whether a neighbour has come along. None if there is none to go by.

    It is false when one error leaves a log just as its twin enters.
    """
    then, now = _neighbours(old, before), _neighbours(new, after)
    pairs = [(abs(a - b), one, other) for a, one in then for b, other in now if a * b > 0]
    if pairs:
        return any(slip < old.box.height / 3 and _are_alike(one, other) for slip, one, other in pairs)
    was_first_and_is_last = then and now and then[0][0] > 0  # whereas a log scrolls upwards
    return False if was_first_and_is_last else None


def _neighbours(line: Line, lines: Sequence[Line]) -> list[tuple[float, str]]:
    """Other text just above or below that starts about where it does, each with how far down it is."""
    reach = NEIGHBOURHOOD * line.box.height
    return [
        (drop, other.text)
        for other in lines
        if line.box.height / 2 < abs(drop := other.box.centre[1] - line.box.centre[1]) < reach
        and abs(other.box.left - line.box.left) < reach
        and not _are_alike(line.text, other.text)
    ]
