"""`deskhand episodes export`: write the recorded episodes as a LeRobot data set."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, print_json, sentence

if TYPE_CHECKING:
    from app.core.exporting.export import Report
    from robot.episodes.export.options import Options
    from robot.phrase import Phrase

_SIDE = click.IntRange(32, 2048)  # px


def _even(context: click.Context, parameter: click.Parameter, side: int | None) -> int | None:
    from robot.phrase import Phrase

    if side is not None and side % 2:
        raise click.BadParameter(sentence(Phrase("export.error.odd")))
    return side


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--id", "ids", metavar="ID", multiple=True, help="Only ids that begin or end so. May be repeated."
)
@click.option("--starred", is_flag=True, help="Only starred episodes.")
@click.option("--successes", is_flag=True, help="Only tasks that were done, or skills that went well.")
@click.option("--arm", type=click.Choice(["any", "real", "simulated"]), default="any", help="Only this kind.")
@click.option("--skills", is_flag=True, help="An episode for each skill, with its label as the task.")
@click.option("--no-video", is_flag=True, help="Joints alone, which is far quicker.")
@click.option("--width", type=_SIDE, default=320, show_default=True, callback=_even, help="Of the video.")
@click.option(
    "--height", type=_SIDE, callback=_even, help="Stretch every camera to it; else each keeps its shape."
)
@click.option("--fps", type=click.IntRange(1, 50), default=30, show_default=True, help="Frames a second.")
@click.option(
    "--units",
    "unit",
    type=click.Choice(["degrees", "range"]),
    default="degrees",
    show_default=True,
    help="Of the arm's joints; range is -100..100. The gripper is always 0..100.",
)
@click.option("--overwrite", is_flag=True, help="Replace the data set in DIR. Nothing else is ever replaced.")
@json_option
def export(
    folder: Path,
    ids: tuple[str, ...],
    starred: bool,
    successes: bool,
    arm: str,
    skills: bool,
    no_video: bool,
    width: int,
    height: int | None,
    fps: int,
    unit: str,
    overwrite: bool,
    as_json: bool,
) -> int:
    """Write the episodes to DIR as a LeRobotDataset v3.0. Ctrl+C leaves nothing behind."""
    import asyncio

    from app.core.exporting.export import NothingToExportError
    from robot.arm.hardware.units import Unit
    from robot.episodes.export.options import Arm, BadRequestError, ExportError, Options

    options = Options(
        ids=ids,
        starred_only=starred,
        successes_only=successes,
        arm=Arm(arm),
        by_skill=skills,
        video=not no_video,
        width=width,
        height=height,
        rate=fps,
        unit=Unit(unit),
        overwrite=overwrite,
    )
    try:
        report = asyncio.run(_export(folder, options))
    except asyncio.CancelledError:
        raise click.Abort from None
    except BadRequestError as error:
        raise click.ClickException(sentence(error.reason)) from None
    except ExportError as error:
        skipped = _name_skipped(error.skipped if isinstance(error, NothingToExportError) else {})
        click.echo(f"deskhand: {sentence(error.reason)}", err=True)
        if as_json:
            print_json({"episodes": 0, "frames": 0, "skipped": skipped, "error": sentence(error.reason)})
        return NOT_FULFILLED

    skipped, notes = _name_skipped(report.skipped), [sentence(note) for note in report.notes]
    if as_json:
        totals = {"episodes": report.episodes, "frames": report.frames, "tasks": report.tasks}
        layout = {"fps": fps, "units": unit, "cameras": report.cameras}
        print_json({"folder": str(report.folder), **totals, **layout, "skipped": skipped, "notes": notes})
    else:
        click.echo("\n".join([sentence(report.headline), *notes]))
    return 0


async def _export(folder: Path, options: Options) -> Report:
    import asyncio
    import signal

    from app.core.exporting import export as exporting
    from app.storage.paths import episodes_folder
    from robot.phrase import Phrase

    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    label = sentence(Phrase("export.progress"))
    bar = click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty())
    with ExitStack() as stack:

        def show(fraction: float) -> None:
            if not bar.entered:  # a refusal comes before any progress, and stays one line
                stack.enter_context(bar)
            bar.update(int(100 * fraction) - bar.pos)

        return await exporting.export(episodes_folder(), folder, options, show)


def _name_skipped(skipped: Mapping[str, Phrase]) -> list[dict[str, str]]:
    """Says each on standard error, and gives them for JSON."""
    from robot.phrase import Phrase

    for why in skipped.values():
        click.echo(f"deskhand: {sentence(Phrase('export.skipped', why=why))}", err=True)
    return [{"id": name, "why": sentence(why)} for name, why in skipped.items()]
