"""Keeps every window, in this process or in a child, off the user's own session bus, tray and keys."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_desktop():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESKHAND_DESKTOP", "off")
        patch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        yield
