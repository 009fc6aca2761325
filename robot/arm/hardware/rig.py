"""A real arm on a desk that the user has laid out by hand."""

from __future__ import annotations

from collections.abc import Sequence

from robot.arm.grip import Hand
from robot.arm.hardware.calibration import Connection
from robot.arm.hardware.servos import Servos
from robot.arm.so101 import So101
from robot.world.desk import Desk
from robot.world.things import Thing
from robot.world.tracking import Tracker


class RealRig:
    """Things are believed to be where they were said to be, until the hand is felt to move them."""

    def __init__(self, connection: Connection, things: Sequence[Thing]) -> None:
        self.arm = So101(connection.calibration.limits)
        self.servos = Servos(connection, self.arm)
        self.lay_out(things)

    def lay_out(self, things: Sequence[Thing]) -> None:
        self._tracker = Tracker.told(things)
        self._hand = Hand(self.arm, self._tracker)

    def relocate(self, things: Sequence[Thing]) -> None:
        self.lay_out(self.look().replacing(*things).things)

    def follow_hand(self) -> None:
        self._hand.follow(self.servos.joints, self.servos.targets)

    def look(self) -> Desk:
        return self._tracker.desk(self.servos.joints, self.servos.targets)

    @property
    def is_at_rest(self) -> bool:
        return self.servos.is_at_rest
