"""System-wide shortcuts and idle time on Wayland, where only the desktop's own services can give them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from jeepney import DBusAddress, new_method_call
from PySide6.QtCore import QElapsedTimer

from app.ui.look.appearance import Appearance
from app.ui.system.bus import Body, SessionBus
from app.ui.system.keys import Modifier, Shortcut
from app.ui.system.services import IDLE_AFTER, Binding, Hotkeys, Purpose

PORTAL = DBusAddress(
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Desktop",
    "org.freedesktop.portal.GlobalShortcuts",
)
IDLE_MONITOR = DBusAddress(
    "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "org.gnome.Mutter.IdleMonitor"
)
_REGISTRY = PORTAL.with_interface("org.freedesktop.host.portal.Registry")
_APPLICATION_ID = "org.deskhand.Deskhand"  # the portal looks for a .desktop file of this name
_MODIFIER_NAMES = {Modifier.CTRL: "CTRL", Modifier.ALT: "ALT", Modifier.SHIFT: "SHIFT", Modifier.META: "LOGO"}
_GRANTED = 0
_NO_WINDOW = ""

Results = dict[str, tuple[str, Any]]  # each value with its D-Bus type


def _trigger(shortcut: Shortcut) -> str:
    modifiers = [name for modifier, name in _MODIFIER_NAMES.items() if modifier in shortcut.modifiers]
    return "+".join([*modifiers, shortcut.key.keysym_name])


class PortalHotkeys(Hotkeys):
    """The GlobalShortcuts portal. Our keys are only a proposal: the desktop has the last word."""

    def __init__(self, bus: SessionBus, appearance: Appearance) -> None:
        super().__init__()
        self._bus, self._appearance = bus, appearance
        self._wanted: Mapping[Purpose, Shortcut] = {}
        self._session = ""
        self._tokens = (f"deskhand{number}" for number in count())
        self._awaited: tuple[str, Callable[[Results], None]] | None = None  # a token, and the next step
        bus.listen("org.freedesktop.portal.Request", "Response", self._on_response)
        bus.listen("org.freedesktop.portal.Session", "Closed", self._on_closed)
        bus.listen(PORTAL.interface, "Activated", self._on_activated)
        bus.listen(PORTAL.interface, "ShortcutsChanged", self._on_changed)
        bus.follow(PORTAL.bus_name, self._on_portal_change)
        bus.lost.connect(lambda: self._fail(Binding.UNAVAILABLE))

    def bind(self, shortcuts: Mapping[Purpose, Shortcut]) -> None:
        """A session can be bound only once, so each change takes a new one."""
        if self._session:
            session = DBusAddress(self._session, PORTAL.bus_name, "org.freedesktop.portal.Session")
            self._bus.call(new_method_call(session, "Close"))
        self._wanted, self._session, self._awaited = shortcuts, "", None
        if shortcuts:
            self._settle_all(Binding.ASKING)
            # Newer portals want a name first. Older ones lack this call, and a second one fails harmlessly.
            self._bus.call(new_method_call(_REGISTRY, "Register", "sa{sv}", (_APPLICATION_ID, {})))
            self._request("CreateSession", "", (), self._propose, session_handle_token=next(self._tokens))

    def _request(
        self, method: str, signature: str, arguments: Body, then: Callable[[Results], None], **options: str
    ) -> None:
        """The outcome comes later, as a signal from a path that ends in the token."""
        token = next(self._tokens)
        awaited = self._awaited = (token, then)
        typed = {name: ("s", value) for name, value in {**options, "handle_token": token}.items()}

        def check(answer: Body | None) -> None:
            if answer is None and self._awaited is awaited:
                self._fail(Binding.UNAVAILABLE)

        self._bus.call(new_method_call(PORTAL, method, signature + "a{sv}", (*arguments, typed)), check)

    def _propose(self, results: Results) -> None:
        self._session = results["session_handle"][1]
        proposals = [(str(purpose), self._proposal(purpose)) for purpose in self._wanted]
        arguments = (self._session, proposals, _NO_WINDOW)
        self._request("BindShortcuts", "oa(sa{sv})s", arguments, self._accept)

    def _proposal(self, purpose: Purpose) -> Results:
        return {
            "description": ("s", self._appearance.text(f"settings.shortcuts.{purpose}")),
            "preferred_trigger": ("s", _trigger(self._wanted[purpose])),
        }

    def _accept(self, results: Results) -> None:
        self._settle(results["shortcuts"][1] if "shortcuts" in results else [])

    def _settle(self, bound: list[tuple[str, Results]]) -> None:
        keys = {name: told["trigger_description"][1] for name, told in bound if "trigger_description" in told}
        for purpose in self._wanted:
            binding = Binding.ACTIVE if keys.get(purpose) else Binding.DECLINED
            self.settled.emit(purpose, binding, keys.get(purpose, ""))

    def _settle_all(self, binding: Binding) -> None:
        for purpose, shortcut in self._wanted.items():
            self.settled.emit(purpose, binding, str(shortcut))

    def _fail(self, binding: Binding) -> None:
        self._awaited = None
        self._settle_all(binding)

    def _on_response(self, body: Body, path: str) -> None:
        if self._awaited is None or not path.endswith(f"/{self._awaited[0]}"):
            return
        (_, then), self._awaited = self._awaited, None
        response, results = body
        if response == _GRANTED:
            then(results)
        else:
            self._fail(Binding.DECLINED)

    def _on_activated(self, body: Body, _path: str) -> None:
        if body[0] == self._session and body[1] in self._wanted:
            self.pressed.emit(Purpose(body[1]))

    def _on_changed(self, body: Body, _path: str) -> None:
        if body[0] == self._session:
            self._settle(body[1])

    def _on_closed(self, _body: Body, path: str) -> None:
        if path == self._session:
            self._session = ""
            self._fail(Binding.DECLINED)

    def _on_portal_change(self, is_there: bool) -> None:
        """A portal that restarts has forgotten the session."""
        if not is_there:
            self._session = ""
            self._fail(Binding.UNAVAILABLE)
        elif self._awaited is None and not self._session:
            self.bind(self._wanted)


class GnomeIdleTime:
    """GNOME tells when input ceases and when it resumes, so the answer is at hand without asking."""

    def __init__(self, bus: SessionBus) -> None:
        self._bus = bus
        self._idle_watch: int | None = None
        self._active_watch: int | None = None
        self._idle_before = 0  # ms, when the timer started
        self._timer = QElapsedTimer()  # valid while the user is idle
        bus.listen(IDLE_MONITOR.interface, "WatchFired", self._on_watch)
        bus.follow(IDLE_MONITOR.bus_name, self._start)
        bus.lost.connect(lambda: self._start(False))
        self._start(True)

    def seconds(self) -> float | None:
        if self._idle_watch is None:
            return None
        return (self._idle_before + self._timer.elapsed()) / 1000 if self._timer.isValid() else 0.0

    def _start(self, is_there: bool) -> None:
        self._idle_watch = None
        self._timer.invalidate()
        if is_there:
            self._bus.call(
                new_method_call(IDLE_MONITOR, "AddIdleWatch", "t", (IDLE_AFTER,)), self._keep_watch
            )

    def _keep_watch(self, answer: Body | None) -> None:
        if answer:
            self._idle_watch = answer[0]
            self._measure()

    def _on_watch(self, body: Body, _path: str) -> None:
        if body[0] == self._idle_watch:
            self._measure()
        elif body[0] == self._active_watch:
            self._timer.invalidate()

    def _measure(self) -> None:
        """In this order, so that input between the two calls is not missed."""
        self._bus.call(new_method_call(IDLE_MONITOR, "AddUserActiveWatch"), self._await_input)
        self._bus.call(new_method_call(IDLE_MONITOR, "GetIdletime"), self._count_from)

    def _await_input(self, answer: Body | None) -> None:
        self._active_watch = answer[0] if answer else None

    def _count_from(self, answer: Body | None) -> None:
        if answer and answer[0] >= IDLE_AFTER:
            self._idle_before = answer[0]
            self._timer.start()
