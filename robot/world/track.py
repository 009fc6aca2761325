"""What is remembered of one thing that is known by sight."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from robot.world.resting import off_sightline, on_sightline
from robot.world.sightings import Correction, Sighting
from robot.world.things import Point, Thing, turned

# A belief changes only when a picture differs from it by more than noise would.
STEADY = 0.002  # m, for a clear sighting
VAGUE = 0.008  # m, for one that is partly hidden
STEADY_YAW = math.radians(6)
STEADY_SIZE = 0.0015  # m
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
        self.was_handled = False  # since its place was last told
        self.told: Point | None = None  # where it was when its last change was told
        self._looks = deque([first.thing] if first.is_clear else [], maxlen=_LOOKS_KEPT)

    def let_go(self, thing: Thing) -> None:
        self.thing = thing
        self.is_doubtful = self.is_unseen = self.was_handled = True

    def correct(self, correction: Correction) -> None:
        self.correction = correction.after(self.correction)
        self.thing = self.correction.applied_to(self.thing)

    def confirm(self, now: int) -> None:
        self.last_seen, self.misses, self.is_unseen = now, 0, False

    def see(self, sighting: Sighting, eye: Point, others: Sequence[Thing]) -> None:
        seen, before = _turned_like(sighting.thing, self.thing), self.thing
        offset = off_sightline(before.position, eye, seen.position)
        if sighting.is_clear:
            has_turned = not before.looks_round and abs(math.sin(seen.yaw - before.yaw)) > STEADY_YAW
            has_moved = offset > STEADY or has_turned or not self._looks
            self._fuse(seen, may_have_toppled=offset > VAGUE)
            self.is_doubtful = False
        else:
            has_moved = offset > max(VAGUE, before.radius / 2)
            self.is_doubtful |= has_moved
        if has_moved or self.thing.size != before.size:
            moved = replace(self.thing, position=seen.position, orientation=seen.orientation)
            self.thing = on_sightline(moved, eye, others, before)

    def _fuse(self, seen: Thing, *, may_have_toppled: bool) -> None:
        if may_have_toppled and not 1 / _TOPPLED < seen.height / self.as_seen.height < _TOPPLED:
            self._looks.clear()
        self._looks.append(seen)
        # The oldest wins a tie, so that one odd picture changes nothing.
        kind = statistics.mode(look.kind for look in self._looks)
        color = statistics.mode(look.color for look in self._looks)
        sizes = [look.size for look in self._looks if look.kind is kind]
        x, y, z = (statistics.median(extents) for extents in zip(*sizes, strict=True))
        self.as_seen = replace(seen, kind=kind, color=color, size=(x, y, z))
        is_new_size = max(abs(a - b) for a, b in zip((x, y, z), self.thing.size, strict=True)) > STEADY_SIZE
        size = (x, y, z) if is_new_size or len(self._looks) == 1 else self.thing.size
        self.thing = self.correction.applied_to(replace(self.thing, kind=kind, color=color, size=size))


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
