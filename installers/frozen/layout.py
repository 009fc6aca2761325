"""Names and places that the build and each system's installer agree on. Needs only the standard library."""

from __future__ import annotations

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
_PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION: str = _PROJECT["version"]
DESCRIPTION: str = _PROJECT["description"]
APPLICATION_ID = "org.deskhand.Deskhand"
OWN_PACKAGES = ("app", "resources", "robot", "scheduler", "vision")


class BuildError(Exception):
    """The build cannot go on. The message says why, and what to do."""


@dataclass(frozen=True)
class Layout:
    output: Path = CHECKOUT

    @property
    def work(self) -> Path:
        return self.output / "build"

    @property
    def dist(self) -> Path:
        return self.output / "dist"

    @property
    def environment(self) -> Path:
        return self.work / "env"

    @property
    def python(self) -> Path:
        return self.environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def icons(self) -> Path:
        """Holds deskhand.ico, deskhand.icns and SIZE.png."""
        return self.work / "icons"

    @property
    def manifest(self) -> Path:
        """Lists, as JSON, everything that PyInstaller has put into the app and where it came from."""
        return self.work / "manifest.json"

    @property
    def app(self) -> Path:
        """The folder that an installer wraps."""
        return self.dist / ("Deskhand.app" if sys.platform == "darwin" else "deskhand")

    @property
    def data(self) -> Path:
        """Where the app keeps its files."""
        return self.app / ("Contents/Resources" if sys.platform == "darwin" else "_internal")

    @property
    def program(self) -> Path:
        """The `deskhand` command. On Windows, deskhandw.exe beside it opens the window with no console."""
        names = {"darwin": "Contents/MacOS/deskhand", "win32": "deskhand.exe"}
        return self.app / names.get(sys.platform, "deskhand")
