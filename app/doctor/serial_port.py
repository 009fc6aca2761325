"""Checks the real arm's port, as `deskhand arm doctor` does."""

from __future__ import annotations

from app.doctor.findings import Finding, Status, fault, found
from robot.arm.feetech.errors import PortTrouble
from robot.arm.feetech.ports import list_ports
from robot.arm.hardware.diagnosis import diagnose
from robot.arm.hardware.findings import Severity
from robot.arm.hardware.status import ArmStatus


def list_adapters() -> Finding:
    """It blocks. None is opened, since that restarts some devices."""
    if adapters := tuple(port.device for port in list_ports() if port.is_usb):
        return found(Status.SKIPPED, "serial.unused", ports=adapters)
    return found(Status.SKIPPED, "serial.none")


def try_arm(port: str) -> list[Finding]:
    """It blocks, and only reads."""
    findings = []
    for each in diagnose(port).findings:
        # A busy port is most often in the hands of Deskhand's own window.
        is_problem = each.severity is Severity.PROBLEM and each.kind is not PortTrouble.BUSY
        findings.append(Finding(fault(is_in_use=is_problem), each.what, each.fix))
    return findings or [found(Status.OK, "serial.sound", port=port)]


def judge_connected(arm: ArmStatus) -> Finding:
    """The control process has the port, so this goes by what that last read."""
    if ailing := sum(not servo.answers or bool(servo.alarms) for servo in arm.servos):
        return found(Status.PROBLEM, "serial.ailing", port=arm.port, count=ailing)
    return found(Status.OK, "serial.sound", port=arm.port)
