"""`deskhand arm`: the real SO-101 from the terminal."""

from __future__ import annotations

import click

from app.cli.arm.doctor import doctor


@click.group()
def arm() -> None:
    """Check, calibrate or emulate a real SO-101."""


arm.add_command(doctor)
