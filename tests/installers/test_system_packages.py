"""Stand-ins for dpkg-query, apt-get and sudo record what would be done to the machine."""

import io
import os
import shutil
import sys

import pytest

from installers import system_packages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="system packages are installed on Linux only")

LISTING = """installed,libglib2.0-0t64,libglib2.0-0 (= 2.80), other
installed,small-font,
config-files,xvfb,
"""
WANTED = ("libglib2.0-0", "big-font|small-font", "xvfb", "xauth")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Sets up an ordinary user's Debian machine, and gives a function that lists the commands run on it."""
    record = tmp_path / "calls"
    record.touch()
    scripts = {
        "dpkg-query": f"printf '{LISTING}'",
        "apt-get": f'echo "apt-get $*" >> "{record}"; echo progress; exit ${{APT_STATUS:-0}}',
        "sudo": f'echo "sudo $1" >> "{record}"; [ "$1" = -n ] && shift; exec "$@"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "env").symlink_to(shutil.which("env"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
    return lambda: record.read_text().splitlines()


def test_root_installs_only_what_is_missing_without_asking(calls, monkeypatch, capfd):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert system_packages.provide(WANTED)
    update, install = calls()
    assert update.endswith("update")
    assert install.endswith("--no-remove xvfb xauth")
    assert capfd.readouterr().out == ""


def test_ci_does_not_wait_for_a_password(calls, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert system_packages.provide(WANTED)
    assert calls()[0] == "sudo -n"


@pytest.mark.parametrize(("answer", "installs"), [("\n", True), ("Y\n", True), ("n\n", False), ("", False)])
def test_a_user_is_asked_first(calls, monkeypatch, capfd, answer, installs):
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    assert system_packages.provide(WANTED)
    assert bool(calls()) == installs
    assert ("sudo apt-get install xvfb xauth" in capfd.readouterr().err) != installs


def test_piped_input_is_no_answer(calls):
    assert not system_packages.provide(WANTED)
    assert (calls(), sys.stdin.read()) == ([], "y\n")


def test_a_failed_install_is_not_fatal_and_stays_open(calls, monkeypatch, capfd):
    monkeypatch.setenv("CI", "true")
    monkeypatch.setenv("APT_STATUS", "100")
    assert not system_packages.provide(WANTED)
    assert "sudo apt-get install xvfb xauth" in capfd.readouterr().err


def test_the_venv_package_is_added_when_python_lacks_it(calls, monkeypatch):
    monkeypatch.setenv("CI", "true")
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    system_packages.provide(())
    assert calls()[-1].endswith(f"python3.{sys.version_info.minor}-venv")


def test_nothing_happens_when_nothing_is_missing(calls, capfd):
    assert system_packages.provide(WANTED[:2])
    assert (calls(), capfd.readouterr().err) == ([], "")
