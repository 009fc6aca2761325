"""Stand-ins for a desktop's services, and ways to see what the links make of them."""

import subprocess
from contextlib import contextmanager, suppress

import pytest
from PySide6.QtCore import QSocketNotifier

from app.core.wording import Wording
from app.ui.system.status import DesktopStatus
from robot.phrase import Language

PATIENCE = 30_000  # ms


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def findings(linked):
    return DesktopStatus.of(linked.preferences).findings


def remark(linked, purpose):
    return Wording(Language.ENGLISH).say(findings(linked).shortcuts[purpose].phrase)


class Service:
    """Owns a name on the private bus. A method takes a call's body, and returns a signature and a body."""

    def __init__(self, name, methods):
        self._jeepney = pytest.importorskip("jeepney")
        self.calls = []
        self._methods = methods
        self._connection = pytest.importorskip("jeepney.io.blocking").open_dbus_connection()
        self._connection.send(self._jeepney.message_bus.RequestName(name))
        while self._connection.receive().body != (name,):  # NameAcquired
            pass
        self._arrivals = QSocketNotifier(self._connection.sock.fileno(), QSocketNotifier.Type.Read)
        self._arrivals.activated.connect(self._answer)

    def bodies(self, method):
        return [body for name, body in self.calls if name == method]

    def emit(self, path, interface, member, signature, *body):
        sender = self._jeepney.DBusAddress(path, interface=interface)
        self._connection.send(self._jeepney.new_signal(sender, member, signature, body))

    def close(self):
        self._arrivals.setEnabled(False)
        self._connection.close()

    def _answer(self):
        with suppress(TimeoutError, ConnectionError):
            while True:
                message = self._connection.receive(timeout=0)
                if message.header.message_type is self._jeepney.MessageType.method_call:
                    self._connection.send(self._reply_to(message))

    def _reply_to(self, call):
        method = call.header.fields[self._jeepney.HeaderFields.member]
        self.calls.append((method, call.body))
        if method not in self._methods:
            return self._jeepney.new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")
        return self._jeepney.new_method_return(call, *self._methods[method](*call.body))
