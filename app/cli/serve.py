"""`deskhand serve`: the whole app with no window."""

from __future__ import annotations

import asyncio
import gc
import logging
import signal
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import click

from app.cli.console import Attendant, Journal, has_terminal
from app.cli.shared import NOT_FULFILLED, open_database, read_scene, read_settings
from app.core.assembly import choose_models, live_companion
from app.core.companion import Companion
from app.core.interpreter import load_grammars
from app.core.wording import Wording, terminal_language
from app.gateways.gateway import Health
from app.gateways.host import KINDS, Gateways, describe
from app.storage import paths
from app.storage.app_lock import AppLock
from app.storage.database import Database
from app.storage.settings import Settings
from app.storage.settings_file import SettingsError, save_settings
from robot.phrase import Language, Phrase
from robot.world.things import Thing
from scheduler.conditions import WindowMode

log = logging.getLogger(__name__)


def run_server(scene: str | None) -> int:
    settings = read_settings()
    things = read_scene(scene or settings.desk.scene)
    lock = AppLock(paths.data_folder())
    if not lock.take():
        click.echo(f"deskhand: {Wording(_language(settings)).text('serve.already_running')}", err=True)
        return NOT_FULFILLED
    try:
        with open_database(is_needed=True) as database:  # without it, an id could be run twice
            asyncio.run(_serve(things, settings, database))
    finally:
        lock.release()
    return 0


async def _serve(things: tuple[Thing, ...], settings: Settings, database: Database) -> None:
    await Server(live_companion(things, settings, database), settings).run()


def _language(settings: Settings) -> Language:
    chosen = settings.window.language
    return terminal_language() if chosen == "system" else Language(chosen)


class Server:
    def __init__(self, companion: Companion, settings: Settings) -> None:
        self._companion, self._settings = companion, settings
        self._journal = Journal(companion)
        self.gateways = Gateways(companion)
        self.gateways.change_settings = self._change_settings
        self.gateways.on_change = self._show_standings
        self._shown = dict(self.gateways.standings)
        self._saver = ThreadPoolExecutor(max_workers=1, thread_name_prefix="settings")
        self._quit_wanted = asyncio.Event()
        companion.language = _language(settings)

    async def run(self) -> None:
        companion, loop = self._companion, asyncio.get_running_loop()
        loop.set_exception_handler(self._report_failure)
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and not (name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN):  # nohup
                signal.signal(number, lambda number, _: loop.call_soon_threadsafe(self._quit, number))
        try:
            await asyncio.to_thread(load_grammars)
            gc.freeze()  # a full collection over all that is loaded by now would stall the loop
            can_ask = has_terminal()
            if can_ask:
                Attendant(companion, self._journal).listen()
            companion.offer_unfinished()
            companion.duties.set_window_mode(WindowMode.BALL)  # no window is in the screen watcher's way
            companion.duties.start()
            companion.safekeeper.start()
            self.gateways.configure(self._settings)
            await self.gateways.settle()
            self._journal.tell(Phrase("serve.ready"), Phrase("serve.asks" if can_ask else "serve.refuses"))
            await self._quit_wanted.wait()
        finally:
            await self.close()

    async def close(self) -> None:
        self._journal.tell(Phrase("serve.closing"))
        try:
            await self._companion.close()
        finally:
            await self.gateways.close()
            await asyncio.to_thread(self._saver.shutdown)
            self._journal.close()

    def _quit(self, number: int) -> None:
        if self._quit_wanted.is_set() and number == signal.SIGINT:
            self._companion.stop(quietly=True)
        self._quit_wanted.set()

    def _change_settings(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        self._saver.submit(self._save, settings, asyncio.get_running_loop())
        self._companion.language = _language(settings)
        self._companion.configure(settings)
        self._companion.set_speed(settings.arm.speed)
        if settings.models != old.models:
            choose_models(self._companion, settings)
        self.gateways.configure(settings)

    def _save(self, settings: Settings, loop: asyncio.AbstractEventLoop) -> None:
        try:
            save_settings(paths.settings_path(), settings)
        except SettingsError as error:
            loop.call_soon_threadsafe(self._journal.tell, Phrase("serve.not_saved", cause=error))

    def _show_standings(self) -> None:
        for name in KINDS:
            standing = self.gateways.standings[name]
            if standing != self._shown[name] and standing.health is not Health.STARTING:
                self._shown[name] = standing
                self._journal.write(describe(name, standing, Wording(self._companion.language)))

    def _report_failure(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """After an exception that nobody expected, nothing can be trusted to watch the arm."""
        error = context.get("exception")
        log.error("%s", context["message"], exc_info=error)
        if error is not None:
            self._companion.stop(quietly=True)
            cause = f"{type(error).__name__}: {error}"
            self._journal.tell(Phrase("serve.unexpected", cause=cause, log=paths.log_path()))
