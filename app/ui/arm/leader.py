"""The page for teleoperation: the arm copies a leader arm that the user moves."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from app.core.manual.state import LeaderState
from app.core.wording import Wording
from app.ui.arm.parts import Callout, degrees, object_to, percent
from app.ui.arm.situation import Situation
from app.ui.controls import Button, Label, PhraseLabel, column, framed
from app.ui.duties.parts import Line
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase


def _account_of(leader: LeaderState) -> list[Phrase]:
    account = [Phrase("ui.arm.leader.state", gap=degrees(leader.gap), rate=percent(leader.error_rate))]
    if leader.has_torque:
        account.append(Phrase("ui.arm.leader.stiff"))
    return account


class LeaderPage(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.hint = Label(appearance, "arm.leader.simulated", "hint", wrap=True)
        self.port = PhraseLabel(appearance, "strong")
        self.choose_button = Button(appearance, "arm.leader.choose", "compact", icon="plug")
        self.follow_button = Button(appearance, "arm.leader.follow", "primary")
        self.objection = PhraseLabel(appearance, "hint")
        self.refusal = PhraseLabel(appearance, "smallPrint")
        self.align_button = Button(appearance, "arm.leader.align", "compact")
        align_hint = Label(appearance, "arm.leader.align_hint", "hint", wrap=True)
        offer = column(self.refusal, self.align_button, align_hint, spacing=6, margins=(10, 8, 10, 8))
        self._offer = framed(offer, "reason")
        self.account = Line("smallPrint")
        self.held_back = Callout(appearance, "reason")
        self.setLayout(
            column(
                self.hint,
                column(self.port, self.choose_button, spacing=5),
                column(self.follow_button, self.objection, spacing=4),
                self._offer,
                self.account,
                self.held_back,
                spacing=12,
            )
        )

    def show_situation(self, situation: Situation, port: str | None) -> None:
        """`port` is the leader's, once one has been chosen."""
        appearance, leader = self._appearance, situation.manual.leader
        self.hint.set_key("arm.leader.real" if situation.status else "arm.leader.simulated")
        self.port.show_phrase(Phrase("ui.arm.leader.port", port=port) if port else None)
        self.choose_button.set_key("arm.leader.change" if port else "arm.leader.choose")
        object_to(self.choose_button, situation.objection_to_connecting, appearance)
        objection = situation.objection_to_moving if port else Phrase("ui.arm.not_now.no_leader")
        for button in (self.follow_button, self.align_button):
            object_to(button, objection, appearance)
        self.follow_button.setVisible(leader is None)
        self.objection.show_phrase(None if leader else objection)
        self._offer.setVisible(situation.manual.offers_alignment and not self.refusal.isHidden())
        account = Wording(appearance.language).say(*_account_of(leader)) if leader else ""
        self.account.show_text(account, Tone.TEXT)
        self.held_back.show_phrase(leader.held_back if leader else None)
