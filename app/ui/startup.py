"""Reads what the window starts from. Whatever is broken is reported, kept, and done without."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

from app.storage import paths
from app.storage.backups import Backups
from app.storage.database import Database, StorageError
from app.storage.errors import DamagedError
from app.storage.settings import Settings
from app.storage.settings_file import SettingsError, load_settings
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase
from robot.world.scene import DEFAULT_SCENE, SceneError, load_scene
from robot.world.things import Thing


@dataclass(frozen=True)
class Startup:
    settings: Settings
    database: Database | None
    scene: str  # a preset's name or a file's path
    things: tuple[Thing, ...]
    problems: dict[str, object]  # the cause of each, by the key of its words
    news: tuple[Phrase, ...] = ()  # what was done about a damaged database


def is_first_run() -> bool:
    """Ask before `read_startup`, which makes the database."""
    return not any(map(os.path.lexists, (paths.settings_path(), paths.database_path())))


def read_startup(scene: str | None) -> Startup:
    """`scene` takes the place of the one in the settings."""
    problems: dict[str, object] = {}
    try:
        settings = load_settings(paths.settings_path())
    except SettingsError as error:
        settings = Settings()
        problems["problem.settings"] = error
    try:
        database = Database(paths.database_path())
    except StorageError as error:
        database = None
        problems["problem.database"] = error
    scene = scene or settings.desk.scene
    try:
        things = load_scene(scene)
    except SceneError as error:
        scene, things = DEFAULT_SCENE, load_scene(DEFAULT_SCENE)
        problems["problem.first_scene"] = error.reason
    return Startup(settings, database, scene, things, problems)


async def recovered(startup: Startup, scene: str | None) -> Startup:
    """If the database is damaged, asks what to do about it, and reads everything anew."""
    if not isinstance(startup.problems.get("problem.database"), DamagedError):
        return startup
    from app.ui.dialogs.recovery import RecoveryDialog

    appearance = Appearance(startup.settings.window.language, startup.settings.window.theme)
    dialog = RecoveryDialog(appearance, Backups(paths.database_path()))
    news = await dialog.ask()
    dialog.deleteLater()
    appearance.deleteLater()
    return replace(read_startup(scene), news=tuple(news)) if news else startup
