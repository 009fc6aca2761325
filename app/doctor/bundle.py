"""The support bundle: one zip file with the findings, the system, the settings and the logs."""

from __future__ import annotations

import asyncio
import io
import json
import os
import platform
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from importlib import metadata
from pathlib import Path

from app.core.wording import WordedError, Wording
from app.doctor.apart import apart
from app.doctor.findings import Report, as_json
from app.doctor.redaction import HIDDEN, SECRET_NAME, Redactor
from app.doctor.storage import read_only
from app.gateways.redis.password import load_password
from app.gateways.web.tokens import token_path
from app.packaged import is_frozen
from app.storage import paths
from app.storage.files import write_atomically
from app.storage.secrets import SecretsError, load_key
from app.storage.settings import Settings
from robot.phrase import Language, Phrase
from vision.worker import WorkerError

VERSION = 1
_PACKAGES = ("deskhand", "pyside6-essentials", "mujoco-core", "numpy", "openai", "mss", "pyserial", "keyring")
_VARIABLES = ("LANG", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "QT_QPA_PLATFORM", "QT_SCALE_FACTOR")
_OWN_WORDS = (("heartbeat", "prompt"), ("screen", "excluded_windows"))  # settings
_RECENT_MESSAGES = 2000
_SHORTEST_MESSAGE = 8  # bytes; to hide "stop" or "yes" would only riddle the log


class BundleError(WordedError):
    """The bundle was not saved."""


def bundle_in(folder: Path) -> Path:
    return folder / f"deskhand-support-{datetime.now():%Y%m%d-%H%M%S}.zip"


async def save_bundle(target: Path, report: Report, settings: Settings) -> None:
    """Raises BundleError."""
    findings = as_json(report, Wording(Language.ENGLISH))
    keys = await asyncio.to_thread(_saved_keys, settings)
    try:
        await apart(_write, target, findings, settings, keys)
    except (OSError, WorkerError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise BundleError(Phrase("doctor.bundle.failed", path=target, cause=cause)) from error


def _saved_keys(settings: Settings) -> list[str]:
    keys: list[str | None] = []
    with suppress(SecretsError):
        keys.append(load_password(settings.redis.url))
    for name in settings.models.profiles:
        with suppress(SecretsError):
            keys.append(load_key(name))
    return [str(key) for key in keys if key]


def _write(target: Path, findings: dict[str, object], settings: Settings, keys: list[str]) -> None:
    redactor = Redactor([*keys, *_other_secrets(), *_conversation()])
    parts = {"findings": findings, "system": _system(), "settings": _without_own_words(settings)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, part in parts.items():
            bundle.writestr(f"{name}.json", json.dumps(redactor.value(part), indent=2))
        for log in sorted(paths.log_path().parent.glob("*.log*")):
            with suppress(OSError):  # it may just have been rotated
                text = log.read_text(encoding="utf-8", errors="replace")
                bundle.writestr(f"logs/{log.name}", redactor.log(text))
    write_atomically(target, content.getvalue())


def _other_secrets() -> Iterator[str]:
    yield from (value for name, value in os.environ.items() if SECRET_NAME.search(name))
    with suppress(OSError):
        yield token_path().read_text(encoding="utf-8", errors="replace")


def _conversation() -> list[str]:
    """Deskhand logs none of it on purpose, but another program's complaint may quote it."""
    query = "SELECT text FROM messages ORDER BY id DESC LIMIT ?"
    try:
        with closing(read_only(paths.database_path())) as database:
            texts = [str(text) for (text,) in database.execute(query, (_RECENT_MESSAGES,))]
    except sqlite3.Error:
        return []
    return [line for text in texts for line in text.splitlines() if len(line.encode()) >= _SHORTEST_MESSAGE]


def _without_own_words(settings: Settings) -> dict[str, object]:
    values = settings.model_dump(mode="json")
    for table, name in _OWN_WORDS:
        values[table][name] = values[table][name] and HIDDEN
    return values


def _system() -> dict[str, object]:
    versions = {}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {
        "version": VERSION,
        "system": [platform.system(), platform.release(), platform.machine()],
        "python": platform.python_version(),
        "packaged": is_frozen(),
        "packages": versions,
        "environment": {name: os.environ[name] for name in _VARIABLES if name in os.environ},
    }
