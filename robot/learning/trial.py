"""The learned pick alone: no rehearsal, no fallback and no second try, judged from the true state."""

from __future__ import annotations

from robot.arm.local import LocalArm
from robot.arm.simulation.clearance import Clearance
from robot.evaluation.suites import episode_for
from robot.learning.chunks import is_lifted
from robot.phrase import Phrase
from robot.skills.pick import Picker
from robot.skills.workspace import Workspace
from robot.tasks.custody import explain

SUITE = "wide"
HOLD_SECONDS = 1.0


async def fault_on(picker: Picker, seed: int) -> Phrase | None:
    """Why the pick failed on one desk of the suite, if it did."""
    things = episode_for(SUITE, seed).things
    arm, thing = LocalArm(things), things[-1]
    truth, desk = arm.simulation, arm.desk
    skill = picker.pick(Workspace(arm.kinematics, Clearance(desk), arm.speed), desk, thing)
    if skill is None:
        return Phrase("learning.fault.not_offered")
    touched: set[str] = set()
    arm.after_tick.append(lambda: touched.update(truth.touched_by_arm()))
    for motion in skill.motions(lambda: arm.desk):
        await arm.perform(motion, lambda _: False)
        if arm.halt is not None:
            return explain(arm.halt)
    arm.let_time_pass(HOLD_SECONDS)
    if touched - {thing.id}:
        return Phrase("learning.fault.struck")
    if not is_lifted(truth.look(), thing.id) or truth.touched_by(thing.id):
        return Phrase("learning.fault.not_lifted")
    return None
