"""`deskhand policy`: register LeRobot checkpoints as skills that a sentence can call."""

from __future__ import annotations

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from app.cli.shared import (
    NOT_FULFILLED,
    json_option,
    list_by_default,
    open_database,
    print_json,
    read_scene,
    read_settings,
    scene_option,
    sentence,
)

if TYPE_CHECKING:
    from app.core.policies.policies import Policies
    from app.core.policies.register import Register
    from app.core.policies.registration import Registration

T = TypeVar("T")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def policy(context: click.Context, as_json: bool) -> None:
    """Register your LeRobot checkpoints, so that "run NAME" runs them."""
    list_by_default(context, list_policies, as_json)


@policy.command()
@click.argument("name")
@click.argument("checkpoint", type=click.Path(path_type=Path))
@click.option("--python", required=True, type=click.Path(path_type=Path), help="Of your LeRobot environment.")
@click.option("--task", default="", help="The instruction, for a policy that reads one.")
@click.option("--units", type=click.Choice(["degrees", "range"]), help="Of the joints; range is -100 to 100.")
@click.option("--fps", type=click.IntRange(1, 100), help="Of the data that it was trained on.")
@click.option(
    "--camera", "cameras", metavar="KEY=desk|wrist", multiple=True, help="Which camera a key means."
)
@click.option("--seconds", type=click.IntRange(1, 300), default=20, show_default=True, help="Of each run.")
@click.option("--online", is_flag=True, help="Let it download what it needs from Hugging Face.")
@click.option(
    "--trust", is_flag=True, help="Do not ask whether the checkpoint may run code on this computer."
)
def add(
    name: str,
    checkpoint: Path,
    python: Path,
    task: str,
    units: str | None,
    fps: int | None,
    cameras: tuple[str, ...],
    seconds: int,
    online: bool,
    trust: bool,
) -> int:
    """Load the folder CHECKPOINT, check that it fits the arm, and call it NAME."""
    from app.core.policies.registration import Registration, read_cameras
    from robot.arm.hardware.units import Unit
    from robot.phrase import Phrase

    with _explaining():
        unit, by_key = Unit(units) if units else None, read_cameras(cameras)
        wish = Registration(name, checkpoint, python, task, unit, fps, by_key, seconds, online).located()
        question = "\n".join(sentence(Phrase(key)) for key in ("policies.trust", "policies.trust_question"))
        if not (trust or click.confirm(question, err=True)):
            return NOT_FULFILLED
        click.echo("\n".join(map(sentence, _with_policies(lambda policies: policies.add(wish)))))
    return 0


@policy.command("list")
@json_option
def list_policies(as_json: bool) -> None:
    """Every registered policy."""
    from robot.phrase import Phrase

    with _register() as register:
        policies = register.all()
    if as_json:
        print_json({"policies": [_as_json(each) for each in policies]})
        return
    lines = [f"{each.name}\n  {each.checkpoint}\n  {sentence(each.summary)}" for each in policies]
    click.echo("\n".join(lines) or sentence(Phrase("policies.empty")))


@policy.command()
@click.argument("name")
@scene_option
def check(name: str, scene: str | None) -> int:
    """Load it, and time an answer about a simulated desk. Nothing moves."""
    from robot.phrase import Phrase
    from robot.policies.error import PolicyError

    with _register() as register:
        name = register.named(name).name
    try:
        report = _with_policies(lambda policies: policies.check(name), scene)
    except PolicyError as error:
        click.echo(sentence(Phrase("policies.unfit", name=name, why=error.reason)))
        return NOT_FULFILLED
    click.echo("\n".join(map(sentence, report)))
    return 0


@policy.command()
@click.argument("name")
def remove(name: str) -> None:
    """Forget it. The checkpoint's files are left alone."""
    from robot.phrase import Phrase

    with _register() as register:
        click.echo(sentence(Phrase("policies.removed", name=register.remove(name).name)))


def _with_policies(work: Callable[[Policies], Awaitable[T]], scene: str | None = None) -> T:
    import asyncio

    from app.core.assembly import headless_companion
    from app.storage.database import Database
    from robot.arm.local import LocalArm
    from robot.phrase import Phrase

    async def run(database: Database) -> T:
        companion = headless_companion(arm, database)
        try:
            return await work(companion.policies)
        finally:
            await companion.close(park_arm=False)

    arm = LocalArm(read_scene(scene or read_settings().desk.scene))
    if sys.stderr.isatty():
        click.echo(sentence(Phrase("ui.policies.loading")), err=True)
    with open_database(is_needed=True) as database:
        return asyncio.run(run(database))


@contextmanager
def _register() -> Iterator[Register]:
    from app.core.policies.register import Register

    with open_database(is_needed=True) as database, _explaining():
        yield Register(database)


@contextmanager
def _explaining() -> Iterator[None]:
    from robot.policies.error import PolicyError

    try:
        yield
    except PolicyError as error:
        raise click.ClickException(sentence(error.reason)) from None


def _as_json(policy: Registration) -> dict[str, object]:
    fields = ("name", "task", "units", "fps", "cameras", "seconds")
    paths = {"checkpoint": str(policy.checkpoint), "python": str(policy.python)}
    return {**{field: getattr(policy, field) for field in fields}, **paths, "online": policy.is_online}
