"""Reads what the window starts from. Whatever is broken is reported, kept, and done without."""

from __future__ import annotations

from dataclasses import dataclass

from app.storage import paths
from app.storage.database import Database, StorageError
from app.storage.settings import Settings
from app.storage.settings_file import SettingsError, load_settings
from robot.world.scene import DEFAULT_SCENE, SceneError, load_scene
from robot.world.things import Thing


@dataclass(frozen=True)
class Startup:
    settings: Settings
    database: Database | None
    scene: str  # a preset's name or a file's path
    things: tuple[Thing, ...]
    problems: dict[str, str]  # the cause of each, by the key of its words


def read_startup(scene: str | None) -> Startup:
    """`scene` takes the place of the one in the settings."""
    problems = {}
    try:
        settings = load_settings(paths.settings_path())
    except SettingsError as error:
        settings = Settings()
        problems["problem.settings"] = str(error)
    try:
        database = Database(paths.database_path())
    except StorageError as error:
        database = None
        problems["problem.database"] = str(error)
    scene = scene or settings.desk.scene
    try:
        things = load_scene(scene)
    except SceneError as error:
        scene, things = DEFAULT_SCENE, load_scene(DEFAULT_SCENE)
        problems["problem.first_scene"] = str(error)
    return Startup(settings, database, scene, things, problems)
