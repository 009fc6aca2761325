"""Opens the window and runs it until the user quits."""

from __future__ import annotations

import asyncio
import builtins
import gc
import os
import signal
import sys
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from app.core.wording import catalogue
from app.storage import paths
from app.ui.failures import reporting_failures
from app.ui.look.appearance import Appearance, prepare_application
from app.ui.single_instance import Claim, SingleInstance
from robot.phrase import Language

_FIRST_PAINT = 0.3  # s, for which a thread would only compete with the window for the interpreter


def run_window(scene: str | None = None, *, as_ball: bool = False) -> int:
    """Returns the exit status. `scene`, a preset or a file, takes the place of the one in the settings."""
    _hasten_loading()
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Deskhand")
    application.setQuitOnLastWindowClosed(False)  # the loop must outlive the window, to park the arm
    loop = make_event_loop(application)
    asyncio.set_event_loop(loop)
    try:
        return loop.run_until_complete(_run_once(scene, as_ball))
    finally:
        loop.close()
        asyncio.set_event_loop(None)


def _hasten_loading() -> None:
    gc.disable()  # until the window is up; nearly all that is made before then is kept
    # PySide reads the source of each imported module, in search of a `__feature__` that we never use.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def make_event_loop(application: QApplication) -> asyncio.AbstractEventLoop:
    os.environ["QT_API"] = "PySide6"  # qasync reads this on import, and would rather take PyQt
    import qasync

    loop: asyncio.AbstractEventLoop = qasync.QEventLoop(application)
    return loop


async def _run_once(scene: str | None, as_ball: bool) -> int:
    instance = SingleInstance(paths.data_folder())
    match await instance.claim():
        case Claim.HANDED_OVER:
            print(Appearance().text("launch.already_open"), file=sys.stderr)
            return 0
        case Claim.SERVED:
            print(Appearance().text("launch.served"), file=sys.stderr)
            return 1
        case Claim.UNANSWERED:
            print(Appearance().text("launch.unanswered"), file=sys.stderr)
            return 1
    try:
        await _run_session(instance, scene, as_ball)
    finally:
        instance.release()
    return 0


async def _run_session(instance: SingleInstance, scene: str | None, as_ball: bool) -> None:
    from app.ui.viewport.renderer import Renderer

    renderer = Renderer()  # its process loads on another core meanwhile

    # Imported only now: they load the physics, which a second launch has no use for.
    from app.ui.session import Session
    from app.ui.startup import is_first_run, read_startup, recovered

    prepare_application()
    is_new_user = is_first_run()
    session = Session(await recovered(read_startup(scene), scene), renderer)
    instance.summoned.connect(session.modes.switcher.summon)
    _quit_on_signals(session.quit_wanted.set)
    with reporting_failures(session.report_failure):
        if is_new_user:
            session.help.welcome()
        session.show(as_ball=as_ball)
        gc.freeze()  # a full collection over all that is loaded by now would stall the loop
        gc.enable()
        await asyncio.gather(_load_words(), session.quit_wanted.wait())
        instance.stop_answering()
        await session.close()


async def _load_words() -> None:
    """Loading them on first use could stall the loop while the arm moves."""
    from app.core.interpreter import load_grammars

    await asyncio.sleep(_FIRST_PAINT)
    await asyncio.to_thread(load_grammars)
    for language in Language:
        await asyncio.to_thread(catalogue, language)


def _quit_on_signals(ask_to_quit: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(ask_to_quit))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, ask_to_quit)
