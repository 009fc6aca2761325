"""Runs the real script, venv and pip on a tiny stand-in project that needs no network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from installers import pythons
from installers.environment import Environment, Part
from installers.processes import BootstrapError

ROOT = Path(__file__).parents[2]

pytestmark = [
    pytest.mark.journey,
    pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts"),
]

PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = r"""
import os, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    name, info = "deskhand-1-py3-none-any.whl", "deskhand-1.dist-info"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("_deskhand.pth", os.getcwd())
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: deskhand\nVersion: 1\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/entry_points.txt", "[console_scripts]\ndeskhand = echo:main\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
ECHO = """
import json, os, sys

def main():
    print(json.dumps({"arguments": sys.argv[1:], "folder": os.getcwd(), "input": sys.stdin.read()}))
    return 7
"""


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on PATH, which keeps the machine's package manager out of reach."""
    folder = tmp_path / "programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def checkout(tmp_path, programs, monkeypatch):
    root = tmp_path / "桌面 助手"
    shutil.copytree(ROOT / "installers", root / "installers", ignore=shutil.ignore_patterns("__pycache__"))
    files = {"pyproject.toml": PROJECT, "backend.py": BACKEND, "echo.py": ECHO, "constraints.txt": ""}
    for name, text in files.items():
        (root / name).write_text(text)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.chdir(tmp_path)
    return root


def start(checkout, *arguments, **variables):
    command = [sys.executable, str(checkout / "installers" / "bootstrap.py"), *arguments]
    return subprocess.run(command, input="typed", capture_output=True, text=True, env=os.environ | variables)


def pretend_installed(checkout):
    environment = Environment(checkout)
    environment.program("python").parent.mkdir(parents=True)
    write_program(environment.program("python"), 'echo "$QT_QPA_PLATFORM|$DISPLAY|$*"; exit 5')
    environment.program("deskhand").touch()
    environment.record(*Part)
    return environment


def test_a_checkout_is_set_up_once_and_again_after_a_move(checkout, tmp_path):
    (checkout / ".venv" / "bin").mkdir(parents=True)  # half made
    first = start(checkout, "run", "do", "把 it", "--json")
    assert first.returncode == 7, first.stderr
    echoed = {"arguments": ["do", "把 it", "--json"], "folder": str(tmp_path), "input": "typed"}
    assert json.loads(first.stdout) == echoed

    second = start(checkout, "run", LC_ALL="C")
    assert (second.returncode, second.stderr) == (7, "")

    moved = start(checkout.rename(tmp_path / "桌面"), "run")
    assert moved.returncode == 7, moved.stderr
    assert "Repairing" in moved.stderr


def test_a_failed_install_is_explained_and_tried_again(checkout):
    (checkout / "backend.py").write_text("raise OSError('no network')")
    failed = start(checkout, "run")
    assert (failed.returncode, failed.stdout) == (2, "")
    assert "start again" in failed.stderr.splitlines()[-1]

    (checkout / "backend.py").write_text(BACKEND)
    retried = start(checkout, "run")
    assert retried.returncode == 7
    assert "Repairing" not in retried.stderr


@pytest.mark.parametrize("name", ["constraints.txt", "pyproject.toml", ".venv/deskhand-unfinished"])
def test_a_change_or_an_interruption_voids_the_stamps(checkout, name):
    environment = pretend_installed(checkout)
    assert all(map(environment.has, Part))
    (checkout / name).write_text("# changed")
    assert not any(map(environment.has, Part))


@pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")
def test_tests_run_on_a_private_screen(checkout, programs):
    pretend_installed(checkout)
    without = start(checkout, "test", "-k", "scene", DISPLAY=":0")
    assert (without.returncode, without.stdout) == (
        5,
        "offscreen||-m pytest -n 2 --dist loadgroup -k scene\n",
    )

    write_program(programs / "xauth", "")
    write_program(programs / "xvfb-run", 'echo "$3" >&2; shift 3; DISPLAY=:99 exec "$@"')
    private = start(checkout, "test", DISPLAY=":0")
    assert (private.returncode, private.stdout) == (5, "xcb|:99|-m pytest -n 2 --dist loadgroup\n")
    assert "1600x1000x24" in private.stderr


def test_an_unknown_command_shows_the_usage_and_installs_nothing(checkout):
    result = start(checkout, "rnu")
    assert (result.returncode, result.stdout) == (2, "")
    assert "usage:" in result.stderr
    assert not (checkout / ".venv").exists()


def test_a_working_python_on_the_path_is_found(programs):
    write_program(programs / "python3.13", "exit 127")
    with pytest.raises(BootstrapError, match=r"needs Python 3\.11 to 3\.13"):
        pythons.find_supported_python()
    (programs / "python3.12").symlink_to(sys.executable)
    assert pythons.find_supported_python() == [str(programs / "python3.12")]
