"""Opens the window and runs it until the user quits."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from app.storage import paths
from app.ui.failures import reporting_failures
from app.ui.look.appearance import Appearance, prepare_application
from app.ui.single_instance import Claim, SingleInstance


def run_window(scene: str | None = None) -> int:
    """Returns the exit status. `scene`, a preset or a file, takes the place of the one in the settings."""
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Deskhand")
    application.setQuitOnLastWindowClosed(False)  # the loop must outlive the window, to park the arm
    loop = make_event_loop(application)
    asyncio.set_event_loop(loop)
    try:
        return loop.run_until_complete(_run_once(scene))
    finally:
        loop.close()
        asyncio.set_event_loop(None)


def make_event_loop(application: QApplication) -> asyncio.AbstractEventLoop:
    os.environ["QT_API"] = "PySide6"  # qasync reads this on import, and would rather take PyQt
    import qasync

    loop: asyncio.AbstractEventLoop = qasync.QEventLoop(application)
    return loop


async def _run_once(scene: str | None) -> int:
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
        await _run_session(instance, scene)
    finally:
        instance.release()
    return 0


async def _run_session(instance: SingleInstance, scene: str | None) -> None:
    # Imported only now: they load the physics, which a second launch has no use for.
    from app.core.interpreter import load_grammars
    from app.ui.session import Session
    from app.ui.startup import read_startup, recovered

    prepare_application()
    session = Session(await recovered(read_startup(scene), scene))
    instance.summoned.connect(session.modes.switcher.summon)
    _quit_on_signals(session.quit_wanted.set)
    with reporting_failures(session.report_failure):
        session.show()
        gc.freeze()  # a full collection over all that is loaded by now would stall the loop
        await asyncio.gather(asyncio.to_thread(load_grammars), session.quit_wanted.wait())
        instance.stop_answering()
        await session.close()


def _quit_on_signals(ask_to_quit: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(ask_to_quit))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, ask_to_quit)
