"""Giving new servos their ids."""

from __future__ import annotations

from app.core.arm_setup.numbering_round import ORDER
from app.core.arm_setup.wizard import ArmWizard
from app.ui.arm_setup.page import Page, Pose
from app.ui.arm_setup.parts import Trail
from app.ui.controls import PhraseLabel
from app.ui.look.appearance import Appearance
from robot.arm.hardware.calibrating import REFERENCE_POSE
from robot.arm.hardware.findings import joint_phrase
from robot.world.things import Point

# Where each servo is in the reference pose, by id, in metres.
_SERVOS: dict[int, Point] = {
    1: (0.03, 0.0, 0.045),
    2: (0.069, 0.0, 0.105),
    3: (0.085, 0.0, 0.229),
    4: (0.22, 0.0, 0.234),
    5: (0.275, 0.0, 0.234),
    6: (0.317, 0.0, 0.243),
}
_ABOVE = -56  # px


class NumberPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "number", "done_")
        labels = [PhraseLabel(appearance) for _ in ORDER]
        self._trail = Trail(labels, appearance, is_upright=True)
        for label, servo_id in zip(labels, ORDER, strict=True):
            label.show_phrase(joint_phrase(servo_id))
        self.skip = self._button("skip")
        self._lay_out(self._trail, self.skip)

    def show_wizard(self, wizard: ArmWizard) -> None:
        if (numbering := wizard.numbering) is None:
            return
        servo_id, caption = numbering.current, f"{self._key}.caption"
        done = [ORDER.index(each) for each in numbering.numbered]
        self._trail.show_progress(done, ORDER.index(servo_id) if servo_id else None)
        self.skip.setVisible(servo_id is not None)
        self.skip.setEnabled(not wizard.is_busy)
        if servo_id is None:
            self.heading.set_key(f"{self._key}.done_heading")
            self.text.set_key(f"{self._key}.done_text")
            self.next_key, self.pose = f"{self._key}.check", Pose(REFERENCE_POSE, caption)
        else:
            self.heading.set_key(f"{self._key}.heading", joint=joint_phrase(servo_id))
            self.next_key = f"{self._key}.assign"
            self.text.set_key(f"{self._key}.text")
            self.pose = Pose(REFERENCE_POSE, caption, {f"{self._key}.this": (_SERVOS[servo_id], _ABOVE)})
