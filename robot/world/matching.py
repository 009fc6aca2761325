"""Decides, for one picture, which sighting is which known thing, and which are new."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from robot.world.likeness import could_be_shade_of, is_same_shape, looks_like, pair_off, shows_through
from robot.world.resting import off_sightline, overlap
from robot.world.sightings import Exposure, Sight, Sighting
from robot.world.track import VAGUE, Track

_SAME_SPOT = 0.003  # m
_CLASH = 0.005  # m by which two things overlap when one of them cannot be real
_FLAT = 0.01  # m


class Matching:
    """Sightings go by their index in the sight."""

    def __init__(self, sight: Sight, tracks: Sequence[Track]) -> None:
        self.sightings = dict(enumerate(sight.sightings))
        self.pairs: dict[int, Track] = {}
        self.merged: list[Track] = []  # seen only as parts of one larger thing
        self._sight = sight
        self._exposures = {track: sight.exposure_of(track.thing) for track in tracks}
        self._find_merged()
        self._lift_onto_hidden_bases()
        for cost in (self._cost_in_place, self._cost_elsewhere, self._cost_if_misread, self._cost_if_shaded):
            self.pairs |= pair_off(self._unknown(), self.missed, cost)
        self._doubt_what_is_cut_off()

    @property
    def missed(self) -> list[Track]:
        return [track for track in self._exposures if track not in (*self.merged, *self.pairs.values())]

    @property
    def in_place(self) -> list[Track]:
        """Those that were seen about where they were believed to be."""
        return [track for index, track in self.pairs.items() if self._is_in_place(index, track)]

    def is_excused(self, track: Track) -> bool:
        """Whether it is no surprise if the picture does not show it."""
        is_hidden = self._exposures[track] in (Exposure.BEHIND_ARM, Exposure.HIDDEN)
        return is_hidden and not track.is_ruled_out

    def newcomers(self) -> dict[int, Sighting]:
        """Two things cannot be in one place. The known one stands, and else the clearer and larger."""
        solids = [track.thing for track in self.in_place if track.thing.kind.is_movable]
        kept = []
        for index in sorted(
            self._unknown(), key=lambda each: _credibility(self.sightings[each]), reverse=True
        ):
            sighting = self.sightings[index]
            is_solid = sighting.thing.kind.is_movable
            is_part = self._is_piece(sighting) or self._shows_through(sighting)
            is_sound = (sighting.is_clear or self._sight.is_steady) and not is_part
            if is_sound and not (is_solid and overlap(sighting.thing, solids) > _CLASH):
                kept.append(index)
                solids += [sighting.thing] if is_solid else []
        return {index: self.sightings[index] for index in sorted(kept)}

    def _unknown(self) -> list[int]:
        return [index for index in self.sightings if index not in self.pairs]

    def _find_merged(self) -> None:
        """Things of one colour that touch look like one larger thing."""
        for index, sighting in list(self.sightings.items()):
            seen = sighting.thing
            members = [
                track
                for track in self.missed
                if track.thing.kind.is_movable
                and track.as_seen.color == seen.color
                and seen.distance_from(*track.thing.xy) < 0
                and seen.bottom < track.thing.position[2] < seen.top
                and not is_same_shape(seen, track.as_seen)
            ]
            if seen.kind.is_movable and len(members) > 1:
                self.merged += members
                del self.sightings[index]

    def _lift_onto_hidden_bases(self) -> None:
        """A detector that cannot make out what a thing stands on may put it on the desk, straight below."""
        for index, sighting in self.sightings.items():
            seen = sighting.thing
            in_line = [
                track.thing
                for track in self.missed
                if math.dist(track.thing.xy, seen.xy) < _SAME_SPOT and looks_like(track.as_seen, seen)
            ]
            if len(in_line) == 1 and not sighting.is_clear and in_line[0].bottom > seen.bottom + VAGUE:
                self.sightings[index] = replace(sighting, thing=seen.standing_at(*seen.xy, in_line[0].bottom))

    def _offset(self, index: int, track: Track) -> float:
        return off_sightline(track.thing.position, self._sight.eye, self.sightings[index].thing.position)

    def _is_in_place(self, index: int, track: Track) -> bool:
        return track.is_in_place(self.sightings[index], self._sight.eye)

    def _cost_in_place(self, index: int, track: Track) -> float | None:
        seen, known = self.sightings[index], track.as_seen
        fits = is_same_shape(seen.thing, known) or not seen.is_clear or track.is_doubtful
        is_it = fits and seen.thing.color == known.color and self._is_in_place(index, track)
        return self._offset(index, track) if is_it else None

    def _cost_elsewhere(self, index: int, track: Track) -> float | None:
        seen, known = self.sightings[index], track.as_seen
        could_be = not seen.is_clear and self._sight.is_steady and seen.thing.color == known.color
        is_it = (looks_like(seen.thing, known) or could_be) and self._may_have_left(track)
        return self._offset(index, track) if is_it else None

    def _cost_if_misread(self, index: int, track: Track) -> float | None:
        """In its place, with the wrong shape or else the wrong colour."""
        seen, known, offset = self.sightings[index].thing, track.as_seen, self._offset(index, track)
        if seen.color == known.color or (track.thing.fragile and could_be_shade_of(seen.color, known.color)):
            return offset if offset < known.radius else None
        return offset if offset < _SAME_SPOT and is_same_shape(seen, known) else None

    def _cost_if_shaded(self, index: int, track: Track) -> float | None:
        """A fragile thing may be see-through, and look lighter or darker where it has been moved to."""
        seen, known = self.sightings[index].thing, track.as_seen
        is_it = (
            track.thing.fragile and could_be_shade_of(seen.color, known.color) and is_same_shape(seen, known)
        )
        return self._offset(index, track) if is_it and self._may_have_left(track) else None

    def _may_have_left(self, track: Track) -> bool:
        """Whether a look-alike elsewhere is this thing and not its twin. A flag is never put at stake."""
        if not self.is_excused(track) or track.is_unseen:
            return True
        is_flagged = track.thing.fragile or track.thing.hazard
        return self._exposures[track] is Exposure.BEHIND_ARM and not (self._sight.has_arm_moved or is_flagged)

    def _doubt_what_is_cut_off(self) -> None:
        """The detector cannot always tell that something stands in front. What is known of the desk can."""
        for index, track in self.pairs.items():
            exposure = self._exposures[track]
            is_cut_off = exposure.is_obscured or (exposure is Exposure.PART and track.thing.kind.is_movable)
            if is_cut_off and self._is_in_place(index, track):
                self.sightings[index] = replace(self.sightings[index], is_clear=False)

    def _is_piece(self, sighting: Sighting) -> bool:
        """Whether it is part of a known thing: cut off by something in front, or lying in a shadow."""
        seen = sighting.thing
        return any(
            could_be_shade_of(seen.color, track.as_seen.color)
            and track.thing.distance_from(*seen.xy) < VAGUE
            and (exposure.is_obscured or not sighting.is_clear or seen.height < _FLAT)
            for track, exposure in self._exposures.items()
        )

    def _shows_through(self, sighting: Sighting) -> bool:
        seen = {track: self.sightings[index].thing for index, track in self.pairs.items()}
        return any(track.thing.fragile and shows_through(sighting.thing, seen[track]) for track in seen)


def _credibility(sighting: Sighting) -> tuple[bool, float]:
    return sighting.is_clear, math.prod(sighting.thing.size)
