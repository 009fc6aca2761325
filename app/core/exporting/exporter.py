"""An export in the background, and how it stands, for a front end to show."""

from __future__ import annotations

import logging
from pathlib import Path

from app.core.exporting.export import NothingToExportError, export
from app.extras.background import BackgroundWork
from robot.episodes.export.options import ExportError, OccupiedError, Options
from robot.phrase import Phrase

log = logging.getLogger(__name__)


class Exporter(BackgroundWork):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root
        self.percent: int | None = None  # None while nothing is under way
        self.outcome: Phrase | None = None
        self.problem: Phrase | None = None
        self.remarks: tuple[Phrase, ...] = ()
        self.needs_consent = False  # to replace the data set that is in the way

    def start(self, folder: Path, options: Options) -> None:
        if self._is_idle:
            self.forget()
            self._launch(self._run(folder, options))
            self._show(0)

    def forget(self) -> None:
        """What became of the last one."""
        self.outcome, self.problem, self.remarks, self.needs_consent = None, None, (), False
        self._show(self.percent)

    async def _run(self, folder: Path, options: Options) -> None:
        try:
            if not folder.expanduser().is_absolute():  # noqa: ASYNC240  it reads no disk
                raise ExportError(Phrase("export.error.relative"))
            report = await export(self._root, folder, options, self._advance)
        except OccupiedError:
            self.problem, self.needs_consent = Phrase("export.replace", folder=folder), True
        except NothingToExportError as error:
            self.problem, self.remarks = error.reason, _logged(error.skipped)
        except ExportError as error:
            self.problem = error.reason
        else:
            self.outcome, self.remarks = report.headline, (*report.notes, *_logged(report.skipped))

    def _advance(self, fraction: float) -> None:
        if (percent := int(100 * fraction)) != self.percent:
            self._show(percent)

    def _show_end(self, *, was_cancelled: bool) -> None:
        if was_cancelled:
            self.outcome = Phrase("export.cancelled")
        self._show(None)

    def _show(self, percent: int | None) -> None:
        self.percent = percent
        self._tell_listeners()


def _logged(skipped: dict[str, Phrase]) -> tuple[Phrase, ...]:
    """A window has room to name only a few."""
    if skipped:
        log.warning(
            "The export skipped %s", ", ".join(f"{name} ({why.key})" for name, why in skipped.items())
        )
    return tuple(Phrase("export.skipped", why=why) for why in skipped.values())
