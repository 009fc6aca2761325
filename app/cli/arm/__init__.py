"""`deskhand arm`: the real SO-101 from the terminal."""

from __future__ import annotations

import click

from app.cli.arm.calibration import calibrate, check_calibration
from app.cli.arm.doctor import doctor
from app.cli.arm.emulate import emulate


@click.group()
def arm() -> None:
    """Check, calibrate or emulate a real SO-101."""


arm.add_command(calibrate)
arm.add_command(check_calibration)
arm.add_command(doctor)
arm.add_command(emulate)
