"""Runs `async def` tests on the same kind of loop as the window, and shares the fixtures for widgets."""

import asyncio
import gc
import inspect

import pytest
from PySide6.QtWidgets import QApplication

from app.ui.launch import make_event_loop
from app.ui.look.appearance import Appearance, prepare_application
from robot.phrase import Language
from tests.app.providers.keyrings import MemoryKeyring, use_keyring


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    loop = make_event_loop(QApplication.instance())
    failures = []
    loop.set_exception_handler(lambda _loop, context: failures.append(context))
    asyncio.set_event_loop(loop)
    try:
        loop.run_until_complete(test(**arguments))
    finally:
        loop.close()
        asyncio.set_event_loop(None)
    # A closed loop's Qt timers still run. If another thread's collection freed it, they would crash Qt.
    del loop
    gc.collect()
    assert not failures
    return True


@pytest.fixture(scope="session")
def application(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    prepare_application()
    return qapp


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    return use_keyring(monkeypatch, MemoryKeyring())


@pytest.fixture
def english_system(application, monkeypatch):
    monkeypatch.setattr("app.ui.look.appearance._system_language", lambda: Language.ENGLISH)


@pytest.fixture
def appearance(application):
    appearance = Appearance("en", "light")
    yield appearance
    appearance.choose("en", "system")


@pytest.fixture
def shown(qtbot, appearance):
    """Shows a widget as a window of its own, in the window's style."""

    def show(widget, size=(420, 600)):
        qtbot.addWidget(widget)
        appearance.dress(widget)
        widget.resize(*size)
        with qtbot.waitExposed(widget):
            widget.show()
        return widget

    return show
