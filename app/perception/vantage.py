"""What one picture could have shown of the things that are believed to be on the desk."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from robot.arm.simulation.sightlines import Sightlines
from robot.world.desk import Desk, is_on_desk_top
from robot.world.sightings import Exposure
from robot.world.things import Thing
from vision.desk.camera import Calibration, as_vector
from vision.desk.detection import Outline

_FINDABLE = 0.6  # the share of a thing that has to show


class Vantage:
    def __init__(
        self, desk: Desk, calibration: Calibration, intrusions: tuple[Outline, ...], found: Collection[str]
    ) -> None:
        """The things that were `found` with the arm as it is now cannot be too far behind it."""
        self._found = found
        self._desk, self._calibration, self._intrusions = desk, calibration, intrusions
        self._sightlines = Sightlines(desk, as_vector(calibration.eye))

    def exposure_of(self, thing: Thing) -> Exposure:
        if not self._is_in_picture(thing) or self._desk.cover_of(thing):
            return Exposure.HIDDEN
        if any(map(self._sightlines.is_behind_arm, self._desk.with_container(thing))):
            return Exposure.BESIDE_ARM if thing.id in self._found else Exposure.BEHIND_ARM
        share = self._sightlines.share_in_view(thing)
        if share < _FINDABLE:
            return Exposure.HIDDEN
        return Exposure.WHOLE if share == 1 and not self._desk.on_top_of(thing) else Exposure.PART

    def _is_in_picture(self, thing: Thing) -> bool:
        pixel, lens = self._calibration.project(thing.position), self._calibration.lens
        is_framed = 0 <= pixel[0] < lens.width and 0 <= pixel[1] < lens.height
        is_covered = any(
            ((np.min(outline, axis=0) <= pixel) & (pixel <= np.max(outline, axis=0))).all()
            for outline in self._intrusions
        )
        return is_framed and is_on_desk_top(*thing.xy) and not is_covered
