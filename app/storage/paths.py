"""Where Deskhand keeps things. Nothing is created until something is saved."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import PlatformDirs

HOME_VARIABLE = "DESKHAND_HOME"

_SYSTEM = PlatformDirs("deskhand", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home).expanduser().absolute() if home else None


def data_folder() -> Path:
    return _home() or _SYSTEM.user_data_path


def settings_path() -> Path:
    return (_home() or _SYSTEM.user_config_path) / "settings.toml"


def database_path() -> Path:
    return data_folder() / "deskhand.sqlite3"


def log_path(name: str = "deskhand") -> Path:
    home = _home()
    return (home / "logs" if home else _SYSTEM.user_log_path) / f"{name}.log"


def episodes_folder() -> Path:
    return data_folder() / "episodes"
