"""Feetech's SDK on a real pseudo-terminal, and on a socket."""

import time
from contextlib import closing

import pytest
import scservo_sdk as sdk
import serial

from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.outlets import HAS_TERMINALS
from robot.arm.emulator.serving import served
from robot.arm.so101 import HOME
from tests.robot.arm.emulator.vendor import IDS, PatientPort, Vendor

needs_terminals = pytest.mark.skipif(not HAS_TERMINALS, reason="this system has no usable pseudo-terminals")


def client(port):
    return closing(Vendor(PatientPort(port)))


@pytest.mark.parametrize("socket", [pytest.param(False, marks=needs_terminals), True])
def test_feetechs_sdk_drives_it_through_an_unplugging(socket, tmp_path):
    emulator = Emulator()
    with served(emulator, socket=socket, link=None if socket else tmp_path / "arm") as port:
        with client(port) as vendor:
            packets = vendor.packets
            assert [packets.ping(vendor.port, servo) for servo in IDS] == [(777, sdk.COMM_SUCCESS, 0)] * 6
            emulator.move_by_hand(HOME)
            start = vendor.positions()
            assert start == [vendor.position(servo) for servo in IDS]
            vendor.hold()
            assert vendor.write(1, 21, 24) and vendor.read(1, 21) == 24

            goal = start[0] + 100
            assert packets.regWriteTxRx(vendor.port, 1, 42, 2, list(goal.to_bytes(2, "little"))) == (0, 0)
            assert vendor.read(1, 42, 2) == start[0]
            packets.action(vendor.port, sdk.BROADCAST_ID)
            deadline = time.monotonic() + 30
            while abs(vendor.position(1) - goal) > 10:
                assert time.monotonic() < deadline

            emulator.faults.overloaded.add(6)
            assert "Overload" in packets.getRxPacketError(vendor.ping(6))

            emulator.unplug()
            with pytest.raises(serial.SerialException):
                vendor.port.ser.read(1)
            with pytest.raises(serial.SerialException):
                serial.serial_for_url(port)
            emulator.plug_in()
        with client(port) as vendor:
            assert vendor.read(1, 42, 2) == goal
    assert not list(tmp_path.iterdir())


@needs_terminals
def test_clients_come_and_go_each_at_its_own_baud_rate():
    with served(Emulator()) as port:
        with client(port) as vendor:
            assert vendor.write(3, 6, 2)
        with client(port) as vendor:
            vendor.port.setBaudRate(250_000)
            vendor.port.ser.write(bytes.fromhex("FFFF010201FB FFFF030201F9"))
            vendor.port.ser.timeout = 10
            assert vendor.port.ser.read(6) == bytes.fromhex("FFFF030200FA")


@needs_terminals
def test_a_terminal_that_is_still_open_comes_back_under_a_new_name():
    emulator, names = Emulator(), []
    with served(emulator, on_renamed=names.append) as port, client(port):
        emulator.unplug()
        emulator.plug_in()
        assert names != [port]
        with client(*names) as vendor:
            assert vendor.ping(1) == 0
