"""Feetech's own client, on any pyserial port. Addresses are written out, so that they check the table."""

from contextlib import closing, contextmanager

import scservo_sdk as sdk
import serial

from robot.arm.emulator.url import stepped_port

IDS = range(1, 7)


class UrlPort(sdk.PortHandler):
    """The SDK opens only devices."""

    def setupPort(self, cflag_baud):
        self.ser = serial.serial_for_url(self.port_name, baudrate=self.baudrate, timeout=0)
        self.is_open = True
        return True


class SteppedPort(UrlPort):
    def isPacketTimeout(self):
        return not self.ser.in_waiting


class PatientPort(UrlPort):
    """The SDK's 34 ms are too few on a busy computer."""

    def setupPort(self, cflag_baud):
        opener = UrlPort if "://" in self.port_name else sdk.PortHandler
        return opener.setupPort(self, cflag_baud)

    def setPacketTimeout(self, packet_length):
        self.setPacketTimeoutMillis(10_000)


class Vendor:
    def __init__(self, port):
        self.port, self.packets = port, sdk.PacketHandler(0)
        assert port.openPort()

    def close(self):
        self.port.closePort()

    def ping(self, servo):
        """The error bits, or None without a sound reply."""
        _, result, error = self.packets.ping(self.port, servo)
        return error if result == sdk.COMM_SUCCESS else None

    def read(self, servo, address, size=1):
        data, result, _ = self.packets.readTxRx(self.port, servo, address, size)
        assert result == sdk.COMM_SUCCESS
        return int.from_bytes(data, "little")

    def write(self, servo, address, value, size=1):
        """Whether it was acknowledged."""
        data = list(value.to_bytes(size, "little"))
        return self.packets.writeTxRx(self.port, servo, address, size, data)[0] == sdk.COMM_SUCCESS

    def position(self, servo):
        return sdk.SCS_TOHOST(self.read(servo, 56, 2), 15)

    def positions(self, servos=IDS):
        """By one sync read, or None if that fails."""
        group = sdk.GroupSyncRead(self.port, self.packets, 56, 2)
        for servo in servos:
            group.addParam(servo)
        if group.txRxPacket() != sdk.COMM_SUCCESS:
            return None
        return [group.getData(servo, 56, 2) for servo in servos]

    def go(self, goals):
        """By one sync write."""
        group = sdk.GroupSyncWrite(self.port, self.packets, 42, 2)
        for servo, goal in goals.items():
            group.addParam(servo, list(goal.to_bytes(2, "little")))
        assert group.txPacket() == sdk.COMM_SUCCESS

    def hold(self):
        self.go(dict(zip(IDS, self.positions(), strict=True)))


@contextmanager
def stepped_vendor(emulator):
    with stepped_port(emulator) as url, closing(Vendor(SteppedPort(url))) as vendor:
        yield vendor
