"""Choosing a calibration: the servos' own, a file, or a new one."""

from __future__ import annotations

from app.core.arm_setup.offers import Offer
from app.core.arm_setup.wizard import ArmWizard
from app.ui.arm_setup.page import Page
from app.ui.arm_setup.parts import KEY, Note, Option, Options
from app.ui.controls import STRETCH, column, framed, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase


class ChoosePage(Page):
    """The first option is to calibrate now, and the offers follow."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "choose")
        self.options, self.browse = Options(appearance), self._button("browse", icon="folder")
        self.remarks, self.objections = Note(appearance, "well"), Note(appearance, "fault")
        self._lay_out(self.remarks, self.objections)
        self._lay_out_main(
            framed(column(self.options, margins=(6, 6, 6, 6)), "task"),
            row(self.browse, STRETCH),
            self._label("hint"),
        )

    def show_wizard(self, wizard: ArmWizard) -> None:
        if (examination := wizard.examination) is None:
            return
        offers, choice = examination.offers, examination.choice
        anew = (self._appearance.text(f"{self._key}.anew"), "hand", Tone.ACCENT)
        self.options.show_options(
            [anew, *map(self._option, offers)], offers.index(choice) + 1 if choice else 0
        )
        if choice is None:
            self.next_key, remarks = f"{self._key}.begin", [Phrase("ui.arm_setup.choose.anew_hint")]
        else:
            self.next_key, remarks = f"{KEY}.next", list(choice.remarks)
            if choice.path is not None:
                remarks.append(Phrase("ui.arm_setup.choose.file", path=str(choice.path)))
        is_barred = choice is not None and choice.calibration is None
        self.remarks.show_phrases([] if is_barred else remarks)
        self.objections.show_phrases([Phrase("ui.arm_setup.choose.barred"), *remarks] if is_barred else [])

    def _option(self, offer: Offer) -> Option:
        text = self._appearance.text
        words = [f"{offer.path.parent.name}/{offer.path.name}" if offer.path else text(f"{self._key}.stored")]
        if offer.is_legacy:
            words.append(text(f"{self._key}.legacy"))
        if offer.calibration is None:
            return "  ·  ".join([*words, text(f"{self._key}.unusable")]), "step-failed", Tone.DANGER
        return "  ·  ".join(words), "step-done", Tone.SUCCESS
