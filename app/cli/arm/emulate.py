"""`deskhand arm emulate`: an SO-101 in software, on a serial port that any program can open."""

from __future__ import annotations

import re
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.shared import read_scene, read_settings, scene_option

if TYPE_CHECKING:
    from robot.arm.emulator.emulator import Emulator


@click.command()
@scene_option
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Chooses the horns, faults and desk.")
@click.option("--socket", is_flag=True, help="Serve a socket:// URL on this computer, not a pseudo-terminal.")
@click.option("--link", type=click.Path(path_type=Path), help="Make this path a lasting name for the port.")
@click.option(
    "--setup",
    type=click.Choice(["new", "uncalibrated", "calibrated", "lerobot"]),
    default="calibrated",
    show_default=True,
    help="What the servos have in their memory.",
)
@click.option("--reversed-gripper", is_flag=True, help="The gripper's ticks fall as it opens.")
@click.option("--low-voltage", is_flag=True, help="7.4 V servos on a 5 V supply, as in a leader.")
@click.option("--multi-turn", is_flag=True, help="Positions do not wrap at 4096.")
@click.option("--firmware", metavar="JOINT=VERSION", multiple=True, help="Such as 3=3.9. The rest have 3.10.")
@click.option("--volts", metavar="VOLTS", help="The supply; 0 is off.")
@click.option("--corrupt", metavar="SHARE", help="Damage this share of the replies, such as 0.02.")
@click.option("--late", metavar="SHARE", help="Delay this share of the replies.")
@click.option("--missing", metavar="SHARE", help="Lose this share of the replies.")
@click.option("--kill", metavar="JOINT", help="This servo does not answer.")
@click.option("--jam", metavar="JOINT", help="This joint cannot turn.")
@click.option("--overload", metavar="JOINT", help="This servo's overload protection has tripped.")
@click.option("--overheat", metavar="JOINT", help="This servo is too hot.")
def emulate(
    scene: str | None,
    seed: int,
    socket: bool,
    link: Path | None,
    setup: str,
    reversed_gripper: bool,
    low_voltage: bool,
    multi_turn: bool,
    firmware: tuple[str, ...],
    **faults: str | None,
) -> None:
    """Print a port's name, then serve six emulated servos on it until ended.

    While it runs, type 'help' to see how to move the arm by hand and make things go wrong.
    """
    from app.cli.arm.emulator_console import Console
    from robot.arm.emulator.assembly import Setup, Variant
    from robot.arm.emulator.emulator import Emulator
    from robot.arm.emulator.outlets import HAS_TERMINALS

    if link is not None and (socket or not HAS_TERMINALS):
        raise click.UsageError("--link names a pseudo-terminal. A socket keeps its URL, so leave it out.")
    variant = Variant(Setup(setup), reversed_gripper, low_voltage, multi_turn, _versions(firmware))
    emulator = Emulator(read_scene(scene or read_settings().desk.scene, seed), seed=seed, variant=variant)
    console = Console(emulator, time.sleep)
    for fault, value in faults.items():
        if value is not None:
            console.obey(f"{fault} {value}")

    _catch_signals()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        click.echo(_start(stack, emulator, socket, link))
        for line in _typed_lines():
            if line.strip() == "quit":
                return
            try:
                answer = console.obey(line)
            except click.UsageError as error:
                answer = error.message
            with suppress(OSError):  # whoever read the port's name need not stay
                click.echo(answer)
        while True:
            time.sleep(60)


def _versions(options: Sequence[str]) -> dict[int, tuple[int, int]]:
    from app.cli.arm.emulator_console import joint_number

    versions = {}
    for option in options:
        if not (match := re.fullmatch(r"(\w+)=(\d{1,2})\.(\d{1,2})", option)):
            raise click.UsageError(f"--firmware takes a joint and a version, such as 3=3.9, not '{option}'.")
        versions[joint_number(match[1])] = int(match[2]), int(match[3])
    return versions


def _start(stack: ExitStack, emulator: Emulator, socket: bool, link: Path | None) -> str:
    from robot.arm.emulator.serving import served

    def tell(name: str) -> None:
        with suppress(OSError):
            click.echo(f"The old port is still open somewhere, so it came back as {name}")

    try:
        return stack.enter_context(served(emulator, socket=socket, link=link, on_renamed=tell))
    except OSError as error:
        advice = "Give --link a new name in a folder that you can write to." if link else "Try --socket."
        raise click.ClickException(f"cannot make {link or 'a port'}: {error.strerror}. {advice}") from None


def _catch_signals() -> None:
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or reading would stop a background job


def _typed_lines() -> Iterator[str]:
    """Until standard input ends or turns out to be unreadable."""
    if sys.stdin is None:
        return
    if sys.stdin.isatty():
        click.echo("Serving. Type 'help' for what you can do, and Ctrl+C to end.", err=True)
    with suppress(OSError):
        yield from filter(str.strip, sys.stdin)
