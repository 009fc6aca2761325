"""`deskhand arm calibrate` and `deskhand arm check-calibration`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, open_database, print_json, read_settings

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import ArmCalibration
    from robot.arm.hardware.lerobot_files import CalibrationFile


@click.command("check-calibration")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@json_option
def check_calibration(path: Path, as_json: bool) -> int:
    """Say whether a LeRobot calibration file is sound, and if not, which joints are suspect."""
    from app.cli.arm.calibration_prompts import say
    from robot.arm.so101 import So101

    file = _read(path)
    if as_json:
        print_json(
            {
                "sound": not file.doubts,
                "format": "legacy" if file.is_legacy else "current",
                "doubts": {joint: [say(each) for each in reasons] for joint, reasons in file.doubts.items()},
                "assumptions": [] if file.doubts else [say(each) for each in file.assumptions],
                "calibration": None
                if file.doubts
                else dict(zip(So101.joint_names, map(asdict, file.calibration.joints), strict=True)),
            }
        )
    else:
        _report(file)
    return NOT_FULFILLED if file.doubts else 0


@click.command()
@click.option("--port", help="The arm's serial port or URL. By default, the one last connected.")
@click.option("--leader", is_flag=True, help="It is a leader arm.")
@click.option("--name", metavar="ID", default="deskhand", show_default=True, help="The arm's id in LeRobot.")
@click.option(
    "--from",
    "source",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Store this LeRobot calibration, instead of measuring one.",
)
def calibrate(port: str | None, leader: bool, name: str, source: Path | None) -> int:
    """Calibrate an arm by hand, and save the result in its servos and for LeRobot."""
    from app.cli.arm.calibration_prompts import guide, say, text
    from app.storage.arm_calibrations import ArmCalibrations, save_for_lerobot
    from robot.arm.feetech.errors import BusError
    from robot.arm.feetech.ports import open_bus
    from robot.arm.hardware.calibrating import Calibrating
    from robot.arm.hardware.calibration import CalibrationError
    from robot.arm.hardware.lerobot_files import Role

    given: ArmCalibration | None = None
    if source is not None:
        file = _read(source)
        _report(file)
        if file.doubts:
            return NOT_FULFILLED
        given = file.calibration
    if not port:
        remembered = read_settings().real_arm
        port = remembered.leader_port if leader else remembered.port
    if not port:
        raise click.UsageError(text("no_port"))

    with open_database(is_needed=True) as database:
        try:
            with open_bus(port) as bus:
                calibration = guide(Calibrating(bus, given))
            ArmCalibrations(database).keep(calibration)
            saved = save_for_lerobot(calibration, Role.LEADER if leader else Role.FOLLOWER, name)
        except (BusError, CalibrationError) as error:
            click.echo(f"deskhand: {say(error.reason)}", err=True)
            return NOT_FULFILLED
    click.echo(say(*saved.report))
    return 0


def _read(path: Path) -> CalibrationFile:
    from app.cli.arm.calibration_prompts import say
    from robot.arm.hardware.calibration import CalibrationError
    from robot.arm.hardware.lerobot_files import read_file

    try:
        return read_file(path)
    except CalibrationError as error:
        raise click.ClickException(say(error.reason)) from None


def _report(file: CalibrationFile) -> None:
    from app.cli.arm.calibration_prompts import say, text

    for joint, reasons in file.doubts.items():
        click.echo(f"{joint}: {say(*reasons)}")
    if file.doubts:
        click.echo(text("suspect"))
    else:
        click.echo("\n".join(map(say, file.assumptions)) or text("sound"))
