#!/usr/bin/env python3
"""Builds the packaged app for this system, and its installers. See docs/building.md."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from installers.frozen.layout import CHECKOUT, BuildError, Layout
from installers.pythons import SUPPORTED_PYTHONS

if sys.platform == "win32":
    from installers.windows import packages
elif sys.platform == "darwin":
    from installers.macos import packages
else:
    from installers.linux import packages


def prepare(layout: Layout) -> None:
    """An environment with the pinned dependencies and PyInstaller, and nothing that must not be bundled."""
    stamp = layout.environment / "deskhand.stamp"
    pins = b"".join((CHECKOUT / name).read_bytes() for name in ("constraints.txt", "pyproject.toml"))
    wanted = pins + os.fsencode(f"{layout.environment} {sys.version}")
    if not stamp.exists() or stamp.read_bytes() != wanted:
        subprocess.run([sys.executable, "-m", "venv", "--clear", layout.environment], check=True)
    pip: list[str | Path] = [layout.python, "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    subprocess.run([*pip, "--no-compile", "-c", "constraints.txt", ".[build]"], cwd=CHECKOUT, check=True)
    stamp.write_bytes(wanted)


def freeze(layout: Layout) -> None:
    spec = CHECKOUT / "installers" / "frozen" / "deskhand.spec"
    folders: list[str | Path] = ["--workpath", layout.work, "--distpath", layout.dist]
    subprocess.run(
        [layout.python, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN", *folders, spec],
        cwd=CHECKOUT,
        # PyInstaller imports packages to find their modules, and MuJoCo would open a display.
        env=os.environ | {"MUJOCO_GL": "disable", "PYINSTALLER_CONFIG_DIR": str(layout.work / "cache")},
        check=True,
    )
    subprocess.run([layout.python, "-m", "installers.frozen.finish", layout.output], cwd=CHECKOUT, check=True)


def build(layout: Layout, *, only_app: bool) -> None:
    if sys.version_info[:2] not in SUPPORTED_PYTHONS:
        raise BuildError("Start this with the Python to be bundled: 3.11, 3.12 or 3.13.")
    packages.check_tools()
    print(f"Installing the pinned packages in {layout.environment}", flush=True)
    prepare(layout)
    print(f"Building {layout.app}", flush=True)
    freeze(layout)
    for made in () if only_app else packages.make(layout):
        print(f"Made {made} ({made.stat().st_size / 1e6:.0f} MB)", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only-app", action="store_true", help="stop once the app's folder is built")
    parser.add_argument(
        "--output", type=Path, default=CHECKOUT, help="where build/ and dist/ go (default: the checkout)"
    )
    options = parser.parse_args()
    try:
        build(Layout(options.output.resolve()), only_app=options.only_app)
    except (BuildError, OSError, subprocess.CalledProcessError) as error:
        print(f"The build failed: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
