"""A connection to the D-Bus session bus that never waits: answers arrive through Qt's event loop.

jeepney writes and reads the messages, because PySide's QtDBus cannot send unsigned integers or structures.
"""

from __future__ import annotations

import logging
import socket
from collections.abc import Callable
from itertools import count
from typing import Any

from jeepney import HeaderFields, MatchRule, Message, MessageType, Parser, message_bus
from jeepney.auth import BEGIN, Authenticator
from jeepney.bus import get_bus
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalSocket

Body = tuple[Any, ...]
OnAnswer = Callable[[Body | None], None]  # None if the call failed

log = logging.getLogger(__name__)


class SessionBus(QObject):
    """Without a bus, every call fails at once."""

    lost = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._socket = QLocalSocket(self)
        self._parser = Parser()
        self._serials = count(1)
        self._login = Authenticator()
        self._unsent = bytearray()  # until the login is over
        self._awaited: dict[int, OnAnswer] = {}
        self._listeners: list[tuple[MatchRule, Callable[[Body, str], None]]] = []
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.setblocking(False)
                connection.connect(get_bus("SESSION"))
                self._socket.setSocketDescriptor(connection.detach())
        except (KeyError, OSError, RuntimeError, ValueError) as error:  # no address, or a useless one
            log.info("There is no session bus: %r", error)
            return
        self._socket.readyRead.connect(self._read)
        self._socket.disconnected.connect(self._give_up)
        self._socket.write(self._login.data_to_send())
        self.call(message_bus.Hello())

    def call(self, message: Message, on_answer: OnAnswer = lambda _: None) -> None:
        if not self._socket.isOpen():
            on_answer(None)
            return
        serial = next(self._serials)
        self._awaited[serial] = on_answer
        self._unsent += message.serialise(serial=serial)
        self._send()

    def listen(
        self, interface: str, member: str, on_signal: Callable[[Body, str], None], about: str = ""
    ) -> None:
        """`on_signal` gets a signal's body and the path that sent it. `about` is its first argument."""
        rule = MatchRule(type="signal", interface=interface, member=member)
        if about:
            rule.add_arg_condition(0, about)
        self._listeners.append((rule, on_signal))
        self.call(message_bus.AddMatch(rule))

    def follow(self, name: str, on_change: Callable[[bool], None]) -> None:
        """Tells whether a service is there, each time it comes or goes."""
        self.listen(message_bus.interface, "NameOwnerChanged", lambda body, _: on_change(bool(body[2])), name)

    def close(self) -> None:
        self._awaited.clear()
        self._listeners.clear()
        self._socket.blockSignals(True)
        self._socket.abort()

    def _send(self) -> None:
        if self._login.authenticated:
            unsent, self._unsent = bytes(self._unsent), bytearray()
            self._socket.write(unsent)
            self._socket.flush()

    def _read(self) -> None:
        received = bytes(self._socket.readAll().data())
        if self._login.authenticated:
            for message in self._parser.feed(received):
                self._deliver(message)
            return
        try:
            self._login.feed(received)
        except ValueError as error:
            log.warning("The session bus refused Deskhand: %s", error)
            self._give_up()
            return
        if self._login.authenticated:
            self._socket.write(BEGIN)
            self._send()

    def _deliver(self, message: Message) -> None:
        kind, fields = message.header.message_type, message.header.fields
        if kind is MessageType.signal:
            for rule, on_signal in list(self._listeners):
                if rule.matches(message):
                    on_signal(message.body, fields[HeaderFields.path])
        elif on_answer := self._awaited.pop(fields.get(HeaderFields.reply_serial), None):
            if kind is MessageType.error:
                log.info("D-Bus: %s %s", fields[HeaderFields.error_name], message.body)
            on_answer(None if kind is MessageType.error else message.body)

    def _give_up(self) -> None:
        awaited = list(self._awaited.values())
        self.close()
        for on_answer in awaited:
            on_answer(None)
        self.lost.emit()
