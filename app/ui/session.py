"""One run of the window: joins the widgets to the Companion, and ends both in good order."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from app.core.assembly import choose_models, live_companion
from app.core.events import DeskChanged, Event
from app.core.lab import Setup
from app.extras.catalogue import VOICE
from app.gateways.http.window import Window
from app.storage import paths
from app.storage.database import StorageError
from app.ui.arm.wiring import ArmWiring
from app.ui.camera.wiring import CameraWiring
from app.ui.chat.search import SearchDialog
from app.ui.checklist.wiring import ChecklistWiring
from app.ui.connections.wiring import ConnectionsWiring
from app.ui.duties.wiring import DutiesWiring
from app.ui.episodes.wiring import EpisodesWiring
from app.ui.extras.page import ExtrasPage
from app.ui.help.wiring import HelpWiring
from app.ui.learning.wiring import SkillsWiring
from app.ui.look.appearance import Appearance
from app.ui.modes.wiring import ModesWiring
from app.ui.policies.wiring import PoliciesWiring
from app.ui.preferences import Preferences
from app.ui.side.memory import MemoryWiring
from app.ui.side.wiring import LabWiring
from app.ui.startup import Startup
from app.ui.system.login import LoginEntry
from app.ui.viewport.orbit import Orbit
from app.ui.viewport.renderer import Renderer
from app.ui.viewport.shot import Look, Shot
from app.ui.voice.wiring import VoiceWiring
from app.ui.watching.wiring import WatchingWiring
from app.ui.window import CONVERSATION, MainWindow, bring_forward
from robot.world.desk import Desk

HISTORY_PAGE = 40  # messages; laying out many more at once would stall the loop and halt the arm
_WARM_UP_SIZE = (320, 240)  # px
_LAYOUT_KEY = "window.layout"
_MODE_KEY = "window.mode"

log = logging.getLogger(__name__)


class Session(QObject):
    """Make it with the asyncio loop running, `show` it, wait for `quit_wanted`, then await `close`.

    Setting `quit_wanted` from outside, as a signal does, quits without asking anything.
    """

    def __init__(self, startup: Startup, renderer: Renderer | None = None) -> None:
        super().__init__()
        self.quit_wanted = asyncio.Event()
        self._database = startup.database
        self._models = startup.settings.models
        self._problems, self._news = startup.problems, startup.news
        self._tasks: set[asyncio.Task[Any]] = set()

        settings = startup.settings
        self.preferences = Preferences(paths.settings_path(), settings)
        self.appearance = Appearance(settings.window.language, settings.window.theme)
        if renderer is not None:
            look = Look(self.appearance.is_dark, settings.view.shadows, settings.view.skin_folder)
            renderer.warm_up(Shot(Desk(startup.things), Orbit(), _WARM_UP_SIZE, look))
        self.companion = live_companion(startup.things, settings, startup.database)
        self.companion.watch.screen.are_exclusions_known = "problem.settings" not in startup.problems
        self.window = MainWindow(self.appearance, self.preferences)
        if renderer is not None:
            self.window.viewport.adopt(renderer)
        parts = (self.window, self.companion, self.appearance, self.preferences, self._start)
        self.modes = ModesWiring(*parts)
        self.arm = ArmWiring(*parts)
        self._leaving: asyncio.Task[Any] | None = None
        self._search: SearchDialog | None = None
        self._connect()
        self._apply_settings()

        self.window.show_event(DeskChanged(self.companion.desk))
        self._show_event(self.companion.activity)
        self._unsubscribe = self.companion.subscribe(self._show_event)
        self._show_older()
        setup = Setup(startup.scene, startup.things)
        self._lab = LabWiring(
            self.window, self.companion, self.appearance, self.preferences, setup, self._start
        )
        self._checklist, self._duties = ChecklistWiring(*parts), DutiesWiring(*parts)
        self._watching = WatchingWiring(*parts, self._duties)
        self._memory = MemoryWiring(self.window.side.memory, self.companion)
        self._camera, self.episodes = CameraWiring(*parts), EpisodesWiring(*parts)
        self.extras = ExtrasPage(self.appearance)
        self.voice = VoiceWiring(*parts, self.modes, self.extras.installations[VOICE])
        self.help = HelpWiring(*parts, self.modes.switcher)
        self._login = LoginEntry(self.preferences, self._start)
        self._login.failed.connect(lambda cause: self._report("settings.login.failed", cause))
        self.connections = ConnectionsWiring(*parts)
        self.connections.gateways.window = Window(self.modes.switcher.set_mode, self._lab.lab.note_laid_out)
        self.skills = SkillsWiring(self.companion, self.appearance)
        self.window.settings_dialog.add_page("skills.title", "hand", self.skills.page, scrolls=True)
        self.policies = PoliciesWiring(self.companion.policies, self.appearance, self._start)
        self.window.settings_dialog.add_page("policies.title", "play", self.policies.page, scrolls=True)
        self.window.settings_dialog.add_page("extras.title", "download", self.extras, scrolls=True)
        self.window.restore_layout(self._recall(_LAYOUT_KEY))

    def show(self, *, as_ball: bool = False) -> None:
        """Appear as a ball or in the mode that was last in use, and begin to run duties."""
        self.modes.switcher.start(self._recall(_MODE_KEY), as_ball=as_ball)
        self.modes.switcher.memory_changed.connect(self._remember_mode)
        self.companion.offer_unfinished()
        for key, cause in self._problems.items():
            self._report(key, cause)
        for phrase in self._news:
            self.companion.notice(phrase)
        self.companion.duties.start()
        self.companion.safekeeper.start()
        self._start(self.companion.finder.prepare())
        self.connections.start()
        if "problem.settings" not in self._problems:  # the defaults must not undo the user's choice
            self._login.renew()

    def report_failure(self, error: BaseException) -> None:
        """After an exception that nobody expected, nothing can be trusted to watch the arm."""
        has_stopped_work = self.companion.stop(quietly=True)
        self.arm.stop()
        self.help.show_failure(error, has_stopped_work=has_stopped_work)

    async def close(self) -> None:
        self._remember(_LAYOUT_KEY, self.window.saved_layout())
        self._remember_mode()
        self._camera.close()
        self.arm.stop()
        self.voice.stop()
        self.window.show_closing()
        self.modes.show_closing()
        try:
            await self.arm.close_wizards()
            await self.companion.close()
        finally:
            await self.connections.close()
            await self.voice.close()
            await self.episodes.close()
            await self.extras.shut_down()
            self._unsubscribe()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            self.modes.shut_down()
            self.window.shut_down()
            await self.window.settings_dialog.models.profiles.close()
            self.preferences.close()
            if self._database is not None:
                self._database.close()

    def _connect(self) -> None:
        window, companion = self.window, self.companion
        window.quit_wanted.connect(self._quit)
        window.header.stop_pressed.connect(self.arm.stop)
        self.modes.stopped.connect(self.arm.stop)
        window.header.stop_pressed.connect(companion.stop)
        window.header.search_action.triggered.connect(self._open_search)
        window.header.clear_action.triggered.connect(self._offer_clearing)
        window.header.log_action.triggered.connect(self._open_log_folder)
        window.halt_banner.reset_wanted.connect(lambda: self._start(companion.reset()))
        window.chat.said.connect(self._say)
        window.chat.composer.deselected.connect(lambda: companion.select(None))
        window.chat.transcript.older_wanted.connect(self._show_older)
        window.chat.transcript.cancel_wanted.connect(companion.cancel)
        window.chat.transcript.draft.cancel_button.clicked.connect(
            lambda: companion.cancel_reply(CONVERSATION)
        )
        window.chat.task_bar.pause_button.clicked.connect(lambda: companion.pause())
        window.chat.task_bar.resume_button.clicked.connect(lambda: companion.resume())
        window.chat.task_bar.cancel_all_button.clicked.connect(lambda: companion.cancel())
        window.confirmation_dialog.answered.connect(self._confirm)
        window.viewport.thing_clicked.connect(self._select)
        window.viewport.thing_dropped.connect(self._move_thing)
        self.appearance.language_changed.connect(self._follow_language)
        self.preferences.changed.connect(self._apply_settings)
        self.preferences.not_saved.connect(self._report_unsaved)

    def _quit(self) -> None:
        if self.companion.real_arm.status is None:
            self.quit_wanted.set()
        elif self._leaving is None or self._leaving.done():
            self._leaving = self._start(self._leave_real_arm())

    async def _leave_real_arm(self) -> None:
        if await self.arm.deeds.leave_to_quit():
            self.quit_wanted.set()

    def _show_event(self, event: Event) -> None:
        self.window.show_event(event)
        self.modes.show_event(event)
        self.arm.show_event(event)

    def _start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finish)
        return task

    def _finish(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.result()  # hands a failure to the loop's exception handler now, not at garbage collection

    def _say(self, text: str, plan_only: bool, picture: Path | bytes | None) -> None:
        is_spoken = self.voice.note_sending(text)
        self._start(
            self.companion.say(
                text, conversation=CONVERSATION, plan_only=plan_only, picture=picture, is_spoken=is_spoken
            )
        )

    def _confirm(self, confirmation_id: int, approved: bool) -> None:
        self._start(self.companion.confirm(confirmation_id, approved))

    def _select(self, thing_id: str | None) -> None:
        self.companion.select(thing_id)
        if thing_id is not None:
            self.window.chat.composer.field.setFocus()

    def _move_thing(self, thing_id: str, x: float, y: float) -> None:
        self._start(self.companion.move_thing(thing_id, x, y))

    def _show_older(self) -> None:
        shown = len(self.window.chat.transcript.messages)
        messages = self.companion.history(CONVERSATION, limit=HISTORY_PAGE + 1, skip=shown)
        self.window.chat.add_older(messages[-HISTORY_PAGE:], has_more=len(messages) > HISTORY_PAGE)

    def _open_search(self) -> None:
        if self._search is None:
            self._search = SearchDialog(self.appearance, self.companion.finder, self._start, self.window)
        self._search.begin()
        bring_forward(self._search)

    def _offer_clearing(self) -> None:
        question = self.appearance.text("clear.question")
        self.window.notices.ask(question, "clear.action", lambda: self._start(self._clear_history()))

    async def _clear_history(self) -> None:
        await self.companion.clear_long_history(CONVERSATION)
        self.window.chat.clear()
        if self._search is not None:
            self._search.field.clear()

    def _open_log_folder(self) -> None:
        folder = paths.log_path().parent
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(folder)):
            self._report("problem.log_folder", str(folder))

    def _apply_settings(self) -> None:
        settings = self.preferences.settings
        self.appearance.choose(settings.window.language, settings.window.theme)
        self._follow_language()
        self.companion.configure(settings)
        self.companion.set_speed(settings.arm.speed)
        self.window.viewport.set_look(settings.view.shadows, settings.view.skin_folder)
        if settings.models != self._models:  # a client that stays keeps what it has learned of its server
            self._models = settings.models
            choose_models(self.companion, settings)

    def _follow_language(self) -> None:
        self.companion.language = self.appearance.language

    def _recall(self, key: str) -> str:
        if self._database is None:
            return ""
        try:
            return self._database.recall(key) or ""
        except StorageError as error:
            log.warning("%s cannot be read: %s", key, error)
            return ""

    def _remember(self, key: str, value: str) -> None:
        if self._database is None:
            return
        try:
            with self._database.unhurried():
                self._database.remember(key, value)
        except StorageError as error:
            log.warning("%s cannot be saved: %s", key, error)

    def _remember_mode(self) -> None:
        self._remember(_MODE_KEY, self.modes.switcher.saved())

    def _report_unsaved(self, cause: object) -> None:
        self._report("problem.not_saved", cause)

    def _report(self, key: str, cause: object) -> None:
        log.warning("%s: %s", key, cause)
        self.window.notices.tell(self.appearance.text(key, cause=cause))
