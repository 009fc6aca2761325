"""The terminal of `deskhand serve`: its log, and the questions that it puts to the person there."""

from __future__ import annotations

import asyncio
import contextlib
import os
import queue
import signal
import sys
import threading
from collections.abc import Coroutine
from typing import Literal, TextIO

from app.cli.printing import printable
from app.core.companion import Companion
from app.core.events import ActivityChanged, Confirmation, ConfirmationClosed, Event, Message, Notice, Role
from app.core.wording import Wording, as_plain_text
from robot.language.controls import Control, read_control
from robot.phrase import Phrase

_MOST_UNWRITTEN = 10_000  # entries
_LAST_WORDS = 2.0  # s
READING_TIME = 1.0  # s; a yes that comes sooner was meant for the question before


def has_terminal() -> bool:
    """Whether a person can type here. A job in the background of a shell cannot read its terminal."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True


class Journal:
    """Writes on a thread of its own: a pipe that nobody reads must not halt the arm."""

    def __init__(self, companion: Companion) -> None:
        self._companion = companion
        self._entries: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._keep_writing, name="journal", daemon=True)
        self._writer.start()
        companion.subscribe(self._show)

    def tell(self, *phrases: Phrase) -> None:
        self.write(Wording(self._companion.language).say(*phrases))

    def write(self, text: str) -> None:
        if self._entries.qsize() < _MOST_UNWRITTEN:
            # Only an entry starts at the margin, so no sender can forge one.
            lines = printable(text).replace("\n", "\n    ")
            self._entries.put(f"{self._companion.clock.now():%Y-%m-%d %H:%M:%S}  {lines}\n")

    def close(self) -> None:
        self._entries.put(None)
        self._writer.join(_LAST_WORDS)

    def _show(self, event: Event) -> None:
        match event:
            case Message(role=Role.USER):
                self.write(f"{event.conversation.rstrip(':')} > {event.text}")
            case Message(role=Role.SIGHT) if not sys.stdout.isatty():  # a log is kept, and passed around
                self.tell(Phrase("serve.sight_withheld"))
            case Message():
                self.write(f"{event.conversation.rstrip(':')} < {as_plain_text(event.text)}")
            case Notice(text=text) | ActivityChanged(detail=text) if text:
                self.write(text)

    def _keep_writing(self) -> None:
        with contextlib.suppress(OSError), _own_handle(sys.stdout, "w") as output:
            while (entry := self._entries.get()) is not None:
                output.write(entry)
                output.flush()


class Attendant:
    """Speaks for the person at the terminal. It puts one question at a time; any other line is chat."""

    def __init__(self, companion: Companion, journal: Journal) -> None:
        self._companion, self._journal = companion, journal
        self._questions: list[Confirmation] = []  # the first is on show
        self._readable_at = 0.0
        self._tasks: set[asyncio.Task[object]] = set()
        companion.subscribe(self._note)
        companion.offer_to_ask()

    def listen(self) -> None:
        if sys.platform != "win32":  # or being put in the background would suspend the whole app
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        threading.Thread(target=self._keep_reading, args=(asyncio.get_running_loop(),), daemon=True).start()

    def hear(self, line: str) -> None:
        answer = read_control(line)
        if not self._questions or answer not in (Control.YES, Control.NO):
            self._start(self._companion.say(line))
        elif answer is Control.YES and self._companion.clock.monotonic() < self._readable_at:
            self._journal.tell(Phrase("serve.too_soon"))
        else:
            self._start(self._companion.confirm(self._questions[0].id, answer is Control.YES))

    def _note(self, event: Event) -> None:
        shown = self._questions[:1]
        if isinstance(event, Confirmation):
            self._questions.append(event)
        elif isinstance(event, ConfirmationClosed):
            self._questions = [each for each in self._questions if each.id != event.id]
            if self._questions[:1] != shown:
                self._readable_at = self._companion.clock.monotonic() + READING_TIME
        if self._questions and self._questions[:1] != shown:
            self._put(self._questions[0])

    def _put(self, question: Confirmation) -> None:
        text = Wording(self._companion.language).text
        steps = (f"{number}. {step}" for number, step in enumerate(question.steps, 1))
        prompt = text("serve.question", seconds=question.seconds)
        self._journal.write("\n".join((text("ui.confirm.title"), *question.reasons, *steps, prompt)))

    def _start(self, work: Coroutine[object, object, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _keep_reading(self, loop: asyncio.AbstractEventLoop) -> None:
        # The terminal may hang up, or the loop close.
        with contextlib.suppress(OSError, RuntimeError), _own_handle(sys.stdin, "r") as lines:
            for line in filter(None, map(str.strip, lines)):
                loop.call_soon_threadsafe(self.hear, line)


def _own_handle(stream: TextIO, mode: Literal["r", "w"]) -> TextIO:
    """For a thread: Python cannot shut down while one holds the lock of a standard stream."""
    return os.fdopen(os.dup(stream.fileno()), mode, encoding=stream.encoding, errors="replace")
