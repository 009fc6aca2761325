"""The settings page that lists the optional parts."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from app.extras.catalogue import EXTRAS
from app.extras.environment import Environment
from app.extras.installation import Installation
from app.ui.controls import Label, column
from app.ui.extras.row import InstallRow
from app.ui.look.appearance import Appearance


class ExtrasPage(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.installations = {extra: Installation(Environment(extra)) for extra in EXTRAS.values()}
        self.rows = {
            extra: InstallRow(appearance, installation, extra.title, extra.purpose)
            for extra, installation in self.installations.items()
        }
        intro = Label(appearance, "extras.intro", "hint", wrap=True)
        self.setLayout(column(intro, *self.rows.values(), spacing=10))

    async def shut_down(self) -> None:
        for installation in self.installations.values():
            await installation.close()
