"""Keeps duties, their progress and their runs in the database."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from app.storage.database import Database, StorageError
from app.storage.records import decode, encode
from robot.phrase import Phrase
from scheduler.duty import Duty, Progress, Run

RUNS_KEPT = 100  # for each duty


class DutyStore:
    def __init__(self, database: Database, report: Callable[[StorageError], None]) -> None:
        self._database, self._report = database, report

    def load(self) -> list[tuple[Duty, Progress]]:
        """A damaged duty is reported and left in the file."""
        duties = []
        for name, body, progress in self._database.execute(
            "SELECT id, body, progress FROM duties ORDER BY rowid"
        ):
            try:
                duties.append((decode(Duty, body), decode(Progress, progress)))
            except ValueError:
                self._report(StorageError(Phrase("storage.entry.duty", name=name, path=self._database.path)))
        return duties

    def save(self, duty: Duty, progress: Progress | None) -> None:
        if progress is None:
            self._database.execute("UPDATE duties SET body = ? WHERE id = ?", encode(duty), duty.id)
        else:
            self._database.execute(
                "INSERT INTO duties (id, body, progress) VALUES (?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET body = excluded.body, progress = excluded.progress",
                duty.id,
                encode(duty),
                encode(progress),
            )

    def delete(self, duty_id: str) -> None:
        """Its runs stay until `drop_orphans`, so that the deletion can be undone."""
        self._database.execute("DELETE FROM duties WHERE id = ?", duty_id)

    def drop_orphans(self) -> None:
        self._database.execute("DELETE FROM duty_runs WHERE duty_id NOT IN (SELECT id FROM duties)")

    def history(self, duty_id: str) -> list[Run]:
        rows = self._database.execute(
            "SELECT body FROM duty_runs WHERE duty_id = ? ORDER BY id DESC", duty_id
        )
        try:
            return [decode(Run, body) for (body,) in rows]
        except ValueError:
            raise StorageError(Phrase("storage.entry.duty_runs", name=duty_id)) from None

    def record(self, progress: Mapping[str, Progress], runs: Sequence[Run]) -> bool:
        try:
            with self._database.transaction():
                for duty_id, each in progress.items():
                    self._database.execute(
                        "UPDATE duties SET progress = ? WHERE id = ?", encode(each), duty_id
                    )
                for run in runs:
                    self._add(run)
        except StorageError as error:
            self._report(error)
            return False
        return True

    def _add(self, run: Run) -> None:
        self._database.execute(
            "INSERT INTO duty_runs (duty_id, body) VALUES (?, ?)", run.duty_id, encode(run)
        )
        self._database.execute(
            "DELETE FROM duty_runs WHERE id IN"
            " (SELECT id FROM duty_runs WHERE duty_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            run.duty_id,
            RUNS_KEPT,
        )
