"""`deskhand arm doctor`: what is wrong with a real arm, and how to fix it."""

from __future__ import annotations

import unicodedata
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, print_json, read_settings

if TYPE_CHECKING:
    from app.core.wording import Wording
    from robot.arm.hardware.diagnosis import Diagnosis

_COLUMNS = ("id", "joint", "volts", "allowed", "celsius", "firmware", "torque")


@click.command()
@click.option(
    "--port", metavar="PORT", help="A serial port or URL. Default: the saved one, else the adapter."
)
@json_option
def doctor(port: str | None, as_json: bool) -> int:
    """Check the port, the power and each servo. It only reads, so nothing moves."""
    from app.core.wording import Wording, terminal_language
    from robot.arm.feetech.errors import PortTrouble
    from robot.arm.hardware.diagnosis import diagnose

    if port is not None and not port.strip():
        raise click.UsageError("--port needs a port's name or a URL.")
    wording = Wording(terminal_language())
    diagnosis = diagnose(port or read_settings().real_arm.port)
    for finding in diagnosis.findings:
        if finding.kind is PortTrouble.BAD_URL:
            raise click.UsageError(wording.say(finding.what, finding.fix))
    if as_json:
        print_json(_as_json(diagnosis, wording))
    else:
        _print(diagnosis, wording)
    return 0 if diagnosis.is_sound else NOT_FULFILLED


def _as_json(diagnosis: Diagnosis, wording: Wording) -> dict[str, object]:
    findings = [
        {
            "kind": finding.kind,
            "severity": finding.severity,
            "servos": finding.servo_ids,
            "what": wording.say(finding.what),
            "fix": wording.say(finding.fix),
        }
        for finding in diagnosis.findings
    ]
    return {
        "port": diagnosis.port,
        "sound": diagnosis.is_sound,
        "error_rate": diagnosis.error_rate,
        "findings": findings,
        "servos": [asdict(servo) | {"firmware": servo.version} for servo in diagnosis.servos],
    }


def _print(diagnosis: Diagnosis, wording: Wording) -> None:
    from robot.arm.hardware.findings import Trouble
    from robot.phrase import Phrase

    if diagnosis.servos:
        click.echo(f"{diagnosis.port}\n{_table(diagnosis, wording)}\n")
    for finding in diagnosis.findings:
        click.echo(wording.say(Phrase(f"bus.doctor.{finding.severity}", what=finding.what)))
        click.echo(f"  {wording.say(finding.fix)}")
        if finding.kind is Trouble.WHICH_PORT:
            click.echo("  deskhand arm doctor --port PORT")
    if not diagnosis.findings:
        click.echo(wording.text("bus.doctor.sound"))


def _table(diagnosis: Diagnosis, wording: Wording) -> str:
    rows = [tuple(wording.text(f"bus.doctor.{column}") for column in _COLUMNS)]
    rows += [
        (
            str(servo.id),
            servo.joint,
            f"{servo.volts:.1f}",
            f"{servo.least_volts:.1f}-{servo.most_volts:.1f}",
            str(servo.celsius),
            servo.version,
            wording.text("bus.doctor.on" if servo.has_torque else "bus.doctor.off"),
        )
        for servo in diagnosis.servos
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = (
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(line.rstrip() for line in padded)


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
