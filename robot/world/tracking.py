"""The memory of a desk that is known by sight: which thing is which, and where those are that are hidden."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from robot.world.desk import AWAY, BYSTANDER_SLACK, TOUCHING, Desk, Joints
from robot.world.likeness import (
    could_be_part_of,
    labelled,
    looks_like,
    pair_off,
    shows_through,
    with_flags_of,
)
from robot.world.matching import Matching
from robot.world.outlines import hides
from robot.world.resting import floor_under, on_sightline, set_down
from robot.world.sightings import Acquaintance, Change, Correction, Happening, Sight, Sighting
from robot.world.things import Kind, Point, Thing
from robot.world.track import Track

MISSES_TO_BE_GONE = 2
_GONE_KEPT = 32


class Tracker:
    def __init__(self) -> None:
        self.scene: Sequence[Thing] = ()  # lends ids, names and flags to the things that look like its own
        self.held: str | None = None
        self.pictures = 0
        self._tracks: dict[str, Track] = {}
        self._gone: dict[str, Track] = {}  # the oldest first

    @classmethod
    def told(cls, things: Sequence[Thing]) -> Tracker:
        """Of a desk that a person has described, and that no camera looks at."""
        tracker = cls()
        tracker._tracks = {thing.id: Track(thing, Sighting(thing), 0) for thing in things}
        return tracker

    @property
    def things(self) -> tuple[Thing, ...]:
        return tuple(track.thing for track in self._tracks.values())

    def desk(self, joints: Joints, targets: Joints) -> Desk:
        gone = tuple(track.thing.standing_at(*AWAY) for track in self._gone.values())
        unseen = tuple(name for name, track in self._tracks.items() if track.is_unseen)
        return Desk(self.things, joints, targets, self.held, unseen, gone)

    @property
    def doubtful(self) -> frozenset[str]:
        """The things of which a clear look would tell more than is known."""
        return frozenset(name for name, track in self._tracks.items() if track.is_doubtful) - {self.held}

    @property
    def is_undecided(self) -> bool:
        """Whether one more picture would settle that something has come or gone."""
        return any(track.misses or track.told is None for track in self._tracks.values())

    @property
    def acquaintances(self) -> tuple[Acquaintance, ...]:
        tracks = (*self._gone.values(), *self._tracks.values())
        return tuple(Acquaintance(each.thing, each.as_seen, each.correction) for each in tracks)

    def expect(self, acquaintances: Iterable[Acquaintance]) -> None:
        """Whatever turns up looking like one of these is that thing."""
        for each in acquaintances:
            track = self._gone[each.thing.id] = Track(each.thing, Sighting(each.as_seen), 0)
            track.correction = each.correction

    def correct(self, thing_id: str, correction: Correction) -> None:
        """Raises KeyError if the thing is not known."""
        self._tracks[thing_id].correct(correction)
        self._keep_supported()

    def hold(self, thing: Thing) -> None:
        """The hand has this thing, in this pose. One with no id was there before anything was seen."""
        if not thing.id:
            nearest = min(
                self.scene, key=lambda each: math.dist(each.position, thing.position), default=thing
            )
            thing = replace(thing, color=nearest.color)  # or it would not be recognised once it is put down
            (track,) = self._adopt({0: Sighting(thing, is_clear=False)}).values()
            track.told, thing = thing.position, track.thing
        track = self._tracks[thing.id]
        track.thing = replace(track.thing, position=thing.position, orientation=thing.orientation)
        track.confirm(self.pictures)
        self.held = thing.id

    def let_go(self) -> None:
        if self.held is not None:
            track, self.held = self._tracks[self.held], None
            track.let_go(set_down(track.thing, self._around(track)))

    def rule_out(self, thing_id: str) -> None:
        """The jaws have closed through the place where it was believed to be."""
        track = self._tracks[thing_id]
        track.is_ruled_out = track.is_doubtful = True

    def see(self, sight: Sight) -> tuple[dict[int, str], tuple[Change, ...]]:
        """Returns the id for each sighting that has one, by its index, and what has changed."""
        self.pictures += 1
        matching = Matching(sight, self._resting())
        newcomers = self._adopt(matching.newcomers(), matching.missed)
        covers = {track: track.thing for track in self._resting() if track.thing.kind is Kind.COVER}
        self._place(matching, newcomers, sight.eye)
        _slide_along(matching.missed, covers)
        changes = [
            change for track in matching.missed for change in self._miss(track, matching.is_excused(track))
        ]
        self._keep_supported()
        ids = {index: track.thing.id for index, track in (matching.pairs | newcomers).items()}
        return {index: name for index, name in ids.items() if name in self._tracks}, (*changes, *self._news())

    def _miss(self, track: Track, is_excused: bool) -> Iterator[Change]:
        track.is_doubtful = True
        track.misses = 0 if is_excused else track.misses + 1
        if track.told is None and track.first_seen > 1:
            del self._tracks[track.thing.id]  # one picture alone showed it
            self._remember(track)
        elif track.misses >= MISSES_TO_BE_GONE and not self._reunite(track):
            del self._tracks[track.thing.id]
            self._remember(track)
            yield Change(Happening.GONE, track.thing)

    def _remember(self, track: Track) -> None:
        self._gone[track.thing.id] = track
        if len(self._gone) > _GONE_KEPT:
            del self._gone[next(iter(self._gone))]

    def _reunite(self, lost: Track) -> bool:
        """Moved while it was hidden, it was taken for a twin. Its id, names and flags go back to it."""
        in_view = (each for each in self._resting() if each.last_seen == self.pictures)
        twins = (each for each in in_view if each.first_seen > lost.last_seen)
        if twin := next((each for each in twins if looks_like(each.as_seen, lost.as_seen)), None):
            lost.turn_out_to_be(twin)
            self._remember(self._tracks.pop(twin.thing.id))
        return twin is not None

    def _adopt(self, fresh: dict[int, Sighting], missed: Sequence[Track] = ()) -> dict[int, Track]:
        """A thing that comes back is the same thing, and in doubt the flagged one.

        Any other gets an id, and the flags of whatever is gone or `missed` that it might be, misread.
        """

        def returning(index: int, track: Track) -> float | None:
            seen, is_flagged = fresh[index].thing, track.thing.fragile or track.thing.hazard
            return (
                math.dist(seen.xy, track.thing.xy) - is_flagged if looks_like(seen, track.as_seen) else None
            )

        tracks = pair_off(fresh, list(self._gone.values()), returning)
        for index, old in tracks.items():
            known, seen = self._gone.pop(old.thing.id).thing, fresh[index].thing
            seen = replace(seen, id=known.id, names=known.names, fragile=known.fragile, hazard=known.hazard)
            tracks[index] = self._tracks[known.id] = Track(seen, fresh[index], self.pictures)
            tracks[index].correct(old.correction)
        strangers = {index: each.thing for index, each in fresh.items() if index not in tracks}
        lost = (*missed, *self._gone.values())
        named = labelled(strangers, self.scene, list(self._tracks))
        recognised = (
            *(track.thing for track in tracks.values()),
            *(each for each in named.values() if each.id),
        )
        for index, thing in named.items():
            if not thing.id:
                if any(each.fragile and shows_through(thing, each) for each in recognised):
                    continue
                suspects = [track.thing for track in lost if could_be_part_of(thing, track.as_seen)]
                thing = replace(with_flags_of(suspects, thing), id=self._unused_id(thing))
            self._gone.pop(thing.id, None)
            tracks[index] = self._tracks[thing.id] = Track(thing, fresh[index], self.pictures)
        return tracks

    def _unused_id(self, thing: Thing) -> str:
        taken, stem = {*self._tracks, *self._gone, *(each.id for each in self.scene)}, thing.color
        ids = (f"{stem}_{thing.kind}" + (f"_{number}" if number > 1 else "") for number in itertools.count(1))
        return next(each for each in ids if each not in taken)

    def _place(self, matching: Matching, newcomers: dict[int, Track], eye: Point) -> None:
        """From the desk upwards, so that each thing finds what bears it already in place."""
        placed = {*matching.merged, *matching.in_place, *filter(matching.is_excused, matching.missed)}
        seen, sightings = matching.pairs | newcomers, matching.sightings
        for index in sorted(seen, key=lambda each: _level(sightings[each].thing)):
            track = seen[index]
            others = [each.thing for each in self._resting() if each in placed and each is not track]
            if index in newcomers:
                track.thing = on_sightline(track.thing, eye, others)
            else:
                track.see(sightings[index], eye, others)
            placed.add(track)
        for track in (*seen.values(), *matching.merged):
            track.confirm(self.pictures)

    def _keep_supported(self) -> None:
        for track in sorted(self._resting(), key=lambda each: each.thing.bottom):
            thing = track.thing
            if abs((floor := floor_under(thing, self._around(track))) - thing.bottom) > 1e-6:
                track.thing = thing.standing_at(*thing.xy, floor)

    def _news(self) -> Iterator[Change]:
        for track in self._resting():
            position = track.thing.position
            if track.told is None:
                if self.pictures == 1:
                    track.told = position  # it was there all along
                elif track.last_seen > track.first_seen:
                    track.told = position
                    yield Change(Happening.APPEARED, track.thing)
            elif track.last_seen == self.pictures:
                if math.dist(position, track.told) > BYSTANDER_SLACK:
                    track.told = position
                    yield Change(Happening.MOVED, track.thing, by_arm=track.was_handled)
                track.was_handled &= track.is_doubtful

    def _resting(self) -> list[Track]:
        return [track for name, track in self._tracks.items() if name != self.held]

    def _around(self, track: Track) -> list[Thing]:
        return [other.thing for other in self._resting() if other is not track]


def _slide_along(unseen: Sequence[Track], covers: dict[Track, Thing]) -> None:
    """What does not show where its cover stood has gone along with it. `covers` are as they were before."""
    for cover, before in covers.items():
        now = cover.thing
        if now.xy != before.xy and abs(now.bottom - before.bottom) < TOUCHING and not cover.was_handled:
            for track in unseen:
                if track is not cover and hides(before, thing := track.thing):
                    x, y = (own + b - a for own, a, b in zip(thing.xy, before.xy, now.xy, strict=True))
                    track.thing = thing.standing_at(x, y, thing.bottom)


def _level(thing: Thing) -> tuple[bool, float]:
    return thing.kind.is_movable, thing.position[2]
