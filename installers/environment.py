"""The checkout's virtual environment, and the stamp that lets a second start skip the set-up."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from installers.processes import BootstrapError, perform, say, succeeds
from installers.pythons import VERSION_CHECK


class Part(StrEnum):
    """A step of the set-up that is stamped once it is done."""

    RUN_SYSTEM = "run-system"
    RUN_PACKAGES = "run-packages"
    TEST_SYSTEM = "test-system"
    TEST_PACKAGES = "test-packages"


@dataclass(frozen=True)
class Environment:
    root: Path  # of the checkout

    @property
    def folder(self) -> Path:
        return self.root / ".venv"

    def program(self, name: str) -> Path:
        return self.folder / "Scripts" / f"{name}.exe" if os.name == "nt" else self.folder / "bin" / name

    def has(self, part: Part) -> bool:
        """Whether the step was done for these pins, in this place."""
        try:
            stamp = self._stamp(part).read_bytes()
        except OSError:
            return False
        is_whole = self.program("python").exists() and self.program("deskhand").exists()
        return is_whole and not self._unfinished.exists() and stamp == self._fingerprint()

    def record(self, *parts: Part) -> None:
        for part in parts:
            self._stamp(part).write_bytes(self._fingerprint())

    def install(self, *, for_tests: bool) -> None:
        """Install the pinned packages, and the checkout itself in place."""
        if not self._is_sound():
            self._create()
        say("Installing Python packages. This takes a minute or two, once.")
        pip = [str(self.program("python")), "-m", "pip", "--disable-pip-version-check", "install"]
        self._unfinished.touch()  # stays if pip is cut short, which can leave half a package
        worked = perform([*pip, "-c", "constraints.txt", "-e", ".[dev]" if for_tests else "."], self.root)
        self._make_link_relative()
        self._unfinished.unlink()
        if not worked:
            raise BootstrapError(
                "pip could not install the packages; its reason is above. "
                "Check the network and the free disk space, and start again."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make a second start wait for the first one's set-up, where the system has such locks."""
        with (self.root / "constraints.txt").open("rb") as file:
            if sys.platform != "win32":
                import fcntl

                with suppress(OSError):  # some network drives have none
                    fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @property
    def _unfinished(self) -> Path:
        return self.folder / "deskhand-unfinished"

    def _stamp(self, part: Part) -> Path:
        return self.folder / f"deskhand-{part}.stamp"

    def _fingerprint(self) -> bytes:
        sources = ("constraints.txt", "pyproject.toml", "installers/system_packages.py")
        places = (self.root, self.program("python").resolve())
        contents = [*((self.root / name).read_bytes() for name in sources), *map(os.fsencode, places)]
        return hashlib.sha256(b"\0".join(contents)).hexdigest().encode()

    def _is_sound(self) -> bool:
        """Whether the environment can be added to. A moved one cannot: its programs hold their old paths."""
        try:
            was_made_here = str(self.folder).encode() in (self.folder / "pyvenv.cfg").read_bytes()
        except OSError:
            return False
        probe = [str(self.program("python")), "-c", f"import pip._internal.cli.main; {VERSION_CHECK}"]
        return was_made_here and not self._unfinished.exists() and succeeds(probe)

    def _create(self) -> None:
        say(f"{'Repairing' if self.folder.exists() else 'Making'} {self.folder}")
        if self.folder.is_symlink():
            self.folder.unlink()  # what it points to is not ours to clear
        # This script may have been started by the very Python that is about to be cleared away.
        python = getattr(sys, "_base_executable", sys.executable)
        if not perform([python, "-m", "venv", "--clear", str(self.folder)]):
            raise BootstrapError(
                f"{self.folder} could not be made; the reason is above. Check that the folder is writable "
                "and, on Debian or Ubuntu, that python3-venv is installed."
            )

    def _make_link_relative(self) -> None:
        """Python reads a .pth file in the locale's encoding, and does not start if a path is not in it."""
        packages = "Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"
        for link in self.folder.glob(f"{packages}/*deskhand.pth"):
            link.write_text(os.path.relpath(self.root, link.parent) + "\n", encoding="ascii")
