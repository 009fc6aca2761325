"""One export, from the choice of episodes to the finished folder. It never holds up the loop."""

from __future__ import annotations

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from app.core.exporting.filming import PATIENCE, Filming
from app.extras.catalogue import EXPORT, ExtraError
from app.extras.environment import Environment
from app.extras.installation import Presence
from app.extras.worker import SCRIPTS, ScriptError, ScriptWorker
from robot.arm.hardware.units import JOINT_NAMES
from robot.episodes.export.clips import Clip, Selection, rows_of, select
from robot.episodes.export.destination import Destination, cannot_write
from robot.episodes.export.options import ExportError, Options
from robot.episodes.export.provenance import write_provenance
from robot.episodes.folder import EpisodeError
from robot.phrase import Phrase
from vision.worker import WorkerError

ROBOT_TYPE = "so_follower"

_DISK_ERRORS = ("OSError", "PermissionError", "FileNotFoundError")

_Take = tuple[bytes, list[dict[str, Any]]]  # a clip's rows, and its video from each camera


@dataclass(frozen=True)
class Report:
    folder: Path
    episodes: int
    frames: int
    tasks: int
    cameras: tuple[str, ...]
    skipped: dict[str, Phrase]  # why, by the episode's id
    notes: tuple[Phrase, ...]

    @property
    def headline(self) -> Phrase:
        return Phrase("export.done", folder=self.folder, episodes=self.episodes, frames=self.frames)


class NothingToExportError(ExportError):
    def __init__(self, skipped: dict[str, Phrase]) -> None:
        super().__init__(Phrase("export.error.all_skipped" if skipped else "export.error.none_chosen"))
        self.skipped = skipped


async def export(
    root: Path, folder: Path, options: Options, on_progress: Callable[[float], None] = lambda _: None
) -> Report:
    """`root` holds the episodes. Raises ExportError; that, or a cancel, leaves `folder` as it was."""
    destination = await asyncio.to_thread(Destination, folder, overwrite=options.overwrite)
    selection = await asyncio.to_thread(select, root, options)
    if not selection.clips:
        raise NothingToExportError(selection.skipped)
    if not await asyncio.to_thread(_is_installed):
        raise ExportError(Phrase("export.error.no_extra"))
    try:
        await _to_its_end(destination.claim)
        clips = await _Draft(selection, destination, options, on_progress).write()
        await _to_its_end(lambda: write_provenance(destination.draft, clips, options.unit))
        await _to_its_end(destination.publish)
    except OSError as error:
        raise ExportError(cannot_write(destination.folder, error)) from error
    except WorkerError as error:
        raise ExportError(Phrase("export.error.pictures", cause=str(error).rstrip("."))) from error
    except ExtraError as error:
        if isinstance(error, ScriptError) and error.kind in _DISK_ERRORS:
            raise ExportError(cannot_write(destination.folder, _gist(error.detail))) from error
        raise ExportError(error.reason) from error
    finally:
        await _to_its_end(destination.release)
    frames, tasks = sum(clip.length for clip in clips), len({clip.task for clip in clips})
    notes = (*selection.notes, *_notes_on(clips))
    return Report(destination.folder, len(clips), frames, tasks, selection.cameras, selection.skipped, notes)


class _Draft:
    """Prepares a few clips ahead, and adds each in its turn, so that a skipped one leaves no gap."""

    def __init__(
        self,
        selection: Selection,
        destination: Destination,
        options: Options,
        on_progress: Callable[[float], None],
    ) -> None:
        self._selection, self._destination, self._options = selection, destination, options
        self._on_progress = on_progress
        self._done, self._total = (
            0,
            sum(clip.length for clip in selection.clips) * (len(selection.cameras) or 1),
        )
        self._filming = Filming(options, self._count)
        self._writer = ScriptWorker(EXPORT, SCRIPTS / "lerobot_dataset.py", idle_seconds=math.inf)
        self._ahead: deque[tuple[Clip, asyncio.Task[_Take]]] = deque()
        self._added: list[Clip] = []

    async def write(self) -> list[Clip]:
        """Those that went in."""
        async with AsyncExitStack() as stack:
            for end in (self._writer.close, self._filming.close, self._drop_what_is_ahead):
                stack.push_async_callback(end)
            layout = {"fps": self._options.rate, "joints": JOINT_NAMES, "cameras": self._selection.cameras}
            await self._writer.call(
                "begin", {"folder": str(self._destination.draft), **layout}, patience=PATIENCE
            )
            await self._filming.settle_sizes(self._selection)
            for number, clip in enumerate(self._selection.clips):
                self._ahead.append((clip, asyncio.create_task(self._prepare(clip, number))))
                if len(self._ahead) > self._filming.at_a_time:
                    await self._add_next()
            while self._ahead:
                await self._add_next()
            if not self._added:
                raise NothingToExportError(self._selection.skipped)
            await self._writer.call("finish", {"robot_type": ROBOT_TYPE}, patience=PATIENCE)
        return self._added

    async def _prepare(self, clip: Clip, number: int) -> _Take:
        rows = await asyncio.to_thread(rows_of, clip, self._options.unit)
        if not self._selection.cameras:
            self._count(clip.length)
        try:
            async with asyncio.TaskGroup() as group:
                parts = [
                    group.create_task(
                        self._filming.film(clip, camera, self._destination.scraps / f"{number}-{camera}.mp4")
                    )
                    for camera in self._selection.cameras
                ]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return rows.tobytes(), [part.result() for part in parts]

    async def _add_next(self) -> None:
        clip, preparing = self._ahead[0]
        try:
            rows, parts = await preparing
        except EpisodeError as error:
            self._selection.skipped[clip.id] = error.reason
        else:
            await self._writer.call(
                "add_episode", {"task": clip.task, "parts": parts}, rows, patience=PATIENCE
            )
            self._added.append(clip)
        self._ahead.popleft()

    async def _drop_what_is_ahead(self) -> None:
        tasks = [task for _, task in self._ahead]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _count(self, frames: int) -> None:
        self._done += frames
        self._on_progress(self._done / self._total)


def _is_installed() -> bool:
    """Our own Python may have pyarrow for another reason, and so without PyAV."""
    presence = Environment(EXPORT).presence()
    return find_spec("av") is not None if presence is Presence.PROVIDED else presence.is_usable


async def _to_its_end(work: Callable[[], None]) -> None:
    """On a thread. A cancel waits for it, so that nothing tidies up under its hands."""
    running = asyncio.get_running_loop().run_in_executor(None, work)
    try:
        await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.gather(running, return_exceptions=True)
        raise


def _gist(detail: str) -> str:
    """The system's own words, which Python, Arrow and PyAV each wrap differently."""
    return detail.rpartition("] ")[2].partition(": '")[0]


def _notes_on(clips: list[Clip]) -> list[Phrase]:
    """What someone who trains on the data set would want to know."""
    failures, simulated = sum(not clip.is_success for clip in clips), sum(clip.is_simulated for clip in clips)
    notes = [Phrase("export.note.failures", count=failures)] if failures else []
    if 0 < simulated < len(clips):
        notes.append(Phrase("export.note.mixed", simulated=simulated, real=len(clips) - simulated))
    return notes
