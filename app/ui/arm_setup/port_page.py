"""Choosing the port."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from app.core.arm_setup.wizard import ArmWizard
from app.ui.arm_setup.page import Page
from app.ui.arm_setup.parts import Note, Options, bullet
from app.ui.controls import STRETCH, column, framed, row
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.feetech.ports import PortInfo
from robot.arm.hardware.findings import Trouble, finding
from robot.arm.hardware.lerobot_files import Role


class PortPage(Page):
    def __init__(self, appearance: Appearance, role: Role) -> None:
        super().__init__(appearance, "port")
        if role is Role.LEADER:
            self.heading.set_key(f"{self._key}.leader_heading")
        self.next_key = f"{self._key}.next"
        self.adapters = Options(appearance)
        self.field = TextField(appearance, f"{self._key}.field", f"{self._key}.example")
        self.search, self._search_news = self._button("search", icon="hand"), Note(appearance, "chip")
        self._none = Note(appearance, "well")
        self._list = framed(column(self.adapters, margins=(6, 6, 6, 6)), "task")
        self._lay_out(
            bullet(appearance, f"{self._key}.power_{role}", "power"),
            bullet(appearance, f"{self._key}.usb", "plug"),
            bullet(appearance, f"{self._key}.others", "close"),
            self._label("safe"),
        )
        self._lay_out_main(
            self._label("adapters", "caption"),
            self._list,
            self._none,
            row(self.search, STRETCH),
            self._search_news,
            8,
            self._label("field", "caption"),
            self.field,
        )

    @property
    def first(self) -> QWidget:
        return self.field

    def show_wizard(self, wizard: ArmWizard) -> None:
        ports = wizard.ports
        devices = [adapter.device for adapter in ports.adapters]
        self.adapters.show_options(
            [
                (self._words(each), "plug", Tone.ACCENT if each.is_likely else Tone.MUTED)
                for each in ports.adapters
            ],
            devices.index(ports.port) if ports.port in devices else None,
        )
        self._list.setVisible(bool(devices))
        absence = finding(Trouble.NO_ADAPTER)
        self._none.show_phrases(() if devices else (absence.what, absence.fix))
        if self.field.text().strip() != ports.port:
            self.field.setText(ports.port)
        self.search.setVisible(ports.can_search or ports.is_searching)
        self.search.set_key(f"{self._key}.{'end_search' if ports.is_searching else 'search'}")
        self._search_news.show_phrases(ports.news)

    def _words(self, adapter: PortInfo) -> str:
        likely = self._appearance.text(f"{self._key}.likely") if adapter.is_likely else ""
        return "  ·  ".join(filter(None, (adapter.device, adapter.description, likely)))
