"""Leads someone at a terminal through the stages of a calibration."""

from __future__ import annotations

import math
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import click

from app.core.wording import Wording, terminal_language
from robot.arm.feetech.errors import BusError
from robot.arm.hardware.calibrating import Calibrating, Sample, Stage, named
from robot.arm.hardware.calibration import ArmCalibration, CalibrationError
from robot.arm.so101 import So101
from robot.phrase import Phrase

_PERIOD = 0.05  # s between samples
_BAR = 20  # characters
_SAVE_CURSOR, _RESTORE_CURSOR, _CLEAR_REST = "\x1b7", "\x1b8", "\x1b[K"


def say(*phrases: Phrase) -> str:
    return Wording(terminal_language()).say(*phrases)


def text(key: str, /, **values: object) -> str:
    return say(Phrase(f"arm_calibration.command.{key}", **values))


def guide(procedure: Calibrating) -> ArmCalibration:
    """Returns once the servos store it. Raises BusError, CalibrationError, or Abort if the user gives up."""
    if silent := procedure.sample().silent:
        raise CalibrationError(Phrase("arm_calibration.command.no_answer", joints=named(silent)))
    has_failed_saving = False  # if so, that refusal has said what the servos hold
    try:
        while procedure.stage is not Stage.DONE or procedure.calibration is None:
            answer = _ask(procedure)
            if answer in ("b", "back"):
                procedure.back()
            elif not answer and (refusal := procedure.advance()):
                has_failed_saving |= procedure.stage is Stage.CONFIRM
                click.secho(say(refusal), fg="yellow")
    except (KeyboardInterrupt, EOFError, BusError) as error:
        procedure.cancel()
        if not has_failed_saving:
            click.echo(f"\n{text('unchanged')}")
        if isinstance(error, BusError):
            raise
        raise click.Abort from None
    click.echo(f"\n{say(Stage.DONE.instruction)}")
    return procedure.calibration


def _ask(procedure: Calibrating) -> str:
    stage, sample = procedure.stage, procedure.sample()
    step = text("step", number=procedure.stages.index(stage) + 1, count=len(procedure.stages) - 1)
    click.echo(f"\n{click.style(step, bold=True)} {say(stage.instruction)}")
    for joint, reasons in sample.doubts.items():
        click.secho(f"{joint}: {say(*reasons)}", fg="yellow")
    click.echo(text("keys_to_save" if stage is Stage.CONFIRM else "keys"))
    if sample.angles is None:
        return input().strip().casefold()
    click.echo("\n".join(_table(sample)))
    with _sampling(procedure):
        return input().strip().casefold()


@contextmanager
def _sampling(procedure: Calibrating) -> Iterator[None]:
    """Keeps the table above the cursor up to date, from a thread, while this one waits for a key."""
    answered = threading.Event()

    def follow() -> None:
        while not answered.wait(_PERIOD):
            try:
                rows = _table(procedure.sample())
            except BusError:
                click.secho(text("lost"), fg="yellow")
                raise
            if sys.stdout.isatty() and not answered.is_set():
                drawn = "".join(f"{row}{_CLEAR_REST}\n" for row in rows)
                click.echo(f"{_SAVE_CURSOR}\x1b[{len(rows)}F{drawn}{_RESTORE_CURSOR}", nl=False)

    with ThreadPoolExecutor(1) as pool:
        following = pool.submit(follow)
        try:
            yield
        finally:
            answered.set()
        following.result()


def _table(sample: Sample) -> list[str]:
    notes = {}
    if sample.stage is Stage.SWEEP:
        for sweep in sample.sweeps:
            bar = ("#" * int(sweep.progress * _BAR)).ljust(_BAR, ".")
            notes[sweep.joint] = f"[{bar}] {text('swept', span=sweep.span)}"
    notes |= dict.fromkeys(sample.holding, text("holding")) | dict.fromkeys(sample.silent, text("silent"))
    return [
        f"  {joint:<14}{round(math.degrees(angle)):5}°  {notes.get(joint, '')}".rstrip()
        for joint, angle in zip(So101.joint_names, sample.angles or (), strict=False)
    ]
