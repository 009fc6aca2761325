"""`deskhand chat`: the window's conversation in a terminal, in real time."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable

import click

from app.cli.shared import open_database, read_scene, read_settings
from app.core.assembly import live_companion
from app.core.companion import Companion
from app.core.events import Activity, Event, Message, Notice, Progress, Role, TaskCard
from app.core.wording import Wording, as_plain_text, terminal_language
from app.storage.database import Database
from app.storage.settings import Settings
from robot.language.controls import Control, read_control
from robot.phrase import Language

_QUIT_WORDS = ("quit", "exit", "退出")


def run_chat(scene: str | None, perception: str | None = None, instead_of_window: str | None = None) -> int:
    try:
        settings = read_settings()
    except click.ClickException as error:
        click.echo(error.message, err=True)
        settings = Settings()
    things = read_scene(scene or settings.desk.scene)
    chosen = settings.window.language
    wording = Wording(terminal_language() if chosen == "system" else Language(chosen))
    if instead_of_window is not None:
        click.echo(wording.text("terminal.instead", problem=instead_of_window), err=True)

    async def converse(database: Database) -> None:
        companion = live_companion(things, settings, database)
        if perception is not None:
            companion.eyes.by_camera = perception == "camera"
        companion.language = wording.language
        click.echo(wording.text("terminal.welcome"))
        await _Terminal(companion).run()

    with open_database(is_needed=False) as database:
        asyncio.run(converse(database))
    return 0


class _Terminal:
    """A person may type while the arm moves. Piped lines wait their turn, apart from Stop."""

    def __init__(self, companion: Companion) -> None:
        self._companion = companion
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._saying: set[asyncio.Task[object]] = set()
        self._step_shown = ""

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        self._companion.subscribe(self._show)
        self._companion.offer_unfinished()
        self._companion.duties.start()
        self._companion.safekeeper.start()
        signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(self._interrupt))
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(self._abandon))

        def pass_on(line: str | None) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._hear, line)

        threading.Thread(target=_read_lines, args=(pass_on,), daemon=True).start()
        try:
            while (line := await self._lines.get()) is not None:
                await self._companion.say(line)
        finally:
            await self._companion.close()

    def _hear(self, line: str | None) -> None:
        if line is None or line.casefold() in _QUIT_WORDS:
            self._lines.put_nowait(None)
        elif line and (sys.stdin.isatty() or read_control(line) is Control.STOP):
            self._forget_waiting_lines()
            task: asyncio.Task[object] = asyncio.create_task(self._companion.say(line))
            self._saying.add(task)
            task.add_done_callback(self._saying.discard)
        elif line:
            self._lines.put_nowait(line)

    def _interrupt(self) -> None:
        """Ctrl+C is the Stop button while there is something to stop, and otherwise quits."""
        if self._companion.activity.activity in (Activity.PLANNING, Activity.WAITING, Activity.MOVING):
            self._forget_waiting_lines()
            self._companion.stop()
        else:
            self._abandon()

    def _abandon(self) -> None:
        self._forget_waiting_lines()
        self._companion.cancel()
        self._lines.put_nowait(None)

    def _forget_waiting_lines(self) -> None:
        waiting = [self._lines.get_nowait() for _ in range(self._lines.qsize())]
        if None in waiting:
            self._lines.put_nowait(None)

    def _show(self, event: Event) -> None:
        match event:
            case Message(role=Role.ASSISTANT | Role.SIGHT):
                choices = f" [{' / '.join(event.choices)}]" if event.choices else ""
                click.secho(as_plain_text(event.text) + choices, bold=True)
            case Notice():
                click.echo(event.text, err=True)
            case TaskCard():
                label = next((step.label for step in event.steps if step.progress is Progress.RUNNING), "")
                if label and label != self._step_shown:
                    click.secho(f"  … {label}", dim=True)
                self._step_shown = label


def _read_lines(deliver: Callable[[str | None], None]) -> None:
    # Through a handle of its own: Python cannot shut down while a thread holds the lock of sys.stdin.
    if sys.stdin is not None:
        handle = os.fdopen(os.dup(sys.stdin.fileno()), encoding=sys.stdin.encoding, errors="replace")
        with contextlib.suppress(OSError), handle as lines:  # the terminal may hang up
            for line in lines:
                deliver(line.strip())
    deliver(None)
