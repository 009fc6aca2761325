import configparser
import plistlib
import shlex
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from app.autostart import set_autostart

FROM_SOURCE = [sys.executable, "-P", "-m", "app.cli", "--ball"]


@pytest.fixture(autouse=True)
def user(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "DESKHAND_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def install(monkeypatch, program):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", program)


def exec_line(path):
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(path, encoding="utf-8")
    return entry["Desktop Entry"]["Exec"]


def test_the_desktop_entry_follows_the_program_and_keeps_the_desktops_own_switch(user, monkeypatch):
    path = user / ".config/autostart/org.deskhand.Deskhand.desktop"
    set_autostart(False, "linux")
    assert not path.parent.exists()
    set_autostart(True, "linux")
    assert shlex.split(exec_line(path)) == FROM_SOURCE

    path.write_text(path.read_text() + "Hidden=true\n")
    set_autostart(True, "linux")
    assert "Hidden=true" in path.read_text()

    install(monkeypatch, "/opt/my $apps 100%/deskhand")
    set_autostart(True, "linux")
    assert exec_line(path) == r'"/opt/my \\$apps 100%%/deskhand" --ball'
    set_autostart(False, "linux")
    assert not path.exists()


def test_another_data_folder_has_its_own_entry(user, monkeypatch):
    set_autostart(True, "linux")
    (usual,) = user.glob(".config/autostart/*")
    monkeypatch.setenv("DESKHAND_HOME", str(user / "另一个 desk"))
    set_autostart(True, "linux")
    (other,) = set(usual.parent.iterdir()) - {usual}
    assert shlex.split(exec_line(other)) == [*FROM_SOURCE, "--home", str(user / "另一个 desk")]
    set_autostart(False, "linux")
    assert list(usual.parent.iterdir()) == [usual]


def test_the_launch_agent_runs_the_app(user, monkeypatch):
    install(monkeypatch, "/Applications/Deskhand.app/Contents/MacOS/deskhand")
    set_autostart(True, "darwin")
    path = user / "Library/LaunchAgents/org.deskhand.Deskhand.plist"
    agent = plistlib.loads(path.read_bytes())
    assert (agent["ProgramArguments"], agent["RunAtLoad"]) == ([sys.executable, "--ball"], True)
    set_autostart(False, "darwin")
    assert not path.exists()


def test_the_run_value_opens_no_console(monkeypatch):
    values = {}

    def delete(_key, name):
        if values.pop(name, None) is None:
            raise FileNotFoundError

    registry = SimpleNamespace(
        HKEY_CURRENT_USER=0,
        REG_SZ=1,
        CreateKey=lambda *_: nullcontext(),
        SetValueEx=lambda _key, name, _reserved, _kind, line: values.update({name: line}),
        DeleteValue=delete,
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    set_autostart(False, "win32")
    monkeypatch.setattr(sys, "executable", "venv/python.exe")
    set_autostart(True, "win32")
    assert values["Deskhand"].endswith("pythonw.exe -P -m app.cli --ball")
    install(monkeypatch, "My Programs/deskhand.exe")
    set_autostart(True, "win32")
    assert values["Deskhand"].endswith('deskhandw.exe" --ball')
    install(monkeypatch, "long" * 70 + "/deskhand.exe")
    with pytest.raises(OSError, match="too long"):
        set_autostart(True, "win32")
    set_autostart(False, "win32")
    assert values == {}


@pytest.mark.journey
def test_the_entrys_command_reaches_its_data_folder(user):
    command = [*FROM_SOURCE[:-1], "--home", str(user / "desk"), "checklist", "--json"]
    subprocess.run(command, check=True, capture_output=True)
    assert (user / "desk" / "deskhand.sqlite3").exists()
