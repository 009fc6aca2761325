"""Notifications on Linux, through org.freedesktop.Notifications. They need no tray."""

from __future__ import annotations

import html
from collections import deque

from jeepney import DBusAddress, message_bus, new_method_call

from app.ui.look import icons
from app.ui.look.appearance import Appearance
from app.ui.system.bus import Body, SessionBus
from app.ui.system.services import APPLICATION, Notifier

SERVICE = "org.freedesktop.Notifications"
_SERVER = DBusAddress("/org/freedesktop/Notifications", SERVICE, SERVICE)
_CLICK = "default"  # the action that a click on the notification itself stands for
_NEW, _USUAL_TIME = 0, -1
_REMEMBERED = 100  # notifications whose click still summons Deskhand


class BusNotifier(Notifier):
    def __init__(self, bus: SessionBus, appearance: Appearance) -> None:
        super().__init__()
        self._bus, self._appearance = bus, appearance
        self._capabilities: list[str] | None = None  # None without a server
        self._shown: deque[int] = deque(maxlen=_REMEMBERED)
        bus.lost.connect(lambda: self._learn(None))
        bus.listen(SERVICE, "ActionInvoked", self._on_action)
        bus.follow(SERVICE, self._on_server_change)
        self._on_server_change(True)

    @property
    def is_available(self) -> bool:
        return self._capabilities is not None

    def show(self, text: str) -> bool:
        if self._capabilities is None:
            return False
        # The bus drops a client that sends a NUL or half a character.
        text = text.replace("\0", "").encode(errors="replace").decode()
        if "body-markup" in self._capabilities:
            text = html.escape(text, quote=False)
        title, body = (APPLICATION, text) if "body" in self._capabilities else (text, "")
        actions = [_CLICK, self._appearance.text("tray.summon")] if "actions" in self._capabilities else []
        icon = (icons.FOLDER / "deskhand.svg").as_uri()
        arguments: Body = (APPLICATION, _NEW, icon, title, body, actions, {}, _USUAL_TIME)
        self._bus.call(new_method_call(_SERVER, "Notify", "susssasa{sv}i", arguments), self._remember)
        return True

    def _on_server_change(self, is_there: bool) -> None:
        if is_there:
            self._bus.call(new_method_call(_SERVER, "GetCapabilities"), self._learn)
        else:
            self._shown.clear()  # the next server counts from one again
            self._bus.call(message_bus.ListActivatableNames(), self._forget_unless_on_demand)

    def _forget_unless_on_demand(self, answer: Body | None) -> None:
        """Some servers end when they have nothing to show, and the bus starts them again."""
        if answer is None or SERVICE not in answer[0]:
            self._learn(None)

    def _learn(self, answer: Body | None) -> None:
        self._capabilities = answer[0] if answer else None
        self.availability_changed.emit()

    def _remember(self, answer: Body | None) -> None:
        if answer:
            self._shown.append(answer[0])

    def _on_action(self, body: Body, _path: str) -> None:
        if body[0] in self._shown:
            self.clicked.emit()
