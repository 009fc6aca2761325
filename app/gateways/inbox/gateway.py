"""Takes the commands that are appended to a file, and appends their outcomes to another."""

from __future__ import annotations

from pathlib import Path

from app.core.bus.envelope import Receipt
from app.core.companion import Companion
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.gateway import Health, Report, Standing
from app.gateways.inbox.backlog import Backlog
from app.gateways.inbox.reader import Entry, Reader
from app.gateways.inbox.results import Results
from app.gateways.views import Json, receipt_view
from app.storage.paths import data_folder
from app.storage.sections.inbox import InboxSettings
from robot.phrase import Phrase


def inbox_path(settings: InboxSettings) -> Path:
    return data_folder() / Path(settings.path.strip() or "inbox.jsonl").expanduser()


class InboxGateway:
    def __init__(self, companion: Companion, settings: InboxSettings, report: Report) -> None:
        self._companion, self._report = companion, report
        self._path = inbox_path(settings)
        self._results = Results(self._path, self._note_writing)
        self._backlog = Backlog(companion, self._note_end, self._note_fault)
        self._reader: Reader | None = None
        self._unreadable: str | None = None
        self._unwritable: str | None = None
        self._last_fault: Phrase | None = None

    async def start(self) -> None:
        self._reader = Reader(self._path, self._take, self._note_reading)

    async def close(self) -> None:
        if self._reader is not None:
            await self._reader.close()
        await self._backlog.close()
        await self._results.close()

    def _take(self, entries: list[Entry]) -> None:
        self._last_fault = None
        commands = []
        for entry in entries:
            if isinstance(entry.content, Phrase):
                self._note_fault(entry.number, entry.content)
            else:
                commands.append((entry.number, entry.content.envelope(Origin.INBOX)))
        self._backlog.add(commands)

    def _note_end(self, number: int, receipt: Receipt) -> None:
        self._record(number, receipt_view(receipt))

    def _note_fault(self, number: int, fault: Phrase) -> None:
        self._last_fault = Phrase("inbox.skipped", number=number, fault=fault)
        self._record(number, {"error": Wording(self._companion.language).say(self._last_fault)})

    def _record(self, number: int, fields: Json) -> None:
        now = self._companion.clock.now().isoformat(timespec="milliseconds")
        self._results.add({"line": number, "at": now, **fields})

    def _note_reading(self, problem: str | None) -> None:
        self._unreadable = problem
        self._report(self._standing())

    def _note_writing(self, problem: str | None) -> None:
        self._unwritable = problem
        self._report(self._standing())

    def _standing(self) -> Standing:
        if self._unreadable:
            return Standing(Health.DOWN, Phrase("inbox.unreadable", path=self._path, cause=self._unreadable))
        if self._unwritable:
            return Standing(
                Health.UP, Phrase("inbox.unwritable", path=self._results.path, cause=self._unwritable)
            )
        return Standing(Health.UP, self._last_fault or Phrase("inbox.reading", path=self._path))
