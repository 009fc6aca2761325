"""Wraps the built app in an NSIS installer, and signs both if there is a certificate."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from installers.frozen.layout import CHECKOUT, VERSION, BuildError, Layout

_CERTIFICATE = "DESKHAND_SIGNING_THUMBPRINT"  # of one in the user's store, so that no password is passed
_TIMESTAMPS = "http://timestamp.digicert.com"


def check_tools() -> None:
    _tool("makensis", "NSIS/makensis.exe")
    if os.environ.get(_CERTIFICATE):
        _signtool()


def make(layout: Layout) -> Iterator[Path]:
    installer = layout.dist / f"Deskhand-{VERSION}-setup.exe"
    _sign(*layout.app.glob("*.exe"))
    values = {
        "APP": layout.app,
        "ICON": layout.icons / "deskhand.ico",
        "LICENCE": CHECKOUT / "LICENSE",
        "OUTPUT": installer,
        "VERSION": VERSION,
    }
    defined = [f"-D{name}={value}" for name, value in values.items()]
    makensis = [_tool("makensis", "NSIS/makensis.exe"), "-V2", "-WX", "-INPUTCHARSET", "UTF8"]
    subprocess.run([*makensis, *defined, Path(__file__).with_name("deskhand.nsi")], check=True)
    _sign(installer)
    yield installer


def _sign(*files: Path) -> None:
    if thumbprint := os.environ.get(_CERTIFICATE):
        options = ["/sha1", thumbprint, "/fd", "SHA256", "/tr", _TIMESTAMPS, "/td", "SHA256"]
        subprocess.run([_signtool(), "sign", *options, *files], check=True)


def _signtool() -> str:
    return _tool("signtool", "Windows Kits/10/bin/*/x64/signtool.exe")


def _tool(name: str, usual_place: str) -> str:
    programs = Path(os.environ.get("PROGRAMFILES(X86)", "C:/Program Files (x86)"))
    if found := shutil.which(name) or max(programs.glob(usual_place), default=None):
        return str(found)
    raise BuildError(f"{name} is neither on PATH nor at {programs / usual_place}.")
