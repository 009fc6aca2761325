"""A Whisper model on this machine: the user's own folder, or one that is downloaded when they ask."""

from __future__ import annotations

import asyncio
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from app.extras.catalogue import VOICE, ExtraError
from app.extras.installation import Presence, Report, Step
from app.extras.worker import SCRIPTS, ScriptError, ScriptWorker
from app.storage import paths
from robot.phrase import Phrase

SCRIPT = SCRIPTS / "transcribe.py"
SIZES = {
    **{size: f"Systran/faster-whisper-{size}" for size in ("tiny", "base", "small", "medium", "large-v3")},
    "turbo": "mobiuslabsgmbh/faster-whisper-large-v3-turbo",
}

_NEEDED_FILES = ("model.bin", "config.json", "tokenizer.json")
_HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_PATIENCE = 120.0  # s without a byte
_MEGABYTE = 1_000_000


@dataclass(frozen=True)
class WhisperModel:
    name: str  # one of SIZES, a hub's "owner/name", or a folder's full path

    @property
    def repository(self) -> str | None:
        """None for a folder."""
        name = SIZES.get(self.name.lower(), self.name)
        return name if _HUB_NAME.fullmatch(name) else None

    @property
    def folder(self) -> Path:
        if self.repository is not None:
            return paths.data_folder() / "speech-models" / self.repository.replace("/", "--")
        return Path.home() / self.name[2:] if self.name.startswith("~/") else Path(self.name)

    def presence(self) -> Presence:
        try:
            is_whole = all((self.folder / file).is_file() for file in _NEEDED_FILES)
        except OSError:
            is_whole = False
        if not (is_whole and self.folder.is_absolute()):
            return Presence.ABSENT
        return Presence.INSTALLED if self.repository else Presence.PROVIDED

    def obstacle(self) -> Phrase | None:
        if self.presence().is_usable:
            return None
        return Phrase(f"voice.error.{'no_model' if self.repository else 'not_a_model'}", model=self.name)

    async def install(self, report: Report) -> None:
        """The files that a broken-off download had finished are not fetched again."""
        if self.repository is None:
            raise ExtraError(Phrase("voice.error.not_a_model", model=self.name))

        def show(progress: dict[str, int]) -> None:
            done, total = progress["done"], progress["total"]
            phrase = Phrase("voice.downloading", done=done // _MEGABYTE, total=total // _MEGABYTE)
            report(Step(phrase, done / max(total, 1)))

        worker = ScriptWorker(VOICE, SCRIPT)
        arguments = {"repository": self.repository, "draft": str(self._draft), "folder": str(self.folder)}
        try:
            await worker.call("download", arguments, patience=_PATIENCE, on_progress=show)
        except ScriptError as error:
            cause = "not_converted" if error.kind == "NotConverted" else "download"
            detail = error.detail.rstrip(".")
            raise ExtraError(Phrase(f"voice.error.{cause}", model=self.repository, detail=detail)) from None
        finally:
            await worker.close()

    async def remove(self) -> None:
        """Never the user's own folder."""
        try:
            for folder in (self.folder, self._draft) if self.repository else ():
                if folder.exists():
                    await asyncio.to_thread(shutil.rmtree, folder)
        except OSError as error:
            raise ExtraError(Phrase("extras.error.disk", folder=self.folder, detail=error)) from None

    @property
    def _draft(self) -> Path:
        return self.folder.with_name(f".{self.folder.name}")
