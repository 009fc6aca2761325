"""Tells a line that is new from one that has scrolled, moved with its window or counted on."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher

from vision.frames import Region
from vision.reading.lines import Line

_ALIKE = 0.85  # how much two readings of one line share at least
_NEIGHBOURHOOD = 3  # line heights


def arrivals(
    hits: Sequence[Line], old_hits: Sequence[Line], after: Sequence[Line], before: Sequence[Line]
) -> list[Line]:
    """The `hits` that are none of the `old_hits`. `after` and `before` are all the lines around each."""

    def has_moved(old: Line, new: Line) -> bool:
        return _are_alike(old.text, new.text) and _keeps_company(old, before, new, after)

    def is_identical(old: Line, new: Line) -> bool:
        return old.text == new.text and has_moved(old, new)

    fresh, unclaimed = list(hits), list(old_hits)
    tests: tuple[Callable[[Line, Line], bool], ...] = (is_identical, has_moved, _has_stayed)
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
        if is_across and _are_alike(old.text, new.text) and _keeps_company(old, earlier, new, after):
            return not any(_are_alike(old.text, other.text) for other in after if other.lies_in(old.box))
    return False


def _has_stayed(old: Line, new: Line) -> bool:
    """As "Downloading 60%" does when it becomes "Downloading 61%"."""
    return new.lies_in(old.box) and _are_alike(re.sub(r"\d", "", old.text), re.sub(r"\d", "", new.text))


def _are_alike(one: str, other: str) -> bool:
    """Allows for misreading, and for a line that is still being written or is partly covered."""
    short, long = sorted(("".join(text.casefold().split()) for text in (one, other)), key=len)
    if short in long:
        return True
    matcher = SequenceMatcher(None, short, long, autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


def _keeps_company(old: Line, before: Sequence[Line], new: Line, after: Sequence[Line]) -> bool:
    """False if it has other neighbours now, as when one error leaves a log just as its twin enters."""
    sides = [(_neighbours(old, before, side), _neighbours(new, after, side)) for side in (-1, 1)]
    comparable = [(then, now) for then, now in sides if then and now]
    return not comparable or any(_are_alike(a, b) for then, now in comparable for a in then for b in now)


def _neighbours(line: Line, lines: Sequence[Line], side: int) -> list[str]:
    """Those just above (-1) or below (1) that start about where it does."""
    height = line.box.height
    return [
        other.text
        for other in lines
        if 0.5 < side * (other.box.centre[1] - line.box.centre[1]) / height < _NEIGHBOURHOOD
        and abs(other.box.left - line.box.left) < _NEIGHBOURHOOD * height
    ]
