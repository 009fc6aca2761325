"""The learned pick: one network chooses a side of the thing, and another gives each chunk."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from robot.learning.chunks import CHUNK, ChunkedPick
from robot.learning.network import Network
from robot.learning.scope import is_within_scope
from robot.learning.side import OBSERVED, STANCE, Side, unsquashed
from robot.phrase import Phrase
from robot.skills.pick import picking
from robot.skills.workspace import Workspace
from robot.world.desk import Desk
from robot.world.things import Array, Thing

CHOOSER_WIDTHS = (OBSERVED, 48, 48, 1)
MOVER_WIDTHS = (OBSERVED, 128, 128, 128, CHUNK * STANCE)


@dataclass(frozen=True)
class PickPolicy:
    """Implements `Picker`."""

    chooser: Network
    mover: Network
    version: int = 0  # until it is stored

    def pick(self, workspace: Workspace, desk: Desk, thing: Thing) -> ChunkedPick | None:
        if not is_within_scope(workspace.arm, desk, thing):
            return None
        sides = Side.all_of(workspace.arm, thing)
        scores = self.chooser(np.array([side.observe(desk) for side in sides]))
        is_real = workspace.arm.stray > 0
        action = replace(
            picking(thing),
            label=Phrase("step.pick_learned", thing=thing, version=self.version),
            is_learned=True,
            caution=Phrase("learning.on_real_arm") if is_real else None,
        )
        return ChunkedPick(action, workspace, sides[int(scores.argmax())], self.decide)

    def decide(self, side: Side, desk: Desk) -> Array:
        return unsquashed(self.mover(side.observe(desk)).reshape(CHUNK, STANCE))
