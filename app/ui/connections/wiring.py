"""Runs the gateways beside the window, and joins them to their page of the settings."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from app.core.companion import Companion
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.gateway import Health
from app.gateways.host import Gateways
from app.gateways.mcp.launching import client_config
from app.gateways.redis.password import save_password
from app.gateways.web.tokens import read_or_make_token, renew_token
from app.storage.secrets import SecretsError
from app.storage.sections.redis import PASSWORD_VARIABLE
from app.ui.connections.page import ConnectionsPage
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import MainWindow
from robot.phrase import Phrase

if TYPE_CHECKING:
    from app.ui.openclaw.window import OpenClawWindow


class ConnectionsWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__()
        self._window, self._companion, self._appearance = window, companion, appearance
        self._preferences, self._start = preferences, start
        self._told_down: set[str] = set()
        self.openclaw_window: OpenClawWindow | None = None
        self.gateways = Gateways(companion)
        self.gateways.change_settings = preferences.adopt
        self.gateways.on_change = self._show_standings
        self.page = ConnectionsPage(appearance, preferences)
        self.page.shown.connect(self._show_page)
        self.page.deed_wanted.connect(self._do)
        self.page.trust_changed.connect(self._change_trust)
        self.page.password_given.connect(lambda password: start(self._keep_password(password)))
        window.settings_dialog.add_page("connections.title", "plug", self.page, scrolls=True)
        window.header.openclaw_action.triggered.connect(self._open_openclaw)
        companion.offer_to_ask()

    def start(self) -> None:
        self._configure()
        self._preferences.changed.connect(self._configure)

    async def close(self) -> None:
        if self.openclaw_window is not None:
            self.openclaw_window.close()
        await self.gateways.close()

    def _configure(self) -> None:
        self.gateways.configure(self._preferences.settings)

    def _show_page(self) -> None:
        self.page.show_standings(self.gateways.standings)
        for name, way in self.page.ways.items():
            way.show_trust(self._companion.trust.until(Origin(name)))

    def _show_standings(self) -> None:
        """A gateway that goes down is mentioned once, however often it tries again."""
        self.page.show_standings(self.gateways.standings)
        for name, standing in self.gateways.standings.items():
            if standing.health in (Health.UP, Health.OFF):
                self._told_down.discard(name)
            elif standing.health is Health.DOWN and name not in self._told_down:
                self._told_down.add(name)
                if standing.detail is not None and not self.page.isVisible():
                    self._window.notices.tell(Wording(self._appearance.language).say(standing.detail))

    def _change_trust(self, name: str, is_trusted: bool) -> None:
        trust = self._companion.trust
        (trust.grant if is_trusted else trust.revoke)(Origin(name))
        self._show_page()

    def _do(self, name: str, deed: str) -> None:
        if deed == "open_openclaw":
            self._open_openclaw()
            return
        texts: dict[str, Callable[[], str]] = {
            "copy_token": read_or_make_token,
            "renew_token": renew_token,
            "copy_config": lambda: json.dumps(client_config(), indent=2, ensure_ascii=False),
        }
        try:
            QGuiApplication.clipboard().setText(texts[deed]())
            said = Phrase(f"ui.connections.{deed}_done")
        except OSError as error:
            said = Phrase("ui.connections.no_token", cause=str(error))
        self.page.ways[name].said.show_phrase(said)

    async def _keep_password(self, password: str) -> None:
        """A link that Redis has turned away looks in the keyring again by itself."""
        field, url = self.page.ways["redis"].form.password, self._preferences.settings.redis.url
        assert field is not None
        try:
            await asyncio.to_thread(save_password, url, password)
        except SecretsError:
            field.tell(Phrase("ui.connections.redis.no_keyring", variable=PASSWORD_VARIABLE), is_problem=True)
            return
        key = "overruled" if os.environ.get(PASSWORD_VARIABLE) else "saved" if password else "forgotten"
        field.tell(Phrase(f"ui.connections.redis.password_{key}", url=url, variable=PASSWORD_VARIABLE))

    def _open_openclaw(self) -> None:
        if self.openclaw_window is None:
            from app.ui.openclaw.window import OpenClawWindow

            parts = (self._appearance, self._preferences, self.gateways.openclaw, self._start)
            self.openclaw_window = OpenClawWindow(*parts, self._window)
        self.openclaw_window.show()
        self.openclaw_window.raise_()
        self.openclaw_window.activateWindow()
