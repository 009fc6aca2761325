"""What goes wrong on a servo bus."""

from __future__ import annotations

import sys
from enum import StrEnum

from robot.phrase import Phrase, PhraseError

# What pyserial lets through. Its own SerialException is an OSError; termios.error is not.
if sys.platform == "win32":
    PORT_FAILURES: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    PORT_FAILURES: tuple[type[Exception], ...] = (OSError, termios.error)
SETTING_FAILURES: tuple[type[Exception], ...] = (*PORT_FAILURES, ValueError, NotImplementedError)


class BusError(PhraseError):
    """Says what happened and what to do."""


class SilentError(BusError):
    """A servo did not answer."""

    def __init__(self, servo_id: int) -> None:
        super().__init__(Phrase("bus.error.silent", servo=servo_id))
        self.servo_id = servo_id


class RefusedError(BusError):
    """A servo answers, but does not take a value."""

    def __init__(self, servo_id: int, address: int) -> None:
        super().__init__(Phrase("bus.error.refused", servo=servo_id, address=address))
        self.servo_id = servo_id


class LinkError(BusError):
    """The port went away."""

    def __init__(self, port: str) -> None:
        self.what, self.fix = Phrase("bus.link_lost.what", port=port), Phrase("bus.link_lost.fix")
        super().__init__(Phrase("bus.advice", what=self.what, fix=self.fix))


class PortTrouble(StrEnum):
    MISSING = "port_missing"
    DENIED = "port_denied"
    BUSY = "port_busy"
    NOT_SERIAL = "not_serial"
    BAD_URL = "bad_url"
    UNREACHABLE = "unreachable"
    RATE_REJECTED = "rate_rejected"
    FAILED = "port_failed"


class PortError(BusError):
    """The port could not be opened, or not at that rate."""

    def __init__(self, trouble: PortTrouble, *, fix: Phrase | None = None, **values: object) -> None:
        self.trouble = trouble
        self.what = Phrase(f"bus.{trouble}.what", **values)
        self.fix = fix or Phrase(f"bus.{trouble}.fix")
        super().__init__(Phrase("bus.advice", what=self.what, fix=self.fix))
