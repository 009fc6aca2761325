import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from app.core.wording import Wording
from robot.arm.feetech import ports
from robot.arm.feetech.errors import LinkError, PortError, PortTrouble
from robot.arm.feetech.ports import list_ports, open_bus
from robot.phrase import Language

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's pseudo-terminals and /proc")
NOBODY = 65534


@pytest.fixture
def terminal():
    master, slave = os.openpty()
    yield os.ttyname(slave)
    os.close(master)
    os.close(slave)


def refusal(port):
    with pytest.raises(PortError) as raised:
        open_bus(str(port))
    assert Wording(Language.CHINESE).say(raised.value.reason)
    return raised.value.trouble, Wording(Language.ENGLISH).say(raised.value.reason)


def test_likely_adapters_are_listed_first(monkeypatch):
    found = [("a", None, None), ("b", 0x0403, 0x6001), ("c", 0x1A86, 0x55D3)]
    listed = [
        SimpleNamespace(device=d, vid=v, pid=p, description="n/a", serial_number=None) for d, v, p in found
    ]
    monkeypatch.setattr(ports, "comports", lambda: listed)
    assert [(port.device, port.is_likely) for port in list_ports()] == [
        ("c", True),
        ("b", False),
        ("a", False),
    ]


@linux
def test_problem_20_a_missing_port_is_told_from_what_is_no_port(tmp_path):
    (tmp_path / "notes").write_text("keep")
    for port in (tmp_path / "ttyACM0", tmp_path / "notes" / "tty", "", "a\0b"):
        assert refusal(port)[0] is PortTrouble.MISSING
    for port in (tmp_path / "notes", tmp_path, os.devnull):
        assert refusal(port)[0] is PortTrouble.NOT_SERIAL


def test_a_bad_url_is_told_from_one_where_nothing_listens():
    for url in ("sokcet://127.0.0.1:1", "socket://127.0.0.1", "socket://127.0.0.1:port", "://", "a.b://"):
        assert refusal(url)[0] is PortTrouble.BAD_URL
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert refusal(f"socket://127.0.0.1:{deaf.getsockname()[1]}")[0] is PortTrouble.UNREACHABLE


@linux
def test_problem_20_a_busy_port_names_its_user_even_if_that_took_no_lock(terminal):
    with open_bus(terminal):
        assert refusal(terminal)[0] is PortTrouble.BUSY
    device = os.open(terminal, os.O_RDWR | os.O_NOCTTY)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=device) as other:
        os.close(device)
        trouble, words = refusal(terminal)
    assert trouble is PortTrouble.BUSY
    assert f"“cat” (process {other.pid})" in words
    open_bus(terminal).close()


@linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("mode", "fix"), [(0o060, "usermod -aG {group} "), (0o000, "/etc/udev/rules.d/")])
def test_problem_20_a_denied_port_gives_its_group_or_a_udev_rule(terminal, mode, fix):
    import grp

    if os.getuid() == 0:
        os.chown(terminal, 0, grp.getgrnam("tty").gr_gid)
    device = Path(terminal).stat()
    if device.st_gid == 0:
        pytest.skip("this system's pseudo-terminals belong to root's group")
    Path(terminal).chmod(mode)
    refusal("")  # loads the translations, which the child may not be allowed to read
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            if os.getuid() == 0:
                os.setgroups([])
                os.setgid(NOBODY)
                os.setuid(NOBODY)
            os.write(writer, " ".join(refusal(terminal)).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, encoding="utf-8") as pipe:
        words = pipe.read()
    os.waitpid(child, 0)
    assert words.startswith(PortTrouble.DENIED)
    assert fix.format(group=grp.getgrgid(device.st_gid).gr_name) in words
    assert "chmod" not in words


@linux
def test_problem_15_a_driver_that_rejects_the_rate_is_not_blamed_on_permissions(terminal, monkeypatch):
    import termios

    def reject(*_):
        raise termios.error(22, "Invalid argument")

    monkeypatch.setattr(termios, "tcsetattr", reject)
    trouble, words = refusal(terminal)
    assert trouble is PortTrouble.RATE_REJECTED
    assert "rejects 1,000,000 baud" in words


@linux
def test_a_terminal_that_hangs_up_is_a_lost_link():
    master, slave = os.openpty()
    with open_bus(os.ttyname(slave)) as bus:
        os.close(slave)
        os.close(master)
        with pytest.raises(LinkError):
            bus.ping(1)
        with pytest.raises(LinkError):
            bus.set_rate(115_200)
