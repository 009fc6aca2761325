"""An emulated arm on the list of adapters, with none of this machine's ports or LeRobot files."""

from contextlib import ExitStack, contextmanager

from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.ports import PortInfo, open_bus
from robot.arm.hardware.calibration import read_calibration


class Bench:
    def __init__(self, stack):
        self.adapters, self._stack = [], stack

    def plug_in(self, *, seed=0, is_likely=True, **variant):
        emulator = Emulator(seed=seed, variant=Variant(**variant))
        port = self._stack.enter_context(stepped_port(emulator))
        self.adapters.append(PortInfo(port, "USB Serial", is_usb=True, is_likely=is_likely))
        return emulator, port


@contextmanager
def private_bench(monkeypatch, folder):
    with ExitStack() as stack:
        bench = Bench(stack)
        monkeypatch.setattr("app.core.arm_setup.ports.list_ports", lambda: list(bench.adapters))
        for name in ("HF_LEROBOT_CALIBRATION", "HOME", "USERPROFILE"):
            monkeypatch.setenv(name, str(folder))
        yield bench


def stored_in(port):
    with open_bus(port) as bus:
        return read_calibration(bus)
