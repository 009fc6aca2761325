"""The memory of a desk that is known by sight: which thing is which, and where those are that are hidden."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from robot.world.desk import BYSTANDER_SLACK, Desk, Joints
from robot.world.likeness import is_same_shape, labelled, looks_like, pair_off
from robot.world.resting import floor_under, off_sightline, on_sightline, overlap, set_down
from robot.world.sightings import Change, Correction, Exposure, Happening, Sight, Sighting
from robot.world.things import Thing
from robot.world.track import VAGUE, Track

MISSES_TO_BE_GONE = 2
_GONE_KEPT = 32
_AWAY = -1.0  # m; the height given to what is gone, at which no fact holds of it
_SAME_SPOT = 0.003  # m
_CLASH = 0.005  # m
_FLAT = 0.01  # m


class Tracker:
    def __init__(self) -> None:
        self.scene: Sequence[Thing] = ()  # lends ids, names and flags to the things that look like its own
        self.held: str | None = None
        self.pictures = 0
        self._tracks: dict[str, Track] = {}
        self._gone: dict[str, Track] = {}  # the oldest first

    @property
    def things(self) -> tuple[Thing, ...]:
        return tuple(track.thing for track in self._tracks.values())

    def desk(self, joints: Joints, targets: Joints) -> Desk:
        gone = tuple(track.thing.standing_at(*track.thing.xy, _AWAY) for track in self._gone.values())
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
        sightings = dict(enumerate(sight.sightings))
        waiting = [track for name, track in self._tracks.items() if name != self.held]
        exposures = {track: sight.exposure_of(track.thing) for track in waiting}
        hidden = {track for track in waiting if exposures[track].may_be_missed and not track.is_ruled_out}
        staying_put = {track for track in hidden if not _may_have_left(track, exposures[track], sight)}
        for index, members in list(_merged(sightings, waiting)):
            del sightings[index]
            for track in members:
                track.confirm(self.pictures)
                waiting.remove(track)
        pairs = self._recognise(sightings, waiting, staying_put, sight)
        fresh = {
            index: each
            for index, each in sightings.items()
            if index not in pairs and (each.is_clear or sight.is_steady) and not _is_piece(each, exposures)
        }
        for index, track in pairs.items():
            is_cut_off = exposures[track] is not Exposure.WHOLE and track.thing.kind.is_movable
            if (is_cut_off or track in hidden) and track.is_in_place(sightings[index], sight.eye):
                sightings[index] = replace(sightings[index], is_clear=False)
        missed = [track for track in waiting if track not in pairs.values()]
        staying = [
            track.thing for index, track in pairs.items() if track.is_in_place(sightings[index], sight.eye)
        ]
        newcomers = self._adopt(_possible(fresh, staying))
        pairs |= newcomers
        self._place(
            pairs, sightings, set(newcomers.values()), sight, [each for each in missed if each not in hidden]
        )
        changes = [change for track in missed for change in self._miss(track, is_hidden=track in hidden)]
        self._keep_supported()
        changes += self._news()
        ids = {index: track.thing.id for index, track in pairs.items() if track.thing.id in self._tracks}
        return ids, tuple(changes)

    def _recognise(
        self, sightings: dict[int, Sighting], waiting: list[Track], staying_put: set[Track], sight: Sight
    ) -> dict[int, Track]:
        """First by place and colour, then by looks anywhere, and last by place and shape."""

        def offset(index: int, track: Track) -> float:
            return off_sightline(track.thing.position, sight.eye, sightings[index].thing.position)

        def in_place(index: int, track: Track) -> float | None:
            seen, known = sightings[index], track.as_seen
            fits = is_same_shape(seen.thing, known) or not seen.is_clear or track.is_doubtful
            is_near = track.is_in_place(seen, sight.eye)
            return offset(index, track) if fits and is_near and seen.thing.color == known.color else None

        def elsewhere(index: int, track: Track) -> float | None:
            seen = sightings[index]
            is_alike = looks_like(seen.thing, track.as_seen) or (
                not seen.is_clear and sight.is_steady and seen.thing.color == track.as_seen.color
            )
            return offset(index, track) if is_alike and track not in staying_put else None

        def misread(index: int, track: Track) -> float | None:
            seen, known = sightings[index].thing, track.as_seen
            is_alike = seen.color == known.color or is_same_shape(seen, known)
            reach = known.radius if seen.color == known.color else _SAME_SPOT
            return offset(index, track) if is_alike and offset(index, track) < reach else None

        pairs: dict[int, Track] = {}
        for cost in (in_place, elsewhere, misread):
            unknown = [index for index in sightings if index not in pairs]
            pairs |= pair_off(unknown, [track for track in waiting if track not in pairs.values()], cost)
        return pairs

    def _miss(self, track: Track, *, is_hidden: bool) -> Iterator[Change]:
        track.is_doubtful = True
        track.misses = 0 if is_hidden else track.misses + 1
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
        twins = (each for each in self._resting() if each.first_seen > lost.last_seen)
        if twin := next((each for each in twins if looks_like(each.as_seen, lost.as_seen)), None):
            lost.turn_out_to_be(twin)
            self._remember(self._tracks.pop(twin.thing.id))
        return twin is not None

    def _adopt(self, fresh: dict[int, Sighting]) -> dict[int, Track]:
        """A thing that comes back is the same thing. Any other gets an id."""

        def returning(index: int, track: Track) -> float | None:
            seen = fresh[index].thing
            return math.dist(seen.xy, track.thing.xy) if looks_like(seen, track.as_seen) else None

        tracks = pair_off(fresh, list(self._gone.values()), returning)
        for index, old in tracks.items():
            known, seen = self._gone.pop(old.thing.id).thing, fresh[index].thing
            seen = replace(seen, id=known.id, names=known.names, fragile=known.fragile, hazard=known.hazard)
            tracks[index] = self._tracks[known.id] = Track(seen, fresh[index], self.pictures)
            tracks[index].correct(old.correction)
        strangers = {index: each.thing for index, each in fresh.items() if index not in tracks}
        for index, thing in labelled(strangers, self.scene, list(self._tracks)).items():
            thing = replace(thing, id=thing.id or self._unused_id(thing))
            self._gone.pop(thing.id, None)
            tracks[index] = self._tracks[thing.id] = Track(thing, fresh[index], self.pictures)
        return tracks

    def _unused_id(self, thing: Thing) -> str:
        taken, stem = {*self._tracks, *self._gone, *(each.id for each in self.scene)}, thing.color
        ids = (f"{stem}_{thing.kind}" + (f"_{number}" if number > 1 else "") for number in itertools.count(1))
        return next(each for each in ids if each not in taken)

    def _place(
        self,
        pairs: dict[int, Track],
        sightings: dict[int, Sighting],
        newcomers: set[Track],
        sight: Sight,
        missing: list[Track],
    ) -> None:
        """From the desk upwards, so that each thing finds what bears it already in place."""
        astray = (
            track for index, track in pairs.items() if not track.is_in_place(sightings[index], sight.eye)
        )
        unplaced = {*newcomers, *astray, *missing}
        for index, track in sorted(pairs.items(), key=lambda pair: _level(sightings[pair[0]].thing)):
            others = [each.thing for each in self._resting() if each not in unplaced and each is not track]
            if track in newcomers:
                track.thing = on_sightline(track.thing, sight.eye, others)
            else:
                track.see(sightings[index], sight.eye, others)
            track.confirm(self.pictures)
            unplaced.discard(track)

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


def _level(thing: Thing) -> tuple[bool, float]:
    return thing.kind.is_movable, thing.position[2]


def _may_have_left(track: Track, exposure: Exposure, sight: Sight) -> bool:
    """Whether a look-alike elsewhere is this hidden thing and not its twin. A flag is not put at stake."""
    is_flagged = track.thing.fragile or track.thing.hazard
    return track.is_unseen or (exposure is Exposure.BEHIND_ARM and not sight.has_arm_moved and not is_flagged)


def _is_piece(sighting: Sighting, exposures: dict[Track, Exposure]) -> bool:
    """Whether it is part of a known thing: cut off by something in front, or lying in a shadow."""
    seen = sighting.thing
    return any(
        track.as_seen.color == seen.color
        and track.thing.distance_from(*seen.xy) < VAGUE
        and (exposure.may_be_missed or not sighting.is_clear or seen.height < _FLAT)
        for track, exposure in exposures.items()
    )


def _possible(fresh: dict[int, Sighting], known: list[Thing]) -> dict[int, Sighting]:
    """Two things cannot be in one place. The known one stands, and else the clearer and larger."""
    solids = [thing for thing in known if thing.kind.is_movable]
    kept = {}
    for index in sorted(
        fresh, key=lambda each: (not fresh[each].is_clear, -math.prod(fresh[each].thing.size))
    ):
        thing = fresh[index].thing
        if not thing.kind.is_movable or overlap(thing, solids) < _CLASH:
            kept[index] = fresh[index]
            solids += [thing] if thing.kind.is_movable else []
    return dict(sorted(kept.items()))


def _merged(sightings: dict[int, Sighting], tracks: list[Track]) -> Iterator[tuple[int, list[Track]]]:
    """Things of one colour that touch look like one larger thing."""
    free = [track for track in tracks if track.thing.kind.is_movable]
    for index, sighting in sightings.items():
        seen = sighting.thing
        members = [
            track
            for track in free
            if track.as_seen.color == seen.color
            and seen.distance_from(*track.thing.xy) < 0
            and seen.bottom < track.thing.position[2] < seen.top
            and not is_same_shape(seen, track.as_seen)
        ]
        if seen.kind.is_movable and len(members) > 1:
            free = [track for track in free if track not in members]
            yield index, members
