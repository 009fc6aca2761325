"""What is remembered of one thing that is known by sight."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from robot.world.likeness import is_same_shape
from robot.world.resting import off_sightline, on_sightline, set_down
from robot.world.sightings import Correction, Sighting
from robot.world.things import Point, Thing, turned

# A belief changes only when a picture differs from it by more than noise would.
STEADY = 0.002  # m, for a clear sighting
VAGUE = 0.008  # m, for one of the wrong size
STEADY_YAW = math.radians(6)
STEADY_SIZE = 0.0015  # m
_RIGHT_SIZE = 0.0025  # m, and a fiftieth of its length
_LOOKS_KEPT = 7
_TOPPLED = 1.35  # a height that changes by this factor is no longer the same side up
_SQUARE = 0.004  # m; sides that differ by less cannot be told apart


class Track:
    def __init__(self, thing: Thing, first: Sighting, now: int) -> None:
        """Time is counted in pictures."""
        self.thing = thing
        self.as_seen = first.thing  # its kind, colour and size by the camera alone
        self.correction = Correction()
        self.first_seen = self.last_seen = now
        self.misses = 0  # pictures in a row that should have shown it
        self.is_doubtful = not first.is_clear  # a clear look would tell more than is known
        self.is_unseen = False  # since it left the hand
        self.is_ruled_out = False  # by touch, so being hidden no longer excuses it
        self.was_handled = False  # since its place was last told
        self.told: Point | None = None  # where it was when its last change was told
        self._last = first  # the same picture may be shown again, and is no second opinion
        self._looks = deque([first.thing] if first.is_clear else [], maxlen=_LOOKS_KEPT)

    def let_go(self, thing: Thing) -> None:
        self.thing = thing
        self.is_doubtful = self.is_unseen = self.was_handled = True

    def correct(self, correction: Correction) -> None:
        self.correction = correction.after(self.correction)
        self.thing = self.correction.applied_to(self.thing)

    def confirm(self, now: int) -> None:
        self.last_seen, self.misses, self.is_unseen, self.is_ruled_out = now, 0, False, False

    def turn_out_to_be(self, twin: Track) -> None:
        found = twin.thing
        self.thing = replace(
            self.thing, size=found.size, position=found.position, orientation=found.orientation
        )
        self.as_seen, self._looks, self.is_doubtful = twin.as_seen, twin._looks, twin.is_doubtful
        self.correct(twin.correction)
        self.confirm(twin.last_seen)

    def is_in_place(self, sighting: Sighting, eye: Point) -> bool:
        """Whether it appears where some part of this thing would."""
        thing = self.thing
        reach = max(thing.radius, thing.height / 2, VAGUE)
        return off_sightline(thing.position, eye, sighting.thing.position) < reach

    def see(self, sighting: Sighting, eye: Point, others: Sequence[Thing]) -> None:
        """A sighting counts for more if it is clear, and if it gives the size that the thing is known by."""
        seen, before, was_known = _turned_like(sighting.thing, self.thing), self.thing, bool(self._looks)
        offset = off_sightline(before.position, eye, seen.position)
        if offset < VAGUE and was_known:
            seen = _as_far_as(before, seen, eye)
        if sighting.is_clear and sighting != self._last:
            self._fuse(seen, may_have_toppled=offset > VAGUE or self.is_doubtful)
        self._last = sighting
        if self._looks and _size_error(seen, self.as_seen) < _RIGHT_SIZE + 0.02 * max(seen.size):
            has_turned = not before.looks_round and abs(math.sin(seen.yaw - before.yaw)) > STEADY_YAW
            if sighting.is_clear:
                has_moved = offset > STEADY or has_turned or self.is_doubtful or not was_known
            else:
                has_moved = offset > 2 * STEADY or (has_turned and self.is_doubtful)
            self.is_doubtful = False
        else:
            has_moved = offset > VAGUE if sighting.is_clear else not self.is_in_place(sighting, eye)
            self.is_doubtful |= offset > VAGUE
        if has_moved:
            moved = replace(self.thing, position=seen.position, orientation=seen.orientation)
            self.thing = on_sightline(moved, eye, others, before)
        elif self.thing.size != before.size:
            self.thing = set_down(self.thing, others)

    def _fuse(self, seen: Thing, *, may_have_toppled: bool) -> None:
        is_same_height = 1 / _TOPPLED < seen.height / self.as_seen.height < _TOPPLED
        if may_have_toppled and not is_same_height and is_same_shape(seen, self.as_seen):
            self._looks.clear()
        self._looks.append(seen)
        # The oldest wins a tie, so that one odd picture changes nothing.
        kind = statistics.mode(look.kind for look in self._looks)
        color = statistics.mode(look.color for look in self._looks)
        sizes = [look.size for look in self._looks if look.kind is kind]
        x, y, z = (_middle(extents) for extents in zip(*sizes, strict=True))
        self.as_seen = replace(seen, kind=kind, color=color, size=(x, y, z))
        is_new_size = _size_error(self.as_seen, self.thing) > STEADY_SIZE
        size = (x, y, z) if is_new_size or len(self._looks) == 1 else self.thing.size
        self.thing = self.correction.applied_to(replace(self.thing, kind=kind, color=color, size=size))


def _as_far_as(known: Thing, seen: Thing, eye: Point) -> Thing:
    """The top of a stack is easily taken for a larger thing on the desk behind it. This undoes that."""
    if abs(seen.bottom - known.bottom) < VAGUE:
        return seen
    scale = (eye[2] - known.position[2]) / (eye[2] - seen.position[2])
    x, y, z = (start + scale * (end - start) for start, end in zip(eye, seen.position, strict=True))
    length, width, height = (scale * extent for extent in seen.size)
    return replace(seen, position=(x, y, z), size=(length, width, height))


def _middle(values: Sequence[float]) -> float:
    """The median. Of an even number, the newest has to wait for another to back it."""
    return statistics.median(values if len(values) % 2 else values[:-1])


def _size_error(one: Thing, other: Thing) -> float:
    return max(abs(a - b) for a, b in zip(one.size, other.size, strict=True))


def _turned_like(seen: Thing, known: Thing) -> Thing:
    """A box has four yaws that look the same. This is the one that fits what is known of it."""
    if seen.looks_round:
        return replace(seen, orientation=turned(known.yaw))
    length, width, height = seen.extents
    quarters = round((known.yaw - seen.yaw) / (math.pi / 2))
    if abs(length - width) > _SQUARE and abs(known.extents[0] - known.extents[1]) > _SQUARE:
        is_crosswise = (length > width) != (known.extents[0] > known.extents[1])
        quarters = is_crosswise + 2 * round((known.yaw - seen.yaw - is_crosswise * math.pi / 2) / math.pi)
    size = (width, length, height) if quarters % 2 else (length, width, height)
    return replace(seen, size=size, orientation=turned(seen.yaw + quarters * math.pi / 2))
